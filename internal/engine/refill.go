package engine

import (
	"context"
	"errors"
	"time"

	"till/internal/engine/tracker"
	"till/ledger"
	"till/shop"
	"till/shop/plan"
)

const (
	// refillPatience is how far behind the ledger may be for a refill to go on.
	refillPatience = time.Second
	// refillSteps is how many steps it takes before it waits for the ledger, so that it never fills the outbox.
	refillSteps = maxBacklog / 2 / plan.RefillsPerStep
)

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
			if s.refill(st) == nil { // Otherwise the next sweep goes on.
				s.refilled.Store(day)
			}
		})
	}
}

func (s *Shop) refill(st *tracker.State) (err error) {
	for seen := (shop.Refill{}); !seen.Done && err == nil; {
		if s.tracker.State().Head.Epoch != st.Head.Epoch {
			return ledger.ErrOvertaken
		}
		seen, err = s.refillSome(st, seen)
	}
	return err
}

// refillSome goes on from where the ledger says, or from what has been seen to need nothing beyond that.
func (s *Shop) refillSome(st *tracker.State, seen shop.Refill) (shop.Refill, error) {
	ctx, cancel := context.WithTimeout(s.engine.ctx, RequestTimeout)
	defer cancel()
	stored, err := s.engine.ledger.Refill(ctx, st.Number)
	if err != nil || stored == nil || stored.Done {
		return shop.Refill{Done: true}, err
	}
	if seen.Day != stored.Day || seen.After < stored.After {
		seen = *stored
	}
	for range refillSteps {
		if s.decider.lagAge() > refillPatience {
			return seen, errRefillPaused
		}
		low, last, err := s.engine.ledger.LowStocks(ctx, st.Number, seen.After, plan.RefillsPerStep)
		if err != nil {
			return seen, err
		} else if low == nil && last != "" {
			seen.After = last
			continue
		}
		result, err := s.Do(ctx, plan.Request{Command: &plan.RefillStocks{From: *stored, Epoch: st.Head.Epoch, Low: low, IsLast: last == ""}})
		if err != nil {
			return seen, err
		} else if result.Event == nil || last == "" { // The ledger is about to tell what has become of it, or of these.
			break
		}
		stored, seen.After = result.Event.Refill, last
	}
	return seen, s.catchUp(ctx)
}
