package relay

import (
	"context"
	"errors"
	"fmt"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/tracker"
	"till/ledger"
	"till/lua/store"
)

const (
	// leastOverlapped is how many events are worth a connection of their own, beside the commit before them.
	leastOverlapped = 256
	// overlapPause follows a commit that another server has disturbed. Copying rows in vain leaves dead ones.
	overlapPause = 5 * time.Second
)

// A commit is a stretch on its way into the ledger. Postgres gives each connection one core, so a large one lets
// the next copy its records while it posts to the accounts and waits for the disk.
type commit struct {
	*stretch
	st       *tracker.State
	asked    time.Time
	presumed *ledger.Presumption
	next     chan *ledger.Presumption

	done chan struct{} // Closed once the rest is set.
	row  ledger.ShopRow
	err  error
}

// begin returns at once if the next commit may overlap this one, and otherwise when it has ended.
func (r *Relay) begin(st *tracker.State, entries *stretch, presumed *ledger.Presumption) *commit {
	c := &commit{stretch: entries, st: st, asked: time.Now(), presumed: presumed, done: make(chan struct{})}
	offer := entries.offer()
	if presumed != nil && entries.events() >= leastOverlapped && c.asked.Sub(r.disturbed) > overlapPause {
		c.next = make(chan *ledger.Presumption, 1)
	}
	offer.Presumed, offer.Next = presumed, c.next
	run := func() {
		defer close(c.done)
		ctx, cancel := context.WithTimeout(r.ctx, passTimeout)
		defer cancel()
		c.row, _, c.err = r.ledger.Append(ctx, st.Ref, offer)
	}
	if c.next == nil {
		run()
	} else {
		go run()
	}
	return c
}

// await returns when a commit has ended. It begins the next meanwhile, if enough are waiting for that.
func (r *Relay) await(c *commit) {
	var presumed *ledger.Presumption
	for r.ahead == nil {
		select {
		case <-c.done:
			return
		case presumed = <-c.next:
		case <-r.hurry:
		}
		if presumed == nil {
			continue
		}
		r.mu.Lock()
		kept, isAwaited := r.kept, len(r.waiters) > 0
		r.mu.Unlock()
		following := &stretch{start: c.end, end: c.end}
		if following.extend(kept); following.full() || isAwaited && following.events() >= leastOverlapped {
			r.ahead = r.begin(c.st, following, presumed)
		}
	}
	<-c.done
}

// conclude waits for a commit, and settles all that the ledger has reached.
func (r *Relay) conclude(ctx context.Context, c *commit) error {
	r.await(c)
	if c.presumed == nil || c.row.Revision != c.presumed.Row.Revision+1 || c.row.Head.Position != c.end {
		r.disturbed = time.Now()
	}
	r.tracker.SawRow(c.row, c.asked)
	switch {
	case c.err == nil:
	case errors.Is(c.err, ledger.ErrRejected):
		r.tracker.SawRedis(c.st, fmt.Errorf("%w: %w", store.ErrBroken, c.err))
	case tracker.Diagnose(c.err) != mode.ProbeFailed: // An entry could not be unpacked.
		r.tracker.SawRedis(c.st, c.err)
	default:
		return fmt.Errorf("%w: %w", outage.ErrLedgerDown, c.err)
	}
	return r.settle(ctx, c.leadingTo(c.row.Head.Token))
}
