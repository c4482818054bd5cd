package engine

import (
	"context"
	"sync/atomic"
	"time"

	"till/internal/engine/mode"
	"till/ledger"
	"till/lua/store"
)

// A watch has what a sweep cannot see: why a store that answers would still take no order, and
// whether other servers reach a store that this one has lost. Each part looks by itself, so that a
// store that hangs holds up neither the sweep nor the look at the other.
type watch struct {
	vitals   atomic.Pointer[store.Vitals]        // Nil until Redis has told.
	refusals atomic.Pointer[map[int32]string]    // Redis's code, for each async shop that it would refuse.
	locked   atomic.Pointer[map[int32]time.Time] // Since when each shop's oldest lock has been seen.

	locksSeen map[ledger.Lock]time.Time // Only lookAtLocks uses it.

	redisCall, ledgerCall rollCall
}

func (e *Engine) startWatch() {
	w := &e.watch
	w.refusals.Store(new(map[int32]string))
	w.locked.Store(new(map[int32]time.Time))
	w.redisCall = rollCall{up: &e.redisUp, reach: e.redis.Ping, board: e.ledger}
	w.ledgerCall = rollCall{up: &e.ledgerUp, board: e.redis, reach: func(ctx context.Context) error {
		_, err := e.ledger.Survey(ctx)
		return err
	}}
	e.lookOnce(e.lookAtRedis)
	for _, look := range []func(context.Context){e.lookAtRedis, e.lookAtLocks, w.redisCall.takeTurn, w.ledgerCall.takeTurn} {
		go func() {
			for sleep(e.ctx, sweepInterval) == nil {
				e.lookOnce(look)
			}
		}()
	}
}

func (e *Engine) lookOnce(look func(context.Context)) {
	ctx, cancel := context.WithTimeout(e.ctx, sweepTimeout)
	defer cancel()
	look(ctx)
}

func (e *Engine) lookAtRedis(ctx context.Context) {
	var (
		numbers []int32
		spaces  []store.Keyspace
	)
	for _, s := range e.all() { // A sync shop that Redis refuses moves to the ledger.
		if st := s.tracker.State(); !st.Sync() && (st.Mode == mode.InRedis || st.Mode == mode.CutOff) {
			numbers, spaces = append(numbers, st.Number), append(spaces, st.Space)
		}
	}
	refusals := map[int32]string{}
	for i, code := range e.redis.TryWrites(ctx, spaces) {
		if code != "" {
			refusals[numbers[i]] = code
		}
	}
	e.watch.refusals.Store(&refusals)
	if vitals, known := e.redis.Vitals(ctx); known {
		e.watch.vitals.Store(&vitals)
	}
}

func (e *Engine) lookAtLocks(ctx context.Context) {
	locks, err := e.ledger.Locks(ctx)
	if err != nil {
		return // The sweep reports a ledger that does not answer.
	}
	seen, locked := map[ledger.Lock]time.Time{}, map[int32]time.Time{}
	for _, lock := range locks {
		since, known := e.watch.locksSeen[lock]
		if !known {
			since = time.Now()
		}
		seen[lock] = since
		if oldest, found := locked[lock.Shop]; !found || since.Before(oldest) {
			locked[lock.Shop] = since
		}
	}
	e.watch.locksSeen = seen
	e.watch.locked.Store(&locked)
}

// lockedFor returns how long one transaction has been keeping a shop's orders out of the ledger.
func (w *watch) lockedFor(number int32) (longest time.Duration) {
	locked := *w.locked.Load()
	for _, of := range []int32{number, ledger.AllShops} {
		if since, found := locked[of]; found {
			longest = max(longest, time.Since(since))
		}
	}
	return longest
}
