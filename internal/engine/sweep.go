package engine

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/tracker"
	"till/ledger"
	"till/lua/store"
	"till/shop"
)

const (
	// Sweeps come often enough for a hold to expire within a second, and are jittered so that
	// servers spread theirs out.
	sweepInterval, sweepJitter = 400 * time.Millisecond, 200 * time.Millisecond
	sweepTimeout               = time.Second
	sweepPage                  = 2000
)

func (e *Engine) keepSweeping() {
	for sleep(e.ctx, sweepInterval+rand.N(sweepJitter)) == nil {
		e.sweep()
	}
}

// sweep looks at every shop, with a query or two, and one round trip to Redis for each page of them,
// and starts whatever is due. It is all that an idle shop costs.
func (e *Engine) sweep() {
	e.setUp(&e.ledgerUp, "Postgres", e.readRows())
	ctx, cancel := context.WithTimeout(e.ctx, sweepTimeout)
	defer cancel()
	e.setUp(&e.redisUp, "Redis", e.redis.Ping(ctx))
	for shops := range slices.Chunk(e.all(), sweepPage) {
		e.tend(shops)
	}
}

func (e *Engine) setUp(up *atomic.Bool, store string, err error) {
	switch {
	case e.ctx.Err() != nil || up.Swap(err == nil) == (err == nil):
	case err == nil:
		e.log.Info(store + " is back")
	default:
		e.log.Warn(store+" does not answer", "error", err)
	}
}

// readRows brings every shop's row up to date. An idle shop costs only its revision.
func (e *Engine) readRows() error {
	ctx, cancel := context.WithTimeout(e.ctx, sweepTimeout)
	defer cancel()
	asked := time.Now()
	survey, err := e.ledger.Survey(ctx)
	if err != nil {
		return err
	}
	e.redis.SetLedger(survey.Identity)
	revisions := survey.Revisions
	for _, s := range e.all() {
		st := s.tracker.State()
		switch revision, listed := revisions[st.Ref]; {
		case !listed && st.Learned.Before(asked), st.Mode == mode.Gone:
			e.forget(s)
		case revision == st.Revision && !st.Leased: // A lease runs out without a revision.
			s.tracker.SawRow(st.ShopRow, asked)
			delete(revisions, st.Ref)
		}
	}
	var changed []string
	for ref := range revisions {
		changed = append(changed, ref.ID)
	}
	for ids := range slices.Chunk(changed, sweepPage) {
		rows, err := e.ledger.ShopsByID(ctx, ids)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if _, err := e.adopt(row, asked); err != nil {
				e.log.Debug("cannot run a shop", "error", err) // Its requests say so too.
			}
		}
	}
	e.startChores(survey)
	return nil
}

// startChores takes up the work in the ledger that no request is seeing to.
func (e *Engine) startChores(survey ledger.Survey) {
	if survey.PurgeDue {
		inBackground(&e.purging, e.purge)
	}
	if survey.AOFRewriteDue {
		inBackground(&e.rewritingAOF, e.rewriteAOF)
	}
	if len(survey.FoldDue) > 0 {
		inBackground(&e.folding, func() { e.fold(survey.FoldDue) })
	}
	for _, number := range survey.Erasing {
		if s := e.running(number); s != nil {
			inBackground(&s.erasing, func() { s.tracker.Report(s.finishErasures(e.ctx)) })
		}
	}
}

func (e *Engine) fold(numbers []int32) {
	for _, number := range numbers {
		if s := e.running(number); s != nil {
			ctx, cancel := context.WithTimeout(e.ctx, RequestTimeout)
			s.tracker.Report(e.ledger.Fold(ctx, s.tracker.State().Ref))
			cancel()
		}
	}
}

func (e *Engine) tend(shops []*Shop) {
	var withoutRedis []*Shop
	states, spaces := make([]*tracker.State, len(shops)), make([]store.Keyspace, len(shops))
	for i, s := range shops {
		states[i] = s.tracker.State()
		spaces[i] = states[i].Space
	}
	for i, probe := range e.probe(spaces...) {
		s, st, unanswered := shops[i], states[i], tracker.Diagnose(probe.Err) == mode.ProbeFailed
		switch {
		case !st.Mode.WatchesRedis():
			if !st.Leased && !unanswered && e.ledgerUp.Load() {
				s.tracker.Saw(st, mode.LeaseOver, nil)
			}
		case s.look(st, probe) == nil:
			s.tend(st, probe.Head)
		}
		if st.Mode == mode.InRedis || st.Mode == mode.InLedger {
			s.startRefill(st)
		}
		if st.Mode == mode.InLedger || st.Mode.WatchesRedis() && st.Sync() && unanswered {
			withoutRedis = append(withoutRedis, s)
		}
	}
	e.tendWithoutRedis(withoutRedis)
}

func (e *Engine) probe(spaces ...store.Keyspace) []store.Probe {
	ctx, cancel := context.WithTimeout(e.ctx, sweepTimeout)
	defer cancel()
	return e.redis.Probe(ctx, spaces...)
}

// tendWithoutRedis finds the due work of sync shops in the ledger.
func (e *Engine) tendWithoutRedis(shops []*Shop) {
	if len(shops) == 0 {
		return
	}
	byNumber := make(map[int32]*Shop, len(shops))
	for _, s := range shops {
		st := s.tracker.State()
		if s.upkeepDue(st, st.Head) {
			s.tick()
		}
		byNumber[st.Number] = s
	}
	ctx, cancel := context.WithTimeout(e.ctx, sweepTimeout)
	defer cancel()
	// The next sweep reports a dead ledger.
	all, _ := e.ledger.Upkeep(ctx, slices.Collect(maps.Keys(byNumber)), shop.InstantOf(e.config.Now()))
	for _, upkeep := range all {
		s := byNumber[upkeep.Shop]
		if s.tracker.State().Mode == mode.InLedger { // Otherwise Redis may have holds that the ledger lacks.
			s.vigil.SawHolds(upkeep.NextExpiry, 0)
		}
		if upkeep.Due {
			s.tick()
		}
	}
}
