// Package tracker keeps what one server knows of one shop. Whoever sees something of the shop
// tells its Tracker, which asks package mode what follows.
package tracker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"till/internal/backend"
	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/ledger"
	"till/lua/store"
	"till/shop"
)

// MaxUnverified is how long a sync shop trusts its row, and a cache what it read under one. A deposed
// primary can answer reads and refusals for no longer.
const MaxUnverified = 900 * time.Millisecond

// A Tracker is safe for concurrent use.
type Tracker struct {
	Log *slog.Logger

	ledger backend.Ledger
	act    func(mode.Action, *State)
	state  atomic.Pointer[State]

	mu       sync.Mutex // Held to replace the state.
	verified time.Time  // When the last read that returned the row was sent.

	lastReport atomic.Value
}

// New returns a tracker that knows only which shop it is for until it is given a row. It calls act, which
// must not wait, for each action that is due.
func New(ref shop.Ref, book backend.Ledger, log *slog.Logger, act func(mode.Action, *State)) *Tracker {
	t := &Tracker{Log: log.With("shop", ref.ID), ledger: book, act: act}
	t.state.Store(&State{ShopRow: ledger.ShopRow{Ref: ref}, Mode: mode.Closed, changed: make(chan struct{})})
	return t
}

// State is at most a second old while Postgres is up.
func (t *Tracker) State() *State { return t.state.Load() }

// Verified returns the state, and whether the ledger has shown its row within MaxUnverified.
func (t *Tracker) Verified() (*State, bool) {
	verified := t.Silence() <= MaxUnverified
	return t.State(), verified
}

// Silence returns how long ago the ledger last showed the row.
func (t *Tracker) Silence() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Since(t.verified)
}

// Current returns a state that may be acted on.
func (t *Tracker) Current(ctx context.Context) (*State, error) {
	st, verified := t.Verified()
	if st.Sync() && !verified {
		var err error
		if st, err = t.Refresh(ctx); err != nil {
			return st, err
		}
	}
	return st, st.Stopped()
}

// Refresh reads the shop's row again.
func (t *Tracker) Refresh(ctx context.Context) (*State, error) { return t.refresh(ctx, t.ledger.Shop) }

// RefreshForReader does so because a client asked, as any number of them may.
func (t *Tracker) RefreshForReader(ctx context.Context) (*State, error) {
	return t.refresh(ctx, t.ledger.ShopForReader)
}

func (t *Tracker) refresh(ctx context.Context, read func(context.Context, shop.Ref) (ledger.ShopRow, error)) (*State, error) {
	asked := time.Now()
	row, err := read(ctx, t.State().Ref)
	if errors.Is(err, ledger.ErrNotFound) {
		t.Saw(t.State(), mode.RowMissing, nil)
		return t.State(), outage.ErrGone
	}
	if err != nil {
		return t.State(), fmt.Errorf("%w: %w", outage.ErrLedgerDown, err)
	}
	t.SawRow(row, asked)
	return t.State(), nil
}

// SawRow takes note of a row that was asked for at the given time. Reads overtake each other, so
// an older row means a restored ledger only if it was asked for after the newer one had arrived.
func (t *Tracker) SawRow(row ledger.ShopRow, asked time.Time) {
	if row.Number == 0 {
		return // The call failed before it read the row.
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	before := t.State()
	if row.Revision < before.Revision && !asked.After(before.Learned) {
		return
	}
	if asked.After(t.verified) {
		t.verified = asked
	}
	next := *before
	next.ShopRow = row
	if row.Lacks(before.Head.Position) {
		next.MissedEpoch = max(before.MissedEpoch, before.Head.Epoch)
	}
	isFirst := before.Learned.IsZero()
	if row.Revision != before.Revision || isFirst {
		next.Learned = time.Now()
	}
	if !next.SameHands(before) {
		next.Space = store.NewKeyspace(row.ID, row.Head.Epoch, row.Settings.RankingDays).Of(row.Number)
		justMet := isFirst || before.Head.Epoch <= 1 && before.DecidedBy != shop.ByRedis
		if !justMet {
			next.ChangedHands = time.Now()
			t.Log.Info("the shop has changed hands", "decided_by", row.DecidedBy, "epoch", row.Head.Epoch)
		}
	}
	seen, cause := next.readRow(before)
	t.advance(next, seen, cause)
}

// SawCommitted takes note that Redis was told of a commit in an epoch, which the row lacks.
func (t *Tracker) SawCommitted(epoch int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	next := *t.State()
	next.MissedEpoch = max(next.MissedEpoch, epoch)
	seen, cause := next.readRow(t.State())
	t.advance(next, seen, cause)
}

// Saw takes note of anything but a row. It is dropped if the shop has changed hands since the
// state in which it was seen.
func (t *Tracker) Saw(in *State, seen mode.Observation, cause error) {
	if seen == mode.RedisGood && t.State().Mode == mode.InRedis {
		return // Every batch comes this way.
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if now := t.State(); now.SameHands(in) {
		t.advance(*now, seen, cause)
	}
}

// SawRedis takes note of the result of a call to Redis.
func (t *Tracker) SawRedis(in *State, err error) { t.Saw(in, Diagnose(err), err) }

// advance applies an observation to the next state, and makes that the current one.
func (t *Tracker) advance(next State, seen mode.Observation, cause error) {
	before := t.State()
	var action mode.Action
	next.Mode, action = mode.Next(before.Mode, next.Settings.Durability, seen)
	if next.Mode != before.Mode {
		next.Cause = cause
		if reason := next.Stopped(); next.Mode == mode.Gone {
			t.Log.Warn(reason.Error()) // It may well have been deleted.
		} else if reason != nil {
			t.Log.Error(reason.Error())
		}
	}
	if next.Mode != before.Mode || next.Revision != before.Revision {
		next.changed = make(chan struct{})
		defer close(before.changed)
	}
	t.state.Store(&next)
	if action != mode.Nothing {
		t.act(action, &next)
	}
}

// Report logs the failure of background work, but not the same one over and over.
func (t *Tracker) Report(err error) {
	text := fmt.Sprint(err)
	if t.lastReport.Swap(text) != text && err != nil && !errors.Is(err, context.Canceled) {
		t.Log.Warn("background work failed, and will be tried again", "error", err)
	}
}
