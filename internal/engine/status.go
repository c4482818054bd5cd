package engine

import (
	"context"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/ledger"
	"till/shop"
)

// A Status is how a shop is doing.
type Status struct {
	ID       string
	Settings shop.Settings
	Money    ledger.Money
	// Selling is false while a good order would get 503. Reason says why, or why the shop does not sell
	// as its settings ask. Otherwise it is nil.
	Selling bool
	Reason  *string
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
	status.Selling, status.Reason = s.selling(st)
	if st.Stopped() != nil || st.Mode != mode.InRedis && !st.Sync() {
		status.DecidedBy = shop.ByNone
	}
	return status
}

// Status asks the stores how the shop is doing. If the lag is 0 and Redis decides, the ledger has
// every write that was confirmed before the call. A store that is down leaves its part as it was.
func (s *Shop) Status(ctx context.Context) Status {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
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
	OutboxCap         int64
	Shops             []Status
}

// Health asks neither store.
func (e *Engine) Health() Health {
	health := Health{RedisUp: e.redisUp.Load(), LedgerUp: e.ledgerUp.Load(), OutboxCap: e.config.OutboxCap}
	for _, s := range e.all() {
		health.Shops = append(health.Shops, s.LastStatus())
	}
	return health
}

// CheckReady says why requests had better go to another server, if they had. A store that is down for
// all is no reason: an async shop can do without the ledger for a while, and a sync shop without Redis.
func (e *Engine) CheckReady() error {
	switch {
	case !e.redisUp.Load() && !e.ledgerUp.Load():
		return outage.Error("neither Redis nor Postgres answers")
	case e.watch.redisCall.lostAlone():
		return outage.Error("this server has lost Redis, which other servers still reach")
	case e.watch.ledgerCall.lostAlone():
		return outage.Error("this server has lost Postgres, which other servers still reach")
	}
	return nil
}
