package engine

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"till/internal/engine/mode"
	"till/internal/engine/supervisor"
	"till/lua"
	"till/shop"
)

// pulseInterval is well within a vigil's patience. The sweep cannot serve, since one store that
// hangs holds up its look at the other.
const pulseInterval = 150 * time.Millisecond

// keepTakingPulses asks both stores whether the shops that have holds at stake could confirm them.
func (e *Engine) keepTakingPulses() {
	var askingRedis, askingLedger atomic.Bool
	for sleep(e.ctx, pulseInterval) == nil {
		shops := slices.DeleteFunc(e.all(), func(s *Shop) bool {
			return !s.vigil.AtStake() && s.tracker.State().Mode != mode.InLedger
		})
		if len(shops) > 0 {
			inBackground(&askingRedis, func() { e.pulseRedis(shops) })
			inBackground(&askingLedger, func() { e.pulseLedger(shops) })
		}
		for _, s := range shops {
			if s.tracker.State().Mode == mode.InLedger {
				s.vigil.SawRedis()
			}
		}
	}
}

func (e *Engine) pulseRedis(shops []*Shop) {
	shops = slices.DeleteFunc(slices.Clone(shops), func(s *Shop) bool { return !s.tracker.State().Mode.WatchesRedis() })
	spaces := make([]lua.Keyspace, len(shops))
	for i, s := range shops {
		spaces[i] = s.tracker.State().Space
	}
	for i, probe := range e.probe(spaces...) {
		s := shops[i]
		switch st := s.tracker.State(); {
		case probe.Err != nil && st.Sync():
			s.tick() // Hands the shop to the ledger, as a buyer's request would.
		case probe.Err == nil && !probe.Head.IsFull(st.Head.Seq, e.config.OutboxCap):
			s.vigil.SawHolds(probe.Head.NextExpiry)
			s.vigil.SawRedis()
			if s.reviewVigil(); probe.Head.HoldsDue(s.vigil.Proven()) {
				s.tick()
			}
		}
	}
}

func (e *Engine) pulseLedger(shops []*Shop) {
	ctx, cancel := context.WithTimeout(e.ctx, sweepTimeout)
	defer cancel()
	silences := make(map[int32]time.Duration, len(shops))
	for _, s := range shops {
		silences[s.Row().Number] = s.vigil.Silence()
	}
	pulses, err := e.ledger.TakePulses(ctx, silences)
	if err != nil {
		return // The sweep reports a dead ledger.
	}
	for _, s := range shops {
		if pulse, found := pulses[s.Row().Number]; found {
			s.vigil.SawLedger(pulse.Silence, pulse.Free, pulse.Revision)
			s.reviewVigil()
		}
	}
}

// reviewVigil gives grace if an outage has ended.
func (s *Shop) reviewVigil() {
	if st := s.tracker.State(); st.Stopped() != nil || s.vigil.Review(s.engine.awaitsLedger(st)) == nil {
		return
	}
	inBackground(&s.givingGrace, func() {
		s.engine.pulseLedger([]*Shop{s}) // Other servers may have been selling all along.
		outage := s.vigil.Review(s.engine.awaitsLedger(s.tracker.State()))
		if outage == nil {
			return
		}
		err := s.giveGrace(outage.Long)
		if s.tracker.Report(err); err == nil {
			s.vigil.Resume()
		}
	})
}

func (s *Shop) giveGrace(long bool) error {
	ctx, cancel := context.WithTimeout(s.engine.ctx, supervisor.Timeout)
	defer cancel()
	ids, err := s.holdsAtStake(ctx)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, s.engine.config.MaxBatch) {
		requests := make([]shop.Request, len(some))
		for i, id := range some {
			requests[i].Command = &shop.GiveGrace{OrderTarget: shop.OrderTarget{ID: id}, Long: long}
		}
		for _, ticket := range s.queue.enterAll(requests) {
			answer, err := ticket.wait()
			if err == nil {
				_, err = resultOf(answer.Outcome)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Shop) holdsAtStake(ctx context.Context) ([]uuid.UUID, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	st, by := s.tracker.State(), s.Now()+shop.MaxGraceSeconds*1000
	if st.Mode == mode.InLedger {
		return s.engine.ledger.HoldsEndingBy(ctx, st.Number, by)
	}
	return s.engine.redis.HoldsEndingBy(ctx, st.Space, by)
}
