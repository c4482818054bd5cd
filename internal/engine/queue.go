package engine

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/relay"
	"till/shop/plan"
)

const (
	// maxBatchWeight keeps a batch of large carts as short in Redis as a batch of small ones.
	maxBatchWeight = 1024
	// crowd is the size of a batch after which the queue may rest. maxRest bounds each part of that.
	crowd, maxRest = 8, 25 * time.Millisecond
	maxYields      = 8
)

// A queue has the requests that wait for a shop. One batch is being decided at a time, and
// whatever arrives meanwhile forms the next. A lone request never waits for company.
type queue struct {
	ctx                  context.Context
	decider              *decider
	maxBatch, maxWaiting int
	onMoreDue            func() // A cancel can make a turn due, which should not have to wait for a sweep.

	waiting atomic.Int64

	mu      sync.Mutex
	batches []*batch
	running bool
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
func (q *queue) submit(request plan.Request) (reply, error) {
	if !q.admit(1) {
		return reply{}, outage.ErrBusy
	}
	defer q.leave(1)
	first := q.enter(request)
	answer, err := first.wait()
	for errors.Is(err, relay.ErrLost) {
		if time.Since(first.batch.formed) > requestTimeout {
			return reply{}, outage.ErrTimeout
		}
		answer, err = q.enter(request).wait()
	}
	return answer, err
}

func (q *queue) enter(request plan.Request) slot {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.add(request)
}

// enterAll lets nothing come between the requests.
func (q *queue) enterAll(requests []plan.Request) []slot {
	slots := make([]slot, len(requests))
	q.mu.Lock()
	defer q.mu.Unlock()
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
	if b == nil || len(b.requests) == q.maxBatch || b.weight+weight > maxBatchWeight {
		b = &batch{formed: time.Now(), done: make(chan struct{})}
		q.batches = append(q.batches, b)
	}
	b.requests, b.weight = append(b.requests, request), b.weight+weight
	if !q.running {
		q.running = true
		go q.run()
	}
	return slot{b, len(b.requests) - 1}
}

// take returns the first batch, or stops the queue if there is none.
func (q *queue) take() *batch {
	q.letArrivalsJoin()
	if q.stopIfEmpty() {
		return nil
	}
	turnstile := &q.decider.engine.redis.Turnstile
	entered := q.decider.tracker.State().Mode == mode.InRedis && turnstile.Enter()
	q.mu.Lock()
	defer q.mu.Unlock()
	first := q.batches[0]
	q.batches[0], q.batches = nil, q.batches[1:]
	if entered {
		first.turnstile = turnstile
	}
	return first
}

func (q *queue) stopIfEmpty() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.batches) == 0 {
		q.batches, q.running = nil, false
	}
	return !q.running
}

// letArrivalsJoin yields to handlers that are ready to run, for as long as that brings requests.
// A step costs as much as twenty orders, and on an idle server this returns at once.
func (q *queue) letArrivalsJoin() {
	for range maxYields {
		before := q.waiting.Load()
		if runtime.Gosched(); q.waiting.Load() == before || q.hasFullBatch() {
			return
		}
	}
}

// run decides the batches in turn. In a sync shop the answers then wait for the ledger, but the
// queue does not.
func (q *queue) run() {
	for b := q.take(); b != nil; b = q.take() {
		ctx, cancel := context.WithDeadline(q.ctx, b.formed.Add(requestTimeout))
		began := time.Now()
		err := q.decider.decide(ctx, b)
		took := time.Since(began)
		if n := len(b.parts); n > 0 && b.parts[n-1].moreDue {
			q.onMoreDue()
		}
		finish := func() {
			defer cancel()
			b.finish(ctx, err)
		}
		if b.awaitsLedger() {
			go finish()
		} else {
			finish()
		}
		if outage.WithoutRedis(err) {
			q.failWaiting(err) // They would only wait as long again, for the same answer.
		}
		if b.followedAnother && !q.hasFullBatch() {
			q.rest(b, took)
		}
	}
}

// rest lets the next batch grow while servers take turns at a crowded shop. Its call would only
// queue behind theirs, and its commit behind this one's. It goes on for as long again as the last
// batch had to wait, since the callers that were just answered need a moment to send more.
func (q *queue) rest(last *batch, took time.Duration) {
	switch {
	case last.awaitsLedger() && q.waiting.Load() >= crowd:
		began := time.Now()
		select {
		case <-last.done:
		case <-time.After(maxRest):
		}
		time.Sleep(min(time.Since(began), maxRest))
	case len(last.requests) >= crowd:
		time.Sleep(min(took, maxRest))
	}
}

func (q *queue) hasFullBatch() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.batches) > 1
}

func (q *queue) failWaiting(err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, b := range q.batches {
		b.finish(q.ctx, err)
	}
	q.batches = nil
}
