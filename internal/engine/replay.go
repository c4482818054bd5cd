package engine

import (
	"context"
	"errors"
	"fmt"

	"till/internal/engine/outage"
	"till/shop"
)

var errKeyUnrecorded = errors.New("a key is marked as used and the ledger has no record of it; run till audit")

// replay answers requests whose keys have been used, in entries that are committed.
func (s *Shop) replay(ctx context.Context, requests ...shop.Request) []Answer {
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

func replayOf(request shop.Request, event *shop.Event) (Result, error) {
	switch {
	case event == nil:
		return Result{}, errKeyUnrecorded
	case event.Key != request.Key:
		return Result{}, &shop.Refusal{Code: shop.KeyReused}
	}
	// If the order has this request's id, it was this server that repeated the call.
	replayed := true
	switch command := request.Command.(type) {
	case *shop.PlaceOrder:
		replayed = command.ID != event.Order.ID
	case *shop.ExchangeOrder:
		replayed = command.Buyer.ID != event.Order.ID
	}
	return Result{Outcome: shop.Outcome{Event: event}, Replayed: replayed}, nil
}
