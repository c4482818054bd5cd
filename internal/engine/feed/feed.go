// Package feed serves the committed events of shops to any number of readers.
package feed

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"till/internal/engine/outage"
	"till/internal/engine/tracker"
	"till/ledger"
)

const (
	// Many readers of a busy shop can ask for far more bytes than selling produces. While buyers
	// crowd the server, all readers together get feedBudget a second, and catch up afterwards.
	feedBudget  = 16 << 20
	readCost    = 32 << 10 // What one answer costs besides its events, in bytes' worth.
	crowdBatch  = 8        // A batch this large means that buyers are queueing.
	crowdLinger = time.Second

	queryTimeout = 5 * time.Second
)

// A Feed is what the readers of all shops share: recent events, and a budget.
type Feed struct {
	ledger       *ledger.Ledger
	cache        eventCache
	budget       *rate.Limiter
	crowdedUntil atomic.Int64 // Unix nanoseconds.
}

// New returns the feed of a ledger.
func New(book *ledger.Ledger) *Feed {
	return &Feed{ledger: book, budget: rate.NewLimiter(feedBudget, feedBudget/4)}
}

// NoteBatch tells the feed how many requests were just decided together.
func (f *Feed) NoteBatch(requests int) {
	if requests >= crowdBatch {
		f.crowdedUntil.Store(time.Now().Add(crowdLinger).UnixNano())
	}
}

// spend holds a reader back, first come first served, until the budget covers its answer.
func (f *Feed) spend(ctx context.Context, cost int) error {
	if time.Now().UnixNano() < f.crowdedUntil.Load() && f.budget.WaitN(ctx, min(readCost+cost, f.budget.Burst())) != nil {
		return outage.ErrFeedBusy
	}
	return nil
}

// A Reader reads one shop's events, for all who follow it.
type Reader struct {
	feed     *Feed
	tracker  *tracker.Tracker
	querying sync.Mutex // Held while Postgres is asked.
}

// Reader returns the reader of the shop that a tracker follows.
func (f *Feed) Reader(t *tracker.Tracker) *Reader { return &Reader{feed: f, tracker: t} }

// Events returns committed events after a seq. If there are none, it waits for some until the
// wait is over or ctx ends. Waiting costs no queries: the relay and the sweep keep the head fresh.
// The events' data is shared, and must not be changed.
func (r *Reader) Events(ctx context.Context, after int64, limit int, wait time.Duration) ([]ledger.Event, error) {
	waiting, stop := context.WithTimeout(ctx, wait)
	defer stop()
	st := r.tracker.State()
	for ; st.Head.Seq <= after && waiting.Err() == nil; st = r.tracker.State() {
		select {
		case <-st.Changed():
		case <-waiting.Done():
		}
	}
	upTo := after + int64(limit)
	if wait > 0 && st.Head.Seq > after {
		// A follower will ask again, so Postgres need not be asked whether it has still more.
		upTo = min(upTo, st.Head.Seq)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	st, verified := r.tracker.Verified()
	page := page{reader: r, state: st, mayUseCache: verified, after: after, upTo: upTo}
	if err := page.fill(ctx); err != nil {
		return nil, err
	}
	if err := r.feed.spend(ctx, page.bytes+page.queriedBytes); err != nil {
		return nil, err
	}
	return page.events, nil
}
