package engine

import (
	"context"
	"errors"
	"time"

	"till/lua"
	"till/shop"
)

// A Status is how a shop is doing.
type Status struct {
	ID       string
	Settings shop.Settings
	// DecidedBy is none also while an async shop's Redis does not answer.
	DecidedBy shop.Decider
	Epoch     int64
	Seq       int64 // The last committed event.
	OutboxLag int64 // Events that are decided and not yet committed.
	// OutboxAge is how long the ledger has been working towards a head that Redis had.
	OutboxAge time.Duration
	Orphans   int64
	Halted    bool
}

// A lag is what the last look at Redis showed.
type lag struct {
	failed bool
	head   shop.Position
	// The ledger has been short of this position since then.
	chased shop.Position
	since  time.Time
}

func (s *Shop) noteLag(st *state, head lua.Head, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lag.failed = err != nil; err != nil {
		return
	}
	s.lag.head = head.Position
	if s.lag.chased.Epoch != st.Head.Epoch || s.lag.chased.Seq <= st.Head.Seq {
		s.lag.chased, s.lag.since = head.Position, time.Now()
	}
}

// LastStatus returns the status as of the last sweep, without asking either store.
func (s *Shop) LastStatus() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	st := &s.now
	status := Status{
		ID: s.id, Settings: st.Settings, DecidedBy: st.DecidedBy, Epoch: st.Head.Epoch, Seq: st.Head.Seq,
		Orphans: st.Orphans, Halted: st.halted(),
	}
	if s.lag.head.Epoch == st.Head.Epoch {
		status.OutboxLag = max(0, s.lag.head.Seq-st.Head.Seq)
		if s.lag.chased.Seq > st.Head.Seq {
			status.OutboxAge = time.Since(s.lag.since)
		}
	}
	if status.Halted || st.DecidedBy == shop.ByRedis && s.lag.failed && st.Settings.Durability == shop.Async {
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
		st := s.state()
		if st.DecidedBy == shop.ByRedis {
			probe := s.engine.probe([]lua.Keyspace{st.space})[0]
			s.noteLag(&st, probe.Head, probe.Err)
			if probe.Err != nil && st.Settings.Durability == shop.Sync {
				_, _, _ = s.submit(shop.Request{Command: shop.Tick{}}) // Hands the shop to the ledger.
			} else if errors.Is(probe.Err, lua.ErrBroken) && !st.halted() {
				s.repair(&st, probe.Err)
			}
		}
		now, err := s.refreshBy(ctx, s.engine.ledger.ShopForReader)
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
