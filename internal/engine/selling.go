package engine

import (
	"errors"
	"fmt"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/tracker"
)

// stuckAfter is how long the ledger may hold orders up before their shop counts as not selling. It
// leaves time for a look, so that the status has changed when the first of them times out.
const stuckAfter = RequestTimeout - 2*time.Second

const noAOF = "Redis has no AOF, so this async shop's answers wait for the ledger"

const (
	errRedisFull    outage.Error = "Redis is out of memory, and this shop is async"
	errLedgerLocked outage.Error = "the ledger is locked by a long transaction in Postgres"
	errLedgerStuck  outage.Error = "the ledger is not taking this shop's orders; the server's log has the cause"
)

// awaitsLedger reports whether a shop's answers wait for their commit. An async shop's do too, unless
// Redis is known to keep what it has decided.
func (e *Engine) awaitsLedger(st *tracker.State) bool {
	vitals := e.watch.vitals.Load()
	return st.Sync() || vitals == nil || vitals.NoAOF
}

// selling reports whether a good order would be answered. The reason says why not, or else why the
// shop does not sell as its settings ask.
func (s *Shop) selling(st *tracker.State) (selling bool, reason *string) {
	if err := s.obstacle(st); err != nil {
		return false, new(err.Error())
	}
	if vitals := s.engine.watch.vitals.Load(); !st.Sync() && vitals != nil && vitals.NoAOF {
		return true, new(noAOF)
	}
	return true, nil
}

// obstacle returns why a good order would get 503 from this server, without asking either store.
func (s *Shop) obstacle(st *tracker.State) error {
	if err := st.Stopped(); err != nil {
		return err
	}
	if !st.Sync() {
		if err := s.obstacleInRedis(st); err != nil {
			return err
		}
	}
	if s.engine.awaitsLedger(st) {
		switch err := s.obstacleInLedger(st); {
		case err != nil && !st.Sync():
			return fmt.Errorf("%w; %s", err, noAOF)
		case err != nil:
			return err
		}
	}
	vitals := s.engine.watch.vitals.Load()
	switch {
	case st.Mode == mode.InRedis && vitals != nil && vitals.ClockIsOff:
		return outage.ErrClock
	case st.Mode == mode.InRedis && s.lag.outboxFull(s.decider.known(st), st.Head.Position, s.engine.config.OutboxCap):
		return outage.ErrOutboxFull
	case s.Busy():
		return outage.ErrBusy
	}
	return nil
}

// obstacleInRedis is for an async shop, which has no other store to turn to.
func (s *Shop) obstacleInRedis(st *tracker.State) error {
	switch code := (*s.engine.watch.refusals.Load())[st.Number]; {
	case code == "OOM":
		return errRedisFull
	case code != "":
		return outage.Error("Redis refuses writes (" + code + "), and this shop is async")
	case st.Mode == mode.InRedis:
		return nil
	case st.Mode == mode.CutOff, !s.engine.redisUp.Load():
		return outage.ErrRedisDown
	default:
		return outage.ErrRebuilding
	}
}

func (s *Shop) obstacleInLedger(st *tracker.State) error {
	_, behindFor := s.lag.behind(st.Head.Position)
	switch {
	case !s.engine.ledgerUp.Load():
		return outage.ErrLedgerDown
	case s.engine.watch.lockedFor(st.Number) > stuckAfter:
		return errLedgerLocked
	case behindFor > stuckAfter:
		return errLedgerStuck
	default:
		return s.decider.failedInLedger.Load().standing(st)
	}
}

// A failedStep is one that the ledger could not decide. Unlike an entry that it could not take, it
// leaves nothing in an outbox to show for it.
type failedStep struct {
	in    *tracker.State
	at    time.Time
	cause error
}

// standing returns the obstacle, if the failure is recent and nothing has been committed since.
func (f *failedStep) standing(st *tracker.State) error {
	switch {
	case f == nil || f.in.Head.Position != st.Head.Position || time.Since(f.at) > stuckAfter:
		return nil
	case errors.Is(f.cause, outage.ErrClock):
		return outage.ErrClock
	default:
		return errLedgerStuck
	}
}

// failInLedger notes why a step in the ledger has failed, and returns that.
func (d *decider) failInLedger(cause error) error {
	d.failedInLedger.Store(&failedStep{d.tracker.State(), time.Now(), cause})
	return cause
}
