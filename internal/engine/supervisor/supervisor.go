// Package supervisor carries out the actions of package mode, and an operator's rebuilds. Nothing
// else starts a recovery.
package supervisor

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"till/internal/backend"
	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/tracker"
	"till/internal/recovery"
	"till/lua/store"
	"till/shop"
)

const (
	drainGrace = time.Second
	// sealerPatience is how long the server that sealed an epoch has to fence it.
	sealerPatience = 500 * time.Millisecond
	// failurePause spaces attempts out, since every waiting request asks again at once.
	failurePause = 200 * time.Millisecond
	// Timeout bounds a recovery.
	Timeout = time.Hour
	// MaxReloads is how many shops that are selling from the ledger a server takes back to Redis at once.
	MaxReloads = 6
)

// A Supervisor looks after one shop. Its exported fields must be set before it is used.
type Supervisor struct {
	Ctx     context.Context // Ends its background work.
	Redis   backend.Redis
	Ledger  backend.Ledger
	Tracker *tracker.Tracker
	Reloads *semaphore.Weighted // All shops share it.
	// OnRebuild is told how each load has ended.
	OnRebuild func(error)

	acting, halting atomic.Bool
	planned         atomic.Int32 // Rebuilds under way.
	recovering      atomic.Int32
	strikes         strikes // Belongs to whoever has set acting.
}

// Recovering reports whether a recovery is running here, which will tell the tracker of its news.
func (s *Supervisor) Recovering() bool { return s.recovering.Load() > 0 }

// Act starts an action in the background, unless other work of this server makes it needless.
func (s *Supervisor) Act(action mode.Action, from *tracker.State) {
	running := &s.acting
	if action == mode.RecordHalt {
		running = &s.halting
	} else if s.planned.Load() > 0 {
		return
	}
	if !running.CompareAndSwap(false, true) {
		return
	}
	go func() {
		defer running.Store(false)
		ctx, cancel := context.WithTimeout(s.Ctx, Timeout)
		defer cancel()
		err := s.carryOut(ctx, action, from)
		if s.Tracker.State().Mode != mode.Foreign { // That has been logged, in better words.
			s.Tracker.Report(err)
		}
		if err != nil {
			time.Sleep(failurePause)
		}
	}()
}

func (s *Supervisor) carryOut(ctx context.Context, action mode.Action, from *tracker.State) error {
	switch action {
	case mode.Recover:
		return s.replaceFailed(ctx, from, recovery.Recovery{})
	case mode.FenceBlind:
		return s.replaceFailed(ctx, from, recovery.Recovery{SkipRedis: true})
	case mode.RecoverIfLeft:
		if !s.leftSealed(from) {
			return nil
		}
		return s.run(ctx, from, recovery.Recovery{})
	case mode.Reload:
		return s.reload(ctx, from)
	case mode.RecordHalt:
		return s.recordHalt(ctx)
	case mode.Nothing:
	}
	return nil
}

// reload makes a shop that is selling wait its turn. If many returned at once, they would keep each other from Postgres.
func (s *Supervisor) reload(ctx context.Context, from *tracker.State) error {
	if from.Mode == mode.InLedger {
		if err := s.Reloads.Acquire(ctx, 1); err != nil {
			return err
		}
		defer s.Reloads.Release(1)
	}
	return s.run(ctx, from, recovery.Recovery{})
}

// leftSealed waits for another server to move a sealed shop on, and reports whether none has.
func (s *Supervisor) leftSealed(from *tracker.State) bool {
	patience := time.After(sealerPatience)
	for st := from; st.Mode == mode.Sealed && st.Head.Epoch == from.Head.Epoch; st = s.Tracker.State() {
		select {
		case <-st.Changed():
		case <-patience:
			return s.planned.Load() == 0
		}
	}
	return false
}

// replaceFailed recovers from a failure of Redis. One that keeps failing loses a sync shop to the
// ledger for ever longer.
func (s *Supervisor) replaceFailed(ctx context.Context, from *tracker.State, plan recovery.Recovery) error {
	strikes := s.strikes.afterFailure(from.ChangedHands)
	if from.Sync() {
		plan.Pause = strikes.pause(!plan.SkipRedis)
	}
	plan.Progress = func(step recovery.Step, _ int) {
		if step == recovery.Fence {
			s.Tracker.Log.Warn("fencing the shop's epoch", "epoch", from.Head.Epoch, "cause", from.Cause)
		}
	}
	plan.Fenced = func() { s.strikes = strikes }
	return s.run(ctx, from, plan)
}

// A Rebuild is a recovery that an operator asks for.
type Rebuild struct {
	Change func(*shop.Settings)
	recovery.Accept
	LeavesTrail bool
	Progress    func(step recovery.Step, loaded int)
}

// Rebuild loads the shop into Redis anew. If Redis is down, a sync shop is left with the ledger.
func (s *Supervisor) Rebuild(ctx context.Context, r Rebuild) error {
	s.planned.Add(1)
	defer s.planned.Add(-1)
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	if err := s.recordHalt(ctx); err != nil {
		return err
	}
	err := s.run(ctx, s.Tracker.State(), recovery.Recovery{Planned: true, Change: r.Change, Accept: r.Accept, LeavesTrail: r.LeavesTrail, Progress: r.Progress})
	switch st := s.Tracker.State(); {
	case errors.Is(err, recovery.ErrHalted):
		return outage.ErrHalted
	case errors.Is(err, store.ErrForeign):
		return outage.ErrForeign
	case errors.Is(err, recovery.ErrRedisDown) && st.DecidedBy == shop.ByRedis && !st.Sync():
		return errors.Join(outage.ErrNoRedis, err)
	case err != nil && st.Mode == mode.NewFormat:
		return st.Stopped()
	default:
		return err
	}
}

// run runs a recovery with this server's stores, and counts it if it got as far as loading.
func (s *Supervisor) run(ctx context.Context, from *tracker.State, r recovery.Recovery) error {
	s.recovering.Add(1)
	defer s.recovering.Add(-1)
	loading, progress := false, r.Progress
	r.Redis, r.Ledger, r.Grace, r.Saw = s.Redis, s.Ledger, drainGrace, s.Tracker.SawRow
	r.Progress = func(step recovery.Step, loaded int) {
		loading = loading || step == recovery.Load
		if progress != nil {
			progress(step, loaded)
		}
	}
	err := r.Run(ctx, from.ShopRow)
	if loading && from.Head.Epoch > 0 {
		s.OnRebuild(err)
	}
	if seen := tracker.Diagnose(err); seen == mode.RedisForeign || seen == mode.RedisNew {
		s.Tracker.Saw(s.Tracker.State(), seen, err)
	}
	return err
}

// recordHalt stores this server's evidence of lost commits, so that the other servers halt too.
func (s *Supervisor) recordHalt(ctx context.Context) error {
	const timeout = 5 * time.Second
	st := s.Tracker.State()
	if st.MissedEpoch <= st.LostEpoch {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	asked := time.Now()
	row, err := s.Ledger.Halt(ctx, st.Ref, st.MissedEpoch)
	s.Tracker.SawRow(row, asked)
	return err
}
