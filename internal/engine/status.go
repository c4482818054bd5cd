package engine

import (
	"context"
	"time"

	"till/internal/engine/mode"
	"till/ledger"
	"till/shop"
)

// A Status is how a shop is doing.
type Status struct {
	ID       string
	Settings shop.Settings
	Money    ledger.Money
	// DecidedBy is none also while an async shop's Redis does not answer.
	DecidedBy shop.Decider
	Epoch     int64
	Seq       int64 // The last committed event.
	OutboxLag int64 // Events that are decided and not yet committed.
	// OutboxAge is how long the ledger has been working towards a head that Redis had.
	OutboxAge time.Duration
	Orphans   int64
	Halted    bool
	Gone      bool
}

// LastStatus returns the status as of the last sweep, without asking either store.
func (s *Shop) LastStatus() Status {
	st := s.tracker.State()
	status := Status{
		ID: st.ID, Settings: st.Settings, DecidedBy: st.DecidedBy, Epoch: st.Head.Epoch, Seq: st.Head.Seq,
		Orphans: st.Orphans, Halted: st.Mode == mode.Halted, Gone: st.Mode == mode.Gone, Money: st.Money(),
	}
	status.OutboxLag, status.OutboxAge = s.lag.behind(st.Head.Position)
	if st.Stopped() != nil || st.Mode == mode.OldFormat || st.Mode != mode.InRedis && !st.Sync() {
		status.DecidedBy = shop.ByNone
	}
	return status
}

// Status asks the stores how the shop is doing. If the lag is 0 and Redis decides, the ledger has
// every write that was confirmed before the call. A store that is down leaves its part as it was.
func (s *Shop) Status(ctx context.Context) Status {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for range 3 { // Again if the epoch changed in between.
		st := s.tracker.State()
		if st.Mode.WatchesRedis() && s.look(st, s.engine.probe(st.Space)[0]) != nil && st.Sync() {
			_, _ = s.queue.submit(tick) // Hands the shop to the ledger.
		}
		now, err := s.tracker.RefreshForReader(ctx)
		if err != nil || now.Head.Epoch == st.Head.Epoch && now.DecidedBy == st.DecidedBy {
			break
		}
	}
	return s.LastStatus()
}

// Health is how the whole server is doing, as of the last sweep.
type Health struct {
	RedisUp, LedgerUp bool
	Shops             []Status
}

// Health asks neither store.
func (e *Engine) Health() Health {
	health := Health{RedisUp: e.redisUp.Load(), LedgerUp: e.ledgerUp.Load()}
	for _, s := range e.all() {
		health.Shops = append(health.Shops, s.LastStatus())
	}
	return health
}

// Ready reports whether some shop could sell. Either store is enough for that: an async shop can
// do without the ledger for a while, and a sync shop without Redis.
func (e *Engine) Ready() bool { return e.redisUp.Load() || e.ledgerUp.Load() }
