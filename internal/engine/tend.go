package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"till/internal/engine/tracker"
	"till/lua/store"
	"till/shop"
	"till/shop/plan"
)

// look takes note of a head that was read after the state, and returns what is wrong with it.
func (s *Shop) look(st *tracker.State, probe store.Probe) error {
	head, err := probe.Head, probe.Err
	if err == nil && isBehind(head.Position, st.Head.Position) {
		err = fmt.Errorf("%w: behind", store.ErrBroken)
	}
	s.tracker.SawRedis(st, err)
	if err == nil {
		s.lag.noteProbe(head, st.Head.Position)
		s.vigil.SawHolds(head.NextExpiry, s.decider.lagAge())
	}
	return err
}

func isBehind(head, known shop.Position) bool {
	return head.Entry < known.Entry || head.Entry == known.Entry && head.Token != known.Token
}

// tend starts whatever a good head shows to be due.
func (s *Shop) tend(st *tracker.State, head store.Head) {
	if head.TrimmedEntry > st.Head.Entry && s.engine.ledgerUp.Load() && s.haltIfLedgerLacks(head) {
		return
	}
	// The server that had an entry decided commits it for less, so it gets a moment to.
	if overdue, ok := s.lag.overdue(st.Head.Position); ok {
		s.relay.Notice(overdue)
	}
	if s.trimDue(st.Head.Entry - head.TrimmedEntry) {
		s.trimmed = time.Now()
		inBackground(&s.trimming, func() { s.trim(st) })
	}
	if head.Rolling || head.WaitlistsDue(s.Now()) || s.upkeepDue(st, head.Head) {
		s.tick()
	}
}

// haltIfLedgerLacks halts the shop if the ledger, read again, is behind what Redis was told it has.
func (s *Shop) haltIfLedgerLacks(head store.Head) bool {
	ctx, cancel := context.WithTimeout(s.engine.ctx, sweepTimeout)
	defer cancel()
	st, err := s.tracker.Refresh(ctx)
	if err != nil || !st.Lacks(shop.Position{Epoch: head.Epoch, Entry: head.TrimmedEntry}) {
		return false
	}
	s.tracker.SawCommitted(head.Epoch)
	return true
}

// trimDue spares a slow shop a call at every sweep, which would cost as much as its orders do.
func (s *Shop) trimDue(committedEntries int64) bool {
	const many, patience = 64, 2 * time.Second
	return committedEntries >= many || committedEntries > 0 && time.Since(s.trimmed) > patience
}

func (s *Shop) upkeepDue(st *tracker.State, head shop.Head) bool {
	return s.today() > head.Day || s.Now() >= head.PeriodStart+st.Settings.PeriodLength()
}

var tick = plan.Request{Command: plan.Tick{}}

// tick makes the shop do what is due, even if its queue is full.
func (s *Shop) tick() {
	inBackground(&s.ticking, func() {
		for more := true; more; {
			answer, err := s.queue.enter(tick).wait()
			more = err == nil && (answer.step.moreDue || answer.step.stalled && s.awaitRoom(answer.step.head))
		}
	})
}

// awaitRoom reports whether the ledger has since taken some of the outbox.
func (s *Shop) awaitRoom(head shop.Position) bool {
	ctx, cancel := context.WithTimeout(s.engine.ctx, RequestTimeout)
	defer cancel()
	watch := s.relay.Watch(head)
	return watch != nil && watch.Wait(ctx) == nil
}

func (s *Shop) trim(st *tracker.State) {
	ctx, cancel := context.WithTimeout(s.engine.ctx, RequestTimeout)
	defer cancel()
	if _, err := s.engine.redis.Trim(ctx, st.Space, st.Head.Position); errors.Is(err, store.ErrBroken) {
		s.tracker.SawRedis(st, err)
	}
}

// sleep waits for a while, or until ctx ends.
func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
