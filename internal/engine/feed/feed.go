// Package feed serves the committed events of shops to any number of readers.
package feed

import (
	"context"
	"errors"
	"sync"
	"time"

	"till/internal/backend"
	"till/internal/engine/outage"
	"till/internal/engine/tracker"
	"till/internal/fair"
	"till/internal/gather"
	"till/ledger/record"
)

const (
	// Many readers of a busy shop can ask for far more bytes than selling produces. In a rush,
	// a shop's readers get feedBudget a second, and catch up afterwards.
	feedBudget = 16 << 20
	budgets    = 2        // For all shops together.
	readCost   = 32 << 10 // What one answer costs besides its events, in bytes' worth.

	queryTimeout = 5 * time.Second
)

// ErrHistoryChanged means that a reader's seqs are not those of the shop's events.
var ErrHistoryChanged = errors.New("the shop has another history")

// A Feed is what the readers of all shops share: recent events, and a budget.
type Feed struct {
	ledger backend.Ledger
	cache  eventCache
	budget *fair.Room[int32]
	rush   *gather.Rush
}

// New returns the feed of a ledger.
func New(book backend.Ledger, rush *gather.Rush) *Feed {
	return &Feed{ledger: book, budget: fair.NewRoom[int32](budgets), rush: rush}
}

// spend holds a reader back until the budget has covered the shop's earlier answers.
func (f *Feed) spend(ctx context.Context, shop int32, cost int) error {
	if !f.rush.On() {
		return nil
	}
	giveBack, err := f.budget.Take(ctx, shop, 1)
	if err != nil {
		return outage.ErrFeedBusy
	}
	time.AfterFunc(time.Duration(readCost+cost)*time.Second/feedBudget, giveBack)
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

// A Query asks for the events after a seq.
type Query struct {
	History string // In which After counts, or empty for whichever the shop has.
	After   int64
	Limit   int
	Wait    time.Duration // For the first event.
}

func (q Query) fits(st *tracker.State) bool { return q.History == "" || q.History == st.History }

// A Page is committed events of one history. Their data is shared, and must not be changed.
type Page struct {
	History string
	Events  []record.FeedEvent
}

// Read returns a page. If there are no events, it waits for some until the wait is over or ctx
// ends. Waiting costs no queries: the relay and the sweep keep the head fresh.
func (r *Reader) Read(ctx context.Context, q Query) (Page, error) {
	if !q.fits(r.tracker.State()) { // The reader may know better than this server.
		if err := r.refresh(ctx); err != nil {
			return Page{}, err
		}
	}
	r.await(ctx, q)
	page, err := r.readNow(ctx, q)
	if err != nil || len(page.Events) > 0 || q.After == r.tracker.State().Head.Seq {
		return page, err
	}
	// The ledger has no more, and yet the reader is not at the head that this server knows.
	if err := r.refresh(ctx); err != nil {
		return Page{}, err
	}
	return r.readNow(ctx, q)
}

func (r *Reader) refresh(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	_, err := r.tracker.RefreshForReader(ctx)
	return err
}

func (r *Reader) await(ctx context.Context, q Query) {
	ctx, cancel := context.WithTimeout(ctx, q.Wait)
	defer cancel()
	for st := r.tracker.State(); st.Head.Seq <= q.After && q.fits(st) && ctx.Err() == nil; st = r.tracker.State() {
		select {
		case <-st.Changed():
		case <-ctx.Done():
		}
	}
}

func (r *Reader) readNow(ctx context.Context, q Query) (Page, error) {
	st, verified := r.tracker.Verified()
	if !q.fits(st) {
		return Page{}, ErrHistoryChanged
	}
	upTo := q.After + int64(q.Limit)
	if q.Wait > 0 && st.Head.Seq > q.After {
		// A follower will ask again, so Postgres need not be asked whether it has still more.
		upTo = min(upTo, st.Head.Seq)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	draft := draft{reader: r, state: st, mayUseCache: verified, after: q.After, upTo: upTo}
	if err := draft.fill(ctx); err != nil {
		return Page{}, err
	}
	if err := r.feed.spend(ctx, st.Number, draft.bytes+draft.queriedBytes); err != nil {
		return Page{}, err
	}
	return Page{st.History, draft.events}, nil
}
