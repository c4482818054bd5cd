package feed

import (
	"context"
	"sync/atomic"

	"till/internal/engine/tracker"
	"till/ledger"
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
	ledger.Event
	reader   *Reader
	epoch    int64 // A restored ledger reuses seqs, but in a later epoch.
	rewrites int64
}

func (c *eventCache) slot(shopNumber int32, seq int64) *atomic.Pointer[cachedEvent] {
	return &c[(int64(shopNumber)*shopStride+seq)%cacheSlots]
}

// A page is an answer being put together: the events after one seq, up to another.
type page struct {
	reader *Reader
	state  *tracker.State
	// mayUseCache is false if the state is old enough to have missed an erasure.
	mayUseCache bool
	after, upTo int64

	events              []ledger.Event
	bytes, queriedBytes int
}

func (p *page) next() int64 { return p.after + int64(len(p.events)) + 1 }

func (p *page) full() bool { return p.next() > p.upTo || p.bytes >= ledger.MaxPageBytes }

func (p *page) add(event ledger.Event) {
	p.events, p.bytes = append(p.events, event), p.bytes+len(event.Data)
}

// fill takes what it can from the cache, and the rest from the ledger. One reader of a shop
// queries at a time, so those that wake together find what the first has read.
func (p *page) fill(ctx context.Context) error {
	p.events = make([]ledger.Event, 0, max(0, min(p.upTo, p.state.Head.Seq)-p.after))
	if p.takeCached(); p.full() {
		return nil
	}
	p.reader.querying.Lock()
	defer p.reader.querying.Unlock()
	if p.takeCached(); p.full() {
		return nil
	}
	events, err := p.reader.feed.ledger.Events(ctx, p.state.Number, p.next()-1, int(p.upTo-p.next()+1))
	for _, event := range events {
		if p.queriedBytes += len(event.Data); !p.full() {
			p.add(event)
		}
		if len(event.Data) <= maxCachedBytes {
			p.reader.feed.cache.slot(p.state.Number, event.Seq).Store(&cachedEvent{event, p.reader, p.state.Head.Epoch, p.state.Rewrites})
		}
	}
	return err
}

func (p *page) takeCached() {
	for p.mayUseCache && !p.full() && p.next() <= p.state.Head.Seq {
		cached := p.reader.feed.cache.slot(p.state.Number, p.next()).Load()
		if cached == nil || cached.Seq != p.next() || cached.reader != p.reader {
			return
		}
		if cached.epoch != p.state.Head.Epoch || cached.rewrites != p.state.Rewrites {
			return
		}
		p.add(cached.Event)
	}
}
