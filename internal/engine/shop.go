package engine

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"till/internal/engine/feed"
	"till/internal/engine/mode"
	"till/internal/engine/relay"
	"till/internal/engine/supervisor"
	"till/internal/engine/tracker"
	"till/internal/engine/vigil"
	"till/internal/gather"
	"till/ledger"
	"till/shop"
	"till/shop/plan"
)

// A Shop is one shop, as this server runs it.
type Shop struct {
	engine     *Engine
	tracker    *tracker.Tracker
	supervisor *supervisor.Supervisor
	queue      *queue
	decider    *decider
	relay      *relay.Relay
	feed       *feed.Reader
	lag        lag
	vigil      *vigil.Vigil
	polls      *gather.Gatherer[shop.Ticket, polled]

	refilled atomic.Value // The last dayInEpoch on which the locations were seen to need no more refilling.

	ticking, trimming, erasing, givingGrace, refilling atomic.Bool // Each chore runs once at a time.
	trimmed                                            time.Time   // Only the sweep uses it.
}

// newShop returns a shop that has yet to be told of its row.
func newShop(e *Engine, row ledger.ShopRow) (*Shop, error) {
	calendar, err := shop.NewCalendar(row.Settings.TimeZone, row.Settings.DayStartsAt)
	if err != nil {
		return nil, fmt.Errorf("the time zone of shop %s: %w", row.ID, err)
	}
	s := &Shop{engine: e, vigil: vigil.New(e.config.OutagePatience, e.config.Now)}
	if row.Head.Seq == 0 {
		s.vigil.SawNewShop()
	}
	s.supervisor = &supervisor.Supervisor{Ctx: e.ctx, Redis: e.redis, Ledger: e.ledger, Reloads: e.reloads, OnRebuild: e.config.OnRebuild}
	s.tracker = tracker.New(row.Ref, e.ledger, e.log, s.supervisor.Act)
	s.supervisor.Tracker = s.tracker
	s.relay = relay.New(e.ctx, e.redis, e.ledger, s.tracker)
	s.decider = &decider{engine: e, tracker: s.tracker, supervisor: s.supervisor, relay: s.relay, calendar: calendar, vigil: s.vigil, lag: &s.lag}
	s.decider.desk = plan.Desk{Cache: &e.definitions, Shop: row.Number, NewSecret: shop.NewDrawSecret}
	s.decider.firstPulse = sync.OnceFunc(func() {
		if s.vigil.Paused(0).Holds {
			e.pulseLedger([]*Shop{s})
		}
	})
	s.queue = &queue{
		ctx: e.ctx, decider: s.decider, lanes: e.lanes, rush: e.config.Rush,
		maxBatch: e.config.MaxBatch, maxWaiting: e.config.MaxQueue, onMoreDue: s.tick,
	}
	s.polls = gather.New(gather.NewLanes(2, 0), s.pollRedis)
	s.feed = e.feed.Reader(s.tracker)
	return s, nil
}

// Row returns the shop's row as last seen, which is at most a second ago while Postgres is up.
func (s *Shop) Row() ledger.ShopRow { return s.tracker.State().ShopRow }

func (s *Shop) isGone() bool { return s.tracker.State().Mode == mode.Gone }

// Now returns the time that the shop lives by.
func (s *Shop) Now() shop.Instant { return shop.InstantOf(s.engine.config.Now()) }

func (s *Shop) today() shop.Day { return s.decider.calendar.Day(s.engine.config.Now()) }

// Busy reports whether a request would get outage.ErrBusy now, for a caller that can save work by asking.
func (s *Shop) Busy() bool { return s.queue.isFull() }

// Rebuild loads the shop into Redis anew. If Redis is down, a sync shop is left with the ledger.
func (s *Shop) Rebuild(ctx context.Context, r supervisor.Rebuild) error {
	return s.supervisor.Rebuild(ctx, r)
}

// inBackground starts a chore, unless it is already running.
func inBackground(running *atomic.Bool, chore func()) {
	if running.CompareAndSwap(false, true) {
		go func() {
			defer running.Store(false)
			chore()
		}()
	}
}
