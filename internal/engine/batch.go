package engine

import (
	"context"
	"time"

	"till/internal/engine/relay"
	"till/shop"
	"till/shop/plan"
)

// A batch is requests that are decided, and answered, together.
type batch struct {
	requests []plan.Request
	weight   int
	formed   time.Time
	isClosed bool // To further requests.
	// leaveLane is for a step that has to wait for something other than Redis's answer.
	leaveLane func()

	done chan struct{} // Closed once the rest is set.
	// parts answer the requests from the first on. There is one, unless a step ended early.
	parts    []part
	answered int
	err      error // For the requests that no part reaches.
}

// A part is a step that has answered some of a batch.
type part struct {
	head       shop.Position
	outcomes   []plan.Outcome
	nextExpiry shop.Instant
	// moreDue means that another step has upkeep to do at once, and stalled that it must wait for the ledger.
	moreDue, stalled bool
	commit           relay.Watch // Nil unless the answers must wait for the ledger.
	err              error
}

func (b *batch) add(p part) {
	b.parts = append(b.parts, p)
	b.answered += len(p.outcomes)
}

func (b *batch) unanswered() []plan.Request { return b.requests[b.answered:] }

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

func (b *batch) isAnswered() bool { return len(b.parts) > 0 && b.parts[0].err == nil }

// A slot is a request's place in a batch.
type slot struct {
	batch *batch
	place int
}

// A reply is what a decider said to one request, and the step that this rests on.
type reply struct {
	*plan.Outcome
	step *part
}

func (s slot) wait() (reply, error) {
	<-s.batch.done
	place := s.place
	for i := range s.batch.parts {
		p := &s.batch.parts[i]
		if place < len(p.outcomes) {
			return reply{&p.outcomes[place], p}, p.err
		}
		place -= len(p.outcomes)
	}
	return reply{}, s.batch.err
}
