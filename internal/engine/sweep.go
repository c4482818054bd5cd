package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"till/lua"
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
	err := e.readRows()
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		e.ledger.Reconnect()
	}
	e.setUp(&e.ledgerUp, "Postgres", err)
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
	revisions, err := e.ledger.Revisions(ctx)
	if err != nil {
		return err
	}
	for _, s := range e.all() {
		st := s.state()
		switch revision, listed := revisions[s.id]; {
		case !listed && st.learned.Before(asked):
			s.log.Error("the shop is no longer in the ledger")
			e.mu.Lock()
			delete(e.shops, s.id)
			e.mu.Unlock()
			s.relay.abandon()
		case revision == st.Revision && !st.Leased: // A lease runs out without a revision.
			s.observe(st.Shop, asked)
			delete(revisions, s.id)
		}
	}
	for ids := range slices.Chunk(slices.Collect(maps.Keys(revisions)), sweepPage) {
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
	return nil
}

func (e *Engine) tend(shops []*Shop) {
	var (
		inRedis, inLedger []*Shop
		states            []state
		spaces            []lua.Keyspace
	)
	for _, s := range shops {
		switch st := s.state(); {
		case st.halted():
			inBackground(&s.halting, func() { s.report(s.chore(s.recordHalt)) })
		case st.DecidedBy == shop.ByRedis:
			inRedis, states, spaces = append(inRedis, s), append(states, st), append(spaces, st.space)
		default:
			if !st.Leased && e.ledgerUp.Load() {
				s.repair(&st, nil)
			}
			inLedger = append(inLedger, s)
		}
	}
	for i, probe := range e.probe(spaces) {
		if !inRedis[i].tend(&states[i], probe) {
			inLedger = append(inLedger, inRedis[i])
		}
	}
	e.tendWithoutRedis(inLedger)
}

func (e *Engine) probe(spaces []lua.Keyspace) []lua.Probe {
	ctx, cancel := context.WithTimeout(e.ctx, sweepTimeout)
	defer cancel()
	return e.redis.Probe(ctx, spaces...)
}

// tend acts on a head that was read after the state, and reports whether Redis answered.
func (s *Shop) tend(st *state, probe lua.Probe) bool {
	head, err := probe.Head, probe.Err
	if err == nil && (head.Entry < st.Head.Entry || head.Entry == st.Head.Entry && head.Token != st.Head.Token) {
		err = fmt.Errorf("%w: behind", lua.ErrBroken)
	}
	s.noteLag(st, head, err)
	if errors.Is(err, lua.ErrBroken) {
		s.repair(st, err)
		return true
	}
	if err != nil {
		return false
	}
	if head.TrimmedEntry > st.Head.Entry && s.engine.ledgerUp.Load() && s.ledgerLacks(head) {
		return true
	}
	if head.Entry > st.Head.Entry {
		s.relay.notice(head.Position)
	}
	if head.TrimmedEntry < st.Head.Entry {
		inBackground(&s.trimming, func() { s.trim(st) })
	}
	if now := s.engine.config.Now(); head.Rolling || head.HoldsDue(shop.InstantOf(now)) || s.upkeepDue(st, head.Head, now) {
		s.tick()
	}
	return true
}

// ledgerLacks halts the shop if the ledger, read again, is behind what Redis was told it has.
func (s *Shop) ledgerLacks(head lua.Head) bool {
	ctx, cancel := context.WithTimeout(s.engine.ctx, sweepTimeout)
	defer cancel()
	st, err := s.refresh(ctx)
	if err != nil || !st.Lacks(shop.Position{Epoch: head.Epoch, Entry: head.TrimmedEntry}) {
		return false
	}
	s.log.Error(string(errHalted))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now.lostEpoch = max(s.now.lostEpoch, head.Epoch)
	return true
}

// tendWithoutRedis finds the due work of sync shops in the ledger.
func (e *Engine) tendWithoutRedis(shops []*Shop) {
	now, byNumber := e.config.Now(), map[int32]*Shop{}
	var numbers []int32
	for _, s := range shops {
		if st := s.state(); st.Settings.Durability == shop.Sync {
			if s.upkeepDue(&st, st.Head, now) {
				s.tick()
			}
			numbers, byNumber[st.Number] = append(numbers, st.Number), s
		}
	}
	if len(numbers) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(e.ctx, sweepTimeout)
	defer cancel()
	due, _ := e.ledger.WithHoldsDue(ctx, numbers, shop.InstantOf(now)) // The next sweep reports a dead ledger.
	for _, number := range due {
		byNumber[number].tick()
	}
}

func (s *Shop) upkeepDue(st *state, head shop.Head, now time.Time) bool {
	return s.calendar.Day(now) > head.Day || shop.InstantOf(now) >= head.PeriodStart+st.Settings.PeriodLength()
}

// tick makes the shop do what is due.
func (s *Shop) tick() {
	inBackground(&s.ticking, func() {
		for more := true; more; {
			b, _ := s.enqueue(shop.Request{Command: shop.Tick{}})
			<-b.done
			more = b.err == nil && b.step.MoreDue
		}
	})
}

func (s *Shop) trim(st *state) {
	err := s.chore(func(ctx context.Context) error { return s.engine.redis.Trim(ctx, st.space, st.Head.Position) })
	if errors.Is(err, lua.ErrBroken) {
		s.repair(st, err)
	}
}

func (s *Shop) chore(work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(s.engine.ctx, requestTimeout)
	defer cancel()
	return work(ctx)
}
