package engine

import (
	"time"

	"till/internal/engine/mode"
)

// A sync shop's crowd moves in a few batches of about one size. As one, it would keep Redis, Postgres and this
// server waiting for each other. In many, it would pay for a script call and a commit too often.
const (
	// A batch closes once it has this share of the requests in progress, and is worth a call of its own.
	crowdParts, worthACall = 3, 128
	// While so many wait for the ledger, the next batch gathers as many, since it would only wait behind them.
	leastCommitting  = 32
	longestGathering = 20 * time.Millisecond
)

// divideCrowd closes the last batch if it has its share.
func (q *queue) divideCrowd() {
	if len(q.batches) == 0 {
		return
	}
	last := q.batches[len(q.batches)-1]
	if last.weight >= worthACall && len(last.requests) >= int(q.waiting.Load())/crowdParts {
		st := q.decider.tracker.State()
		last.isClosed = st.Sync() && st.Mode == mode.InRedis
	}
}

func (q *queue) hasGathered() bool {
	return q.committing < leastCommitting || len(q.batches) != 1 || len(q.batches[0].requests) >= q.committing
}

// gather returns when the first batch should go.
func (q *queue) gather() {
	q.mu.Lock()
	if q.hasGathered() {
		q.mu.Unlock()
		return
	}
	gathered := make(chan struct{})
	q.gathered = gathered
	q.mu.Unlock()
	select {
	case <-gathered:
	case <-time.After(longestGathering):
	}
}

func (q *queue) stopGatheringIfDone() {
	if q.gathered != nil && q.hasGathered() {
		close(q.gathered)
		q.gathered = nil
	}
}

func (q *queue) countCommitting(requests int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.committing += requests
	q.stopGatheringIfDone()
}
