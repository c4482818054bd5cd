package engine

import (
	"context"
	"errors"
	"fmt"

	"till/internal/engine/outage"
	"till/shop"
	"till/shop/event"
	"till/shop/plan"
)

var errKeyUnrecorded = errors.New("a key is marked as used and the ledger has no record of it; run till audit")

// replay answers requests whose keys have been used, in entries that are committed.
func (s *Shop) replay(ctx context.Context, requests ...plan.Request) []Answer {
	digests := make([]shop.Digest, len(requests))
	for i, request := range requests {
		digests[i] = request.Key.Digest
	}
	events, err := s.engine.ledger.EventsByKey(ctx, s.tracker.State().Number, digests...)
	answers := make([]Answer, len(requests))
	for i, request := range requests {
		if err != nil {
			answers[i].Err = fmt.Errorf("%w: %w", outage.ErrLedgerDown, err)
		} else {
			answers[i].Result, answers[i].Err = replayOf(request, events[i])
		}
	}
	return answers
}

func replayOf(request plan.Request, first *event.Event) (Result, error) {
	switch {
	case first == nil:
		return Result{}, errKeyUnrecorded
	case first.Key != request.Key:
		return Result{}, &shop.Refusal{Code: shop.KeyReused}
	}
	// If the order has this request's id, it was this server that repeated the call.
	replayed := true
	switch command := request.Command.(type) {
	case *plan.PlaceOrder:
		replayed = command.ID != first.Order.ID
	case *plan.ExchangeOrder:
		replayed = command.New.ID != first.Order.ID
	}
	return Result{Outcome: plan.Outcome{Event: first}, Replayed: replayed}, nil
}
