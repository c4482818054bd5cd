package engine

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"till/ledger"
)

const (
	// Many readers of a busy shop can ask for far more bytes than selling produces. While buyers
	// crowd the server, all readers together get feedBudget a second, and catch up afterwards.
	feedBudget  = 16 << 20
	readCost    = 32 << 10 // What one answer costs besides its events, in bytes' worth.
	crowdBatch  = 8        // A batch this large means that buyers are queueing.
	crowdLinger = time.Second

	errFeedBusy UnavailableError = "too many readers are waiting for the feed during a rush"
)

// A feed is what the readers of all shops share: recent events, and a budget.
type feed struct {
	cache        eventCache
	budget       *rate.Limiter
	crowdedUntil atomic.Int64 // Unix nanoseconds.
}

func newFeed() *feed { return &feed{budget: rate.NewLimiter(feedBudget, feedBudget/4)} }

func (f *feed) noteBatch(requests int) {
	if requests >= crowdBatch {
		f.crowdedUntil.Store(time.Now().Add(crowdLinger).UnixNano())
	}
}

// spend holds a reader back, first come first served, until the budget covers its answer.
func (f *feed) spend(ctx context.Context, cost int) error {
	if time.Now().UnixNano() < f.crowdedUntil.Load() && f.budget.WaitN(ctx, min(readCost+cost, f.budget.Burst())) != nil {
		return errFeedBusy
	}
	return nil
}

// Events returns committed events after a seq. If there are none, it waits for some until the
// wait is over or ctx ends. Waiting costs no queries: the relay and the sweep keep the head fresh.
// The events' data is shared, and must not be changed.
func (s *Shop) Events(ctx context.Context, after int64, limit int, wait time.Duration) ([]ledger.Event, error) {
	waiting, stop := context.WithTimeout(ctx, wait)
	defer stop()
	st := s.state()
	for ; st.Head.Seq <= after && waiting.Err() == nil; st = s.state() {
		select {
		case <-st.changed:
		case <-waiting.Done():
		}
	}
	upTo := after + int64(limit)
	if wait > 0 && st.Head.Seq > after {
		// A follower will ask again, so Postgres need not be asked whether it has still more.
		upTo = min(upTo, st.Head.Seq)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	page := feedPage{shop: s, state: &st, after: after, upTo: upTo}
	if err := page.fill(ctx); err != nil {
		return nil, err
	}
	if err := s.engine.feed.spend(ctx, page.bytes+page.queriedBytes); err != nil {
		return nil, err
	}
	return page.events, nil
}

// CatchUp returns once the ledger has every write confirmed so far, as far as Redis can tell.
func (s *Shop) CatchUp(ctx context.Context) error {
	_, err := query(ctx, s, func(context.Context, *state) (struct{}, error) { return struct{}{}, nil })
	return err
}

// Events is Shop.Events, for a reader that has only the shop's id.
func (e *Engine) Events(ctx context.Context, id string, after int64, limit int, wait time.Duration) ([]ledger.Event, error) {
	s, err := e.Shop(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.Events(ctx, after, limit, wait)
}
