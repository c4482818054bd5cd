package engine

import (
	"context"
	"errors"
	"time"

	"till/internal/recovery"
	"till/ledger"
	"till/lua"
	"till/shop"
)

const (
	drainGrace     = time.Second
	rebuildTimeout = time.Hour
)

// A flap remembers how often Redis has failed a sync shop just after taking it back.
type flap struct {
	changedAt time.Time
	strikes   int
}

// pause returns how long the ledger should keep the shop: nothing at first, then ever longer.
func (f *flap) pause(redisAnswers bool) time.Duration {
	const calmAfter, first, longest = 5 * time.Second, 500 * time.Millisecond, 30 * time.Second
	if f.strikes++; time.Since(f.changedAt) > calmAfter {
		f.strikes = 0
	}
	if f.strikes == 0 && redisAnswers {
		return 0
	}
	return min(first<<min(f.strikes, 8), longest)
}

// repair starts a recovery from the given state, unless this server is running one. The cause is
// what Redis did wrong, or nil if the shop is fenced already.
func (s *Shop) repair(from *state, cause error) {
	row := from.Shop
	inBackground(&s.repairing, func() {
		ctx, cancel := context.WithTimeout(s.engine.ctx, rebuildTimeout)
		defer cancel()
		var plan recovery.Recovery
		if cause != nil && row.Settings.Durability == shop.Sync {
			plan.SkipRedis = !errors.Is(cause, lua.ErrBroken)
			s.mu.Lock()
			next := s.flap
			s.mu.Unlock()
			plan.Pause = next.pause(!plan.SkipRedis)
			defer s.countStrike(row.Head.Epoch, next.strikes)
		}
		plan.Progress = func(step recovery.Step, _ int) {
			if step == recovery.Fence && cause != nil {
				s.log.Warn("fencing the shop's epoch", "epoch", row.Head.Epoch, "cause", cause)
			}
		}
		err := s.rebuild(ctx, plan, row)
		if s.report(err); err != nil {
			_ = sleep(ctx, maxRelayPause) // Every waiting request asks again at once.
		}
	})
}

// countStrike keeps a strike only if the epoch has ended, since a repair may have to be tried again.
func (s *Shop) countStrike(epoch int64, strikes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.now.Head.Epoch > epoch {
		s.flap.strikes = strikes
	}
}

// A Rebuild is a recovery that an operator asks for.
type Rebuild struct {
	Change           func(*shop.Settings)
	AcceptRedisLoss  bool
	AcceptLedgerLoss bool
	Progress         func(step recovery.Step, loaded int)
}

// Rebuild loads the shop into Redis anew. If Redis is down, a sync shop is left with the ledger.
func (s *Shop) Rebuild(ctx context.Context, r Rebuild) error {
	ctx, cancel := context.WithTimeout(ctx, rebuildTimeout)
	defer cancel()
	if err := s.recordHalt(ctx); err != nil {
		return err
	}
	err := s.rebuild(ctx, recovery.Recovery{
		Planned: true, Change: r.Change, Progress: r.Progress,
		AcceptRedisLoss: r.AcceptRedisLoss, AcceptLedgerLoss: r.AcceptLedgerLoss,
	}, s.Row())
	switch st := s.state(); {
	case errors.Is(err, recovery.ErrHalted):
		return errHalted
	case errors.Is(err, recovery.ErrRedisDown) && st.DecidedBy == shop.ByRedis && st.Settings.Durability == shop.Async:
		return errors.Join(errNoRedis, err)
	default:
		return err
	}
}

// rebuild runs a recovery with this server's stores, and counts it if it got as far as loading.
func (s *Shop) rebuild(ctx context.Context, r recovery.Recovery, from ledger.Shop) error {
	loading, progress := false, r.Progress
	r.Redis, r.Ledger, r.Grace, r.Saw = s.engine.redis, s.engine.ledger, drainGrace, s.observe
	r.Progress = func(step recovery.Step, loaded int) {
		if loading = loading || step == recovery.Load; progress != nil {
			progress(step, loaded)
		}
	}
	err := r.Run(ctx, from)
	if loading && from.Head.Epoch > 0 {
		s.engine.config.OnRebuild(err)
	}
	return err
}

// recordHalt stores this server's evidence of lost commits, so that the other servers halt too.
func (s *Shop) recordHalt(ctx context.Context) error {
	st := s.state()
	if st.lostEpoch <= st.LostEpoch {
		return nil
	}
	asked := time.Now()
	row, err := s.engine.ledger.Halt(ctx, s.id, st.lostEpoch)
	s.observe(row, asked)
	return err
}
