package engine

import (
	"context"
	"errors"
	"time"

	"till/internal/engine/tracker"
	"till/shop"
	"till/shop/plan"
)

// refillPatience is how far behind the ledger may be for a refill to go on.
const refillPatience = time.Second

var errRefillPaused = errors.New("the ledger is behind")

// After a restore, a later epoch may close the same day again.
type dayInEpoch struct {
	day   shop.Day
	epoch int64
}

// startRefill sees to the locations' stocks once after each day's close. Any server may, and several at once.
func (s *Shop) startRefill(st *tracker.State) {
	if day := (dayInEpoch{st.Head.Day, st.Head.Epoch}); s.refilled.Load() != day && s.engine.ledgerUp.Load() {
		inBackground(&s.refilling, func() {
			if s.refill(st.Number) == nil { // Otherwise the next sweep goes on.
				s.refilled.Store(day)
			}
		})
	}
}

// refill takes one step at a time, each once the last is in the ledger, so that it never fills the outbox.
func (s *Shop) refill(number int32) error {
	for seen := (shop.Refill{}); !seen.Done; {
		if s.decider.lagAge() > refillPatience {
			return errRefillPaused
		}
		var err error
		if seen, err = s.refillSome(number, seen); err != nil {
			return err
		}
	}
	return nil
}

// refillSome goes on from where the ledger says, or from what has been seen to need nothing beyond that.
func (s *Shop) refillSome(number int32, seen shop.Refill) (shop.Refill, error) {
	ctx, cancel := context.WithTimeout(s.engine.ctx, RequestTimeout)
	defer cancel()
	stored, err := s.engine.ledger.Refill(ctx, number)
	if err != nil || stored == nil || stored.Done {
		return shop.Refill{Done: true}, err
	}
	if seen.Day != stored.Day || seen.After < stored.After {
		seen = *stored
	}
	low, last, err := s.engine.ledger.LowStocks(ctx, number, seen.After, plan.RefillsPerStep)
	if err != nil || low == nil && last != "" {
		return shop.Refill{Day: seen.Day, After: last}, err
	}
	result, err := s.Do(ctx, plan.Request{Command: &plan.RefillStocks{From: *stored, Low: low, IsLast: last == ""}})
	if err != nil {
		return seen, err
	}
	if err = s.catchUp(ctx); result.Event == nil && last != "" {
		// Either another server has taken the step, or an edit has made it needless. Only in the second case is this ahead.
		if now, _ := s.engine.ledger.Refill(ctx, number); now != nil && *now == *stored && err == nil {
			seen.After = last
		}
	}
	return seen, err
}
