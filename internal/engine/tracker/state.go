package tracker

import (
	"errors"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/ledger"
	"till/lua/store"
	"till/shop"
)

// A State is the newest row that this server has seen of a shop, and what follows from it. It
// never changes: the Tracker replaces it.
type State struct {
	ledger.ShopRow
	Mode  mode.Mode
	Space store.Keyspace
	// Cause is the error that led to the mode, if one did.
	Cause error
	// MissedEpoch is this server's own evidence of lost commits. The row's LostEpoch records it.
	MissedEpoch int64
	// Learned is when this revision first arrived, and ChangedHands when the epoch or decider did.
	Learned, ChangedHands time.Time

	changed chan struct{}
}

// Changed is closed when there is another revision or mode.
func (st *State) Changed() <-chan struct{} { return st.changed }

// Sync reports whether answers wait for the ledger.
func (st *State) Sync() bool { return st.Settings.Durability == shop.Sync }

// Stopped returns the reason why the shop needs an operator, or nil.
func (st *State) Stopped() error {
	switch st.Mode {
	case mode.Halted:
		return outage.ErrHalted
	case mode.Foreign:
		return outage.ErrForeign
	case mode.NewFormat:
		return outage.Error(st.Cause.Error())
	case mode.Gone:
		return outage.ErrGone
	case mode.InRedis, mode.CutOff, mode.Sealed, mode.Broken, mode.InLedger, mode.Closed:
	}
	return nil
}

// SameHands reports whether the same store decides in both states, in the same epoch.
func (st *State) SameHands(other *State) bool {
	return st.Head.Epoch == other.Head.Epoch && st.DecidedBy == other.DecidedBy
}

// readRow says what the state's row shows, given the state before it.
func (st *State) readRow(before *State) (mode.Observation, error) {
	if err := st.CheckFormat(); err != nil {
		return mode.RowNew, err
	}
	switch {
	case st.MissedEpoch > st.LostEpoch:
		return mode.RowBehind, nil
	case st.Halted:
		return mode.RowHalted, nil
	case st.SameHands(before) && before.Mode != mode.Halted:
		return mode.RowUnchanged, nil
	case st.DecidedBy == shop.ByRedis:
		return mode.RowOpenedAnew, nil
	default:
		return mode.RowFencedAnew, nil
	}
}

// Diagnose says what the result of a call to Redis shows. It is ProbeFailed if there was no answer.
func Diagnose(err error) mode.Observation {
	_, newer := errors.AsType[shop.NewerError](err)
	switch {
	case err == nil:
		return mode.RedisGood
	case newer:
		return mode.RedisNew
	case errors.Is(err, store.ErrForeign):
		return mode.RedisForeign
	case errors.Is(err, store.ErrSealed):
		return mode.RedisSealed
	case errors.Is(err, store.ErrBroken):
		return mode.RedisBroken
	default:
		return mode.ProbeFailed
	}
}
