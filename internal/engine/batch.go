package engine

import (
	"context"
	"time"

	"till/internal/engine/relay"
	"till/lua"
	"till/shop"
)

// A batch is requests that are decided, and answered, together.
type batch struct {
	requests []shop.Request
	weight   int
	formed   time.Time
	// followedAnother means that another server has changed the shop since this one's last step.
	followedAnother bool
	// turnstile is set while the batch has a place in it, which is until its first call has ended.
	turnstile *lua.Turnstile

	done chan struct{} // Closed once the rest is set.
	// parts answer the requests from the first on. There is one, unless the script cut a step short.
	parts    []part
	answered int
	err      error // For the requests that no part reaches.
}

// A part is a step that has answered some of a batch.
type part struct {
	shop.Step
	commit relay.Watch // Nil unless the answers must wait for the ledger.
	err    error
}

func (b *batch) add(step shop.Step, commit relay.Watch) {
	b.parts = append(b.parts, part{Step: step, commit: commit})
	b.answered += len(step.Outcomes)
}

func (b *batch) leaveTurnstile() {
	if b.turnstile != nil {
		b.turnstile.Leave()
		b.turnstile = nil
	}
}

func (b *batch) unanswered() []shop.Request { return b.requests[b.answered:] }

func (b *batch) awaitsLedger() bool {
	for i := range b.parts {
		if b.parts[i].commit != nil {
			return true
		}
	}
	return false
}

// finish waits for the parts' commits, and then wakes those who wait for the batch.
func (b *batch) finish(ctx context.Context, err error) {
	for i := range b.parts {
		b.parts[i].err = b.parts[i].commit.Wait(ctx)
	}
	b.err = err
	close(b.done)
}

// A ticket is a request's place in a batch.
type ticket struct {
	batch *batch
	place int
}

// A reply is what a decider said to one request, and the step that this rests on.
type reply struct {
	*shop.Outcome
	step *shop.Step
}

func (t ticket) wait() (reply, error) {
	<-t.batch.done
	place := t.place
	for i := range t.batch.parts {
		p := &t.batch.parts[i]
		if place < len(p.Outcomes) {
			return reply{&p.Outcomes[place], &p.Step}, p.err
		}
		place -= len(p.Outcomes)
	}
	return reply{}, t.batch.err
}
