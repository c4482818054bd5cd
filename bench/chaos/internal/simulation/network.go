package simulation

import (
	"context"
	"time"

	"till/bench/chaos/internal/memory"
)

// A target is one of the stores.
type target string

const (
	toRedis  target = "redis"
	toLedger target = "ledger"
)

// A fate is what befalls a call.
type fate string

const (
	refused    fate = "refused"
	lost       fate = "lost"
	late       fate = "late"
	repeated   fate = "run twice" // As by a proxy that has lost the first answer.
	answerLost fate = "run, and its answer lost"
	answerLate fate = "run, and its answer late"
	held       fate = "held up" // Until the snag ends.
)

const (
	errConnection memory.UnansweredError = "the connection has failed"
	// longestSilence is how long a dead connection goes unnoticed, and the most that a message is late.
	longestSilence = 2500 * time.Millisecond
)

// A snag gives some calls a fate, for a while.
type snag struct {
	to    target
	call  string   // Empty for all.
	from  *machine // Nil for all.
	fate  fate
	share float64
	until time.Time
}

// snagOf returns the one that catches a call now. It has no fate if none does.
func (w *world) snagOf(from *machine, to target, call string) snag {
	for _, s := range w.snags {
		isAimedAt := s.to == to && (s.call == "" || s.call == call) && (s.from == nil || s.from == from)
		if isAimedAt && time.Now().Before(s.until) && w.rand.Float64() < s.share {
			return *s
		}
	}
	return snag{}
}

// linkTo returns a server's link to whichever store is at an address when each call arrives.
func linkTo[Store any](p *process, to target, store func() Store) memory.Link[Store] {
	w := p.world
	return func(ctx context.Context, name string, do func(Store) error) (err error) {
		if name == memory.Commit {
			select {
			case p.committing <- struct{}{}:
				time.Sleep(time.Nanosecond)
			default:
			}
		}
		if p.awaitThaw(); p.isDead() {
			time.Sleep(time.Second) // What is left of it need not hurry.
			return errNoServer
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		caught, answered := w.snagOf(p.machine, to, name), make(chan error, 1)
		if caught.fate != "" {
			w.trace.say(p.name, "%s: %s is %s", to, name, caught.fate)
		}
		work := func() error {
			err := do(store())
			w.afterCall(name)
			return err
		}
		go func() { answered <- w.carry(caught, work) }()
		select {
		case err = <-answered:
		case <-ctx.Done():
			err = ctx.Err()
		}
		if p.awaitThaw(); p.isDead() {
			return errNoServer
		}
		if w.trace.Routine || err != nil && caught.fate == "" {
			w.trace.say(p.name, "%s: %s returns %v", to, name, err)
		}
		return err
	}
}

// carry takes a call there, and its answer back.
func (w *world) carry(caught snag, do func() error) error {
	travel := func() { time.Sleep(w.between(w.latency/4, w.latency)) }
	dawdle := func() { time.Sleep(w.between(0, pick(w, 20*time.Millisecond, 300*time.Millisecond, longestSilence))) }
	travel()
	defer travel()
	switch caught.fate {
	case refused:
		return errConnection
	case lost:
		dawdle()
		return errConnection
	case late:
		dawdle()
	case held:
		time.Sleep(time.Until(caught.until))
	case repeated:
		_ = do()
		dawdle()
	case answerLost:
		_ = do()
		dawdle()
		return errConnection
	case answerLate:
		defer dawdle()
	}
	return do()
}
