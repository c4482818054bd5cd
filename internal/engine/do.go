package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"till/ledger"
	"till/shop"
)

// A Result is the answer to a request that was not refused.
type Result struct {
	shop.Outcome
	// Replayed means that Event belongs to an earlier request under the same key.
	Replayed bool
}

// Do decides a request. A refusal is returned as a *shop.Refusal.
func (s *Shop) Do(ctx context.Context, request shop.Request) (Result, error) {
	switch request.Command.(type) {
	case *shop.SaveItem, *shop.ExtendOrder:
		// The client sends no key for these, but this server's own repeat of a call needs one.
		request.Key = shop.Key{Digest: shop.Digest(uuid.New())}
		result, err := s.do(ctx, request)
		result.Replayed = false
		return result, err
	case *shop.ConfirmOrder:
		// It may have taken effect in a call that went unanswered, and be refused in its repeat
		// because the order has moved on since.
		unanswered := s.queue.unanswered.Load()
		result, err := s.do(ctx, request)
		if _, refused := errors.AsType[*shop.Refusal](err); refused && s.queue.unanswered.Load() != unanswered {
			return Result{}, errUnanswered
		}
		return result, err
	default:
		return s.do(ctx, request)
	}
}

func (s *Shop) do(ctx context.Context, request shop.Request) (Result, error) {
	outcome, head, err := s.submit(request)
	if err != nil {
		return Result{}, err
	}
	if outcome.AskLedger == "" {
		return resultOf(outcome)
	}

	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for outcome.AskLedger != "" {
		switch err := s.relay.await(ctx, head.Position); {
		case errors.Is(err, errLost): // So is the reason to ask. Start again.
		case err != nil:
			return Result{}, err
		case outcome.AskLedger == shop.ForKey:
			return s.replay(ctx, request)
		default:
			if result, done, err := s.fetchOrder(ctx, request); done {
				return result, err
			}
		}
		if outcome, head, err = s.submit(request); err != nil {
			return Result{}, err
		}
	}
	return resultOf(outcome)
}

func resultOf(outcome *shop.Outcome) (Result, error) {
	switch {
	case outcome.Refusal == nil:
		return Result{Outcome: *outcome}, nil
	case outcome.Refusal.Code == shop.OutboxFull:
		return Result{}, errOutboxFull
	default:
		return Result{}, outcome.Refusal
	}
}

// replay answers a request whose key has been used.
func (s *Shop) replay(ctx context.Context, request shop.Request) (Result, error) {
	st := s.state()
	event, err := s.engine.ledger.EventByKey(ctx, st.Number, request.Key.Digest)
	switch {
	case errors.Is(err, ledger.ErrNotFound):
		return Result{}, errors.New("a key is marked as used and the ledger has no record of it; run till audit")
	case err != nil:
		return Result{}, fmt.Errorf("%w: %w", errLedgerDown, err)
	case event.Key != request.Key:
		return Result{}, &shop.Refusal{Code: shop.KeyReused}
	}
	// If the order has this request's id, it was this server that repeated the call.
	placed, _ := request.Command.(*shop.PlaceOrder)
	return Result{Outcome: shop.Outcome{Event: event}, Replayed: placed == nil || placed.ID != event.Order.ID}, nil
}

// fetchOrder reads a finished order. That answers a read; any other command takes it along.
func (s *Shop) fetchOrder(ctx context.Context, request shop.Request) (result Result, done bool, err error) {
	target := request.Command.(shop.OrderCommand).Target()
	read, err := s.engine.ledger.Order(ctx, s.state().Number, target.ID)
	switch _, justReading := request.Command.(*shop.ReadOrder); {
	case errors.Is(err, ledger.ErrNotFound):
		return result, true, &shop.Refusal{Code: shop.OrderNotFound}
	case err != nil:
		return result, true, fmt.Errorf("%w: %w", errLedgerDown, err)
	case justReading:
		result.Order = read.Order
		return result, true, nil
	}
	target.Read = read
	return result, false, nil
}
