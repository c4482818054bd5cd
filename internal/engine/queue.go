package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"till/shop"
)

// maxBatchWeight keeps a batch of large carts as short in Redis as a batch of small ones.
const maxBatchWeight = 2048

// A queue holds the requests that wait for a shop. One batch is being decided at a time, and
// whatever arrives meanwhile forms the next. There is no timer, so a lone request never waits.
type queue struct {
	waiting    atomic.Int64
	unanswered atomic.Int64 // Calls so far that may have run in Redis without a reply.

	mu      sync.Mutex
	batches []*batch
	running bool

	// Only the goroutine that decides touches these.
	known        shop.Position // The newest head that Redis has shown.
	failingSince time.Time
}

// A batch is requests that are decided, and answered, together.
type batch struct {
	requests []shop.Request
	weight   int
	formed   time.Time

	done chan struct{} // Closed once step or err is set.
	step shop.Step
	err  error
}

func (b *batch) finish(err error) {
	b.err = err
	close(b.done)
}

// Busy reports whether a request would get ErrBusy now, for a caller that can save work by asking.
func (s *Shop) Busy() bool { return s.queue.waiting.Load() >= int64(s.engine.config.MaxQueue) }

// submit has one request decided, and returns its outcome with the head that this rests on.
func (s *Shop) submit(request shop.Request) (*shop.Outcome, *shop.Head, error) {
	waiting := s.queue.waiting.Add(1)
	defer s.queue.waiting.Add(-1)
	if waiting > int64(s.engine.config.MaxQueue) {
		return nil, nil, ErrBusy
	}
	for started := time.Now(); ; {
		b, place := s.enqueue(request)
		<-b.done
		switch {
		case b.err == nil:
			return &b.step.Outcomes[place], &b.step.Head, nil
		case !errors.Is(b.err, errLost):
			return nil, nil, b.err
		case time.Since(started) > requestTimeout:
			return nil, nil, errTimeout
		}
	}
}

func (s *Shop) enqueue(request shop.Request) (*batch, int) {
	q, weight := &s.queue, request.Weight()
	q.mu.Lock()
	defer q.mu.Unlock()
	var b *batch
	if n := len(q.batches); n > 0 {
		b = q.batches[n-1]
	}
	if b == nil || len(b.requests) == s.engine.config.MaxBatch || b.weight+weight > maxBatchWeight {
		b = &batch{formed: time.Now(), done: make(chan struct{})}
		q.batches = append(q.batches, b)
	}
	b.requests, b.weight = append(b.requests, request), b.weight+weight
	if !q.running {
		q.running = true
		go s.runQueue()
	}
	return b, len(b.requests) - 1
}

// take returns up to n batches from the front, and stops the queue if there are none.
func (q *queue) take(n int) []*batch {
	q.mu.Lock()
	defer q.mu.Unlock()
	n = min(n, len(q.batches))
	taken := q.batches[:n]
	if q.batches, q.running = q.batches[n:], n > 0; n == 0 {
		q.batches = nil
	}
	return taken
}

func (s *Shop) runQueue() {
	for {
		taken := s.queue.take(1)
		if len(taken) == 0 {
			return
		}
		if err := s.run(taken[0]); withoutRedis(err) {
			// The batches behind would only wait as long again, for the same answer.
			if taken = s.queue.take(s.engine.config.MaxQueue); len(taken) == 0 {
				return
			}
			for _, b := range taken {
				b.finish(err)
			}
		}
	}
}

// run decides a batch. In a sync shop the answers then wait for the ledger, but the queue does not.
func (s *Shop) run(b *batch) error {
	ctx, cancel := context.WithDeadline(s.engine.ctx, b.formed.Add(requestTimeout))
	committed, err := s.decide(ctx, b)
	if committed == nil {
		cancel()
		b.finish(err)
		return err
	}
	go func() {
		defer cancel()
		b.finish(receive(ctx, committed))
	}()
	return nil
}

func receive(ctx context.Context, result <-chan error) error {
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return errTimeout
	}
}
