package feed

import (
	"context"
	"sync/atomic"

	"till/internal/engine/tracker"
	"till/ledger/query"
	"till/ledger/record"
)

const (
	cacheSlots     = 1 << 15
	maxCachedBytes = 2 << 10 // Of one event. A usual order takes a fifth of it.
	// shopStride starts each shop's run of slots far from the others'.
	shopStride = 20_251
)

// An eventCache keeps the events that were read last. Each has just one slot that it can be in,
// so there is no lock and no list to evict from.
type eventCache [cacheSlots]atomic.Pointer[cachedEvent]

type cachedEvent struct {
	record.FeedEvent
	reader   *Reader
	epoch    int64 // A restored ledger reuses seqs, but in a later epoch.
	rewrites int64
}

func (c *eventCache) slot(shopNumber int32, seq int64) *atomic.Pointer[cachedEvent] {
	return &c[(int64(shopNumber)*shopStride+seq)%cacheSlots]
}

// A draft is a page being put together: the events after one seq, up to another.
type draft struct {
	reader *Reader
	state  *tracker.State
	// mayUseCache is false if the state is old enough to have missed an erasure.
	mayUseCache bool
	after, upTo int64

	events              []record.FeedEvent
	bytes, queriedBytes int
}

func (d *draft) next() int64 { return d.after + int64(len(d.events)) + 1 }

func (d *draft) full() bool { return d.next() > d.upTo || d.bytes >= query.MaxPageBytes }

func (d *draft) add(event record.FeedEvent) {
	d.events, d.bytes = append(d.events, event), d.bytes+len(event.Data)
}

// fill takes what it can from the cache, and the rest from the ledger. One reader of a shop
// queries at a time, so those that wake together find what the first has read.
func (d *draft) fill(ctx context.Context) error {
	d.events = make([]record.FeedEvent, 0, max(0, min(d.upTo, d.state.Head.Seq)-d.after))
	if d.takeCached(); d.full() {
		return nil
	}
	d.reader.querying.Lock()
	defer d.reader.querying.Unlock()
	if d.takeCached(); d.full() {
		return nil
	}
	events, err := d.reader.feed.ledger.FeedEvents(ctx, d.state.Number, d.state.History, d.next()-1, int(d.upTo-d.next()+1))
	for _, event := range events {
		if d.queriedBytes += len(event.Data); !d.full() {
			d.add(event)
		}
		if len(event.Data) <= maxCachedBytes {
			d.reader.feed.cache.slot(d.state.Number, event.Seq).Store(&cachedEvent{event, d.reader, d.state.Head.Epoch, d.state.Rewrites})
		}
	}
	return err
}

func (d *draft) takeCached() {
	for d.mayUseCache && !d.full() && d.next() <= d.state.Head.Seq {
		cached := d.reader.feed.cache.slot(d.state.Number, d.next()).Load()
		if cached == nil || cached.Seq != d.next() || cached.reader != d.reader {
			return
		}
		if cached.epoch != d.state.Head.Epoch || cached.rewrites != d.state.Rewrites {
			return
		}
		d.add(cached.FeedEvent)
	}
}
