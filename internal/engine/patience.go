package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/tracker"
	"till/lua/store"
)

// A sync shop gives up on Redis sooner, because it has another store to turn to.
const (
	syncTimeout, asyncTimeout = 700 * time.Millisecond, 1500 * time.Millisecond
	// These are for how long calls may fail.
	syncPatience, asyncPatience = 40 * time.Millisecond, 200 * time.Millisecond
	// secondChance is for the call after one that has timed out, since it may be this server that stood still.
	secondChance = 150 * time.Millisecond
)

func (e *Engine) redisTimeout(st *tracker.State) time.Duration {
	if st.Sync() {
		return cmp.Or(e.config.RedisTimeout, syncTimeout)
	}
	return cmp.Or(e.config.RedisTimeout, asyncTimeout)
}

// A trouble is a run of calls that Redis has not answered.
type trouble struct {
	since    time.Time
	timedOut bool // The first did, and there has been no other.
}

func (t trouble) timeout(usual time.Duration) time.Duration {
	if t.timedOut {
		return min(usual, secondChance)
	}
	return usual
}

func patienceWith(cause error, st *tracker.State) time.Duration {
	switch moving := errors.Is(cause, store.ErrMoving); {
	case moving && !st.Sync():
		return changeoverPatience
	case moving, errors.Is(cause, store.ErrClock), !st.Sync():
		return asyncPatience
	default:
		return syncPatience
	}
}

// afterRedisFailed returns nil when the batch is worth offering again.
func (d *decider) afterRedisFailed(ctx context.Context, st *tracker.State, sent time.Time, cause error) error {
	if seen := tracker.Diagnose(cause); seen != mode.ProbeFailed {
		d.trouble = trouble{}
		d.tracker.Saw(st, seen, cause)
		return nil
	}
	if !errors.Is(cause, store.ErrMoving) {
		d.unanswered.Add(1)
	}
	isFirst := d.trouble.since.IsZero()
	d.trouble = trouble{cmp.Or(d.trouble.since, sent), isFirst && errors.Is(cause, context.DeadlineExceeded)}
	switch {
	case ctx.Err() != nil:
		return outage.ErrTimeout
	case isFirst:
		return nil
	case time.Since(d.trouble.since) < patienceWith(cause, st):
		time.Sleep(retryPause)
		return nil
	case errors.Is(cause, store.ErrClock):
		return outage.ErrClock
	}
	d.tracker.Saw(st, mode.CallsFail, cause)
	if !st.Sync() {
		return fmt.Errorf("%w: %w", outage.ErrRedisDown, cause)
	}
	d.trouble = trouble{}
	return nil
}
