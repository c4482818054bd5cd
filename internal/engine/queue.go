package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/relay"
	"till/internal/gather"
	"till/shop/plan"
)

const (
	// maxBatchWeight keeps a batch of large carts as short in Redis as a batch of small ones.
	maxBatchWeight = 1024
	// stepLanes keep Redis busy, and let its calls share an fsync. With more, each costs it more CPU.
	stepLanes = 16
	// lanePatience bounds what shops on a frozen shard can cost those on the others.
	lanePatience = 100 * time.Millisecond
)

// A queue has the requests that wait for a shop. One batch is being decided at a time, and
// whatever arrives meanwhile forms the next. A lone request never waits for company.
type queue struct {
	ctx                  context.Context
	decider              *decider
	lanes                *gather.Lanes // Those of all shops.
	rush                 *gather.Rush
	maxBatch, maxWaiting int
	onMoreDue            func() // A cancel can make a turn due, which should not have to wait for a sweep.

	waiting atomic.Int64

	mu      sync.Mutex
	batches []*batch
	running bool
	// These are for crowd.go.
	committing int           // The requests that have been decided, and wait for the ledger.
	gathered   chan struct{} // Set while the first batch waits for more of them.
}

func (q *queue) isFull() bool { return q.waiting.Load() >= int64(q.maxWaiting) }

// admit reports whether there is room for so many requests. If so, they must leave afterwards.
func (q *queue) admit(requests int) bool {
	if q.waiting.Add(int64(requests)) > int64(q.maxWaiting) {
		q.leave(requests)
		return false
	}
	return true
}

func (q *queue) leave(requests int) { q.waiting.Add(-int64(requests)) }

// submit has one request decided, and again if a failover undoes that.
func (q *queue) submit(request plan.Request) (answer reply, err error) {
	if !q.admit(1) {
		return reply{}, outage.ErrBusy
	}
	defer q.leave(1)
	if request.Command.Describe().Writes {
		q.rush.Begin(1)
		defer func() { q.rush.End(1, err == nil) }()
	}
	first := q.enter(request)
	answer, err = first.wait()
	for errors.Is(err, relay.ErrLost) {
		if time.Since(first.batch.formed) > RequestTimeout {
			return reply{}, outage.ErrTimeout
		}
		answer, err = q.enter(request).wait()
	}
	return answer, err
}

func (q *queue) enter(request plan.Request) slot {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.divideCrowd()
	return q.add(request)
}

// enterAll lets nothing come between the requests.
func (q *queue) enterAll(requests []plan.Request) []slot {
	slots := make([]slot, len(requests))
	q.mu.Lock()
	defer q.mu.Unlock()
	q.divideCrowd()
	for i, request := range requests {
		slots[i] = q.add(request)
	}
	return slots
}

func (q *queue) add(request plan.Request) slot {
	weight := request.Command.Describe().Weight
	var b *batch
	if n := len(q.batches); n > 0 {
		b = q.batches[n-1]
	}
	if b == nil || b.isClosed || len(b.requests) == q.maxBatch || b.weight+weight > maxBatchWeight {
		b = &batch{formed: time.Now(), done: make(chan struct{})}
		q.batches = append(q.batches, b)
		q.decider.vigil.SawBatch()
	}
	b.requests, b.weight = append(b.requests, request), b.weight+weight
	q.stopGatheringIfDone()
	if !q.running {
		q.running = true
		go q.run()
	}
	return slot{b, len(b.requests) - 1}
}

// run decides the batches in turn, until there is none.
func (q *queue) run() {
	for !q.stopIfEmpty() {
		q.gather()
		if st, verified := q.decider.tracker.Verified(); st.Mode == mode.InRedis && (verified || !st.Sync()) {
			q.lanes.Run(q.decideFirst)
		} else {
			q.decideFirst(func() {})
		}
	}
}

func (q *queue) stopIfEmpty() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.batches) == 0 {
		q.batches, q.running = nil, false
	}
	return !q.running
}

func (q *queue) take() *batch {
	q.mu.Lock()
	defer q.mu.Unlock()
	first := q.batches[0]
	q.batches[0], q.batches = nil, q.batches[1:]
	return first
}

// decideFirst decides the first batch. In a sync shop its answers then wait for the ledger, but the queue does not.
func (q *queue) decideFirst(leaveLane func()) (carried int) {
	b := q.take()
	b.leaveLane = leaveLane
	ctx, cancel := context.WithDeadline(q.ctx, b.formed.Add(RequestTimeout))
	err := q.decider.decide(ctx, b)
	if n := len(b.parts); n > 0 && b.parts[n-1].moreDue {
		q.onMoreDue()
	}
	finish := func() {
		defer cancel()
		if b.finish(ctx, err); b.isAnswered() {
			q.decider.vigil.SawAnswer()
		}
	}
	if b.awaitsLedger() {
		q.countCommitting(len(b.requests))
		go func() { // The wait gathers the next batch, so the lane needs no rest.
			defer q.countCommitting(-len(b.requests))
			finish()
		}()
	} else {
		finish()
		carried = b.weight
	}
	if outage.WithoutRedis(err) {
		q.failWaiting(err) // They would only wait as long again, for the same answer.
	}
	return carried
}

func (q *queue) failWaiting(err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, b := range q.batches {
		b.finish(q.ctx, err)
	}
	q.batches = nil
}
