package engine

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/supervisor"
	"till/internal/engine/tracker"
	"till/lua/store"
	"till/shop"
	"till/shop/plan"
	"till/shop/post"
)

// pulseInterval is well within a vigil's patience. The sweep cannot serve, since one store that
// hangs holds up its look at the other.
const pulseInterval = 150 * time.Millisecond

// keepTakingPulses asks both stores whether the shops that have holds at stake could confirm them.
func (e *Engine) keepTakingPulses() {
	var askingRedis, askingLedger atomic.Bool
	for sleep(e.ctx, pulseInterval) == nil {
		shops := slices.DeleteFunc(e.all(), func(s *Shop) bool { return !s.vigil.AtStake() })
		if len(shops) > 0 {
			inBackground(&askingRedis, func() { e.pulseRedis(shops) })
			inBackground(&askingLedger, func() { e.pulseLedger(shops) })
		}
		for _, s := range shops {
			if s.tracker.State().Mode == mode.InLedger {
				if s.vigil.SawRedis(); s.vigil.NeedsAnswer() {
					s.tick()
				}
			}
		}
	}
}

func (e *Engine) pulseRedis(shops []*Shop) {
	shops = slices.DeleteFunc(slices.Clone(shops), func(s *Shop) bool { return !s.tracker.State().Mode.WatchesRedis() })
	states, spaces := make([]*tracker.State, len(shops)), make([]store.Keyspace, len(shops))
	for i, s := range shops {
		states[i] = s.tracker.State()
		spaces[i] = states[i].Space
	}
	for i, probe := range e.probe(spaces...) {
		s := shops[i]
		switch st := states[i]; {
		case probe.Err != nil && st.Sync():
			s.tick() // Hands the shop to the ledger, as a buyer's request would.
		case st.Mode == mode.Broken, isBehind(probe.Head.Position, st.Head.Position):
		case probe.Err == nil && !probe.Head.IsFull(st.Head.Seq, e.config.OutboxCap):
			s.vigil.SawHolds(probe.Head.NextExpiry, s.decider.lagAge())
			s.vigil.SawRedis()
			if s.reviewVigil(); probe.Head.HoldsDue(s.vigil.Proven()) || s.vigil.NeedsAnswer() {
				s.tick()
			}
		}
	}
}

// pulseLedger converts times between this server's clock and Postgres's. It errs towards the earlier, so that
// a call or an answer that is held up cannot hide an outage.
func (e *Engine) pulseLedger(shops []*Shop) {
	ctx, cancel := context.WithTimeout(e.ctx, sweepTimeout)
	defer cancel()
	awake := make(map[int32]time.Time, len(shops))
	for _, s := range shops {
		if awake[s.Row().Number] = time.Unix(0, 0); e.ledgerClock.Load() != nil {
			awake[s.Row().Number] = e.ledgerClock.Load().at(s.vigil.Awake())
		}
	}
	asked := time.Now()
	pulses, err := e.ledger.TakePulses(ctx, awake)
	if err != nil {
		return // The sweep reports a dead ledger.
	}
	for _, s := range shops {
		if pulse, found := pulses[s.Row().Number]; found {
			e.ledgerClock.Store(&reading{pulse.Now, time.Now()})
			s.vigil.SawLedger(asked.Add(pulse.Awake.Sub(pulse.Now)), pulse.Free, pulse.Revision)
			s.reviewVigil()
		}
	}
}

// A reading is what another clock said, and when that was heard here.
type reading struct{ said, heard time.Time }

// at returns a time that the other clock had reached at one of this clock's.
func (r *reading) at(here time.Time) time.Time { return r.said.Add(here.Sub(r.heard)) }

// reviewVigil gives grace if an outage has ended.
func (s *Shop) reviewVigil() {
	if st := s.tracker.State(); st.Stopped() != nil || s.vigil.Review(s.engine.awaitsLedger(st)) == nil {
		return
	}
	inBackground(&s.givingGrace, func() {
		s.engine.pulseLedger([]*Shop{s}) // Other servers may have been selling all along.
		ended := s.vigil.Review(s.engine.awaitsLedger(s.tracker.State()))
		if ended == nil {
			return
		}
		given, err := s.giveGrace(ended.Long)
		if s.tracker.Report(err); given {
			s.vigil.Resume(ended)
		}
	})
}

// giveGrace reports whether the holds that it read are those that count.
func (s *Shop) giveGrace(long bool) (given bool, err error) {
	ctx, cancel := context.WithTimeout(s.engine.ctx, supervisor.Timeout)
	defer cancel()
	began, st := s.Now(), s.tracker.State()
	if st.Sync() { // A stale row would let a stale Redis pass.
		if st, err = s.tracker.Refresh(ctx); err != nil {
			return false, err
		}
	}
	give := func(holds []*shop.Order) error {
		requests := make([]plan.Request, len(holds))
		for i, hold := range holds {
			requests[i].Command = &plan.GiveGrace{OrderTarget: plan.OrderTarget{ID: hold.ID, Read: &post.OrderRead{Order: hold}}, Long: long}
		}
		for _, slot := range s.queue.enterAll(requests) { // A hold that has changed since it was read has had its chance.
			if answer, err := slot.wait(); err != nil {
				return err
			} else if answer.Ask == post.ForRoom {
				return outage.ErrOutboxFull
			}
		}
		return nil
	}
	if by := began + shop.MaxGraceSeconds*1000; st.Mode == mode.InLedger {
		err = s.engine.ledger.HoldsEndingBy(ctx, st.Number, by, give)
	} else {
		err = s.engine.redis.Look(st.Space, 0).HoldsEndingBy(ctx, by, give)
	}
	if err != nil {
		return false, err
	}
	answer, err := s.queue.enter(tick).wait() // It shows whether what was read stands.
	if err != nil {
		return false, err
	}
	isAnyLeft := answer.step.nextExpiry != 0 && answer.step.nextExpiry <= began
	return !isAnyLeft && s.tracker.State().SameHands(st), nil
}
