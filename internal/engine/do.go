package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"till/internal/engine/outage"
	"till/internal/engine/relay"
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
	switch request.Command.Describe().Repeat {
	case shop.NeedsKey:
		if !request.Key.IsZero() {
			break
		}
		request.Key = shop.Key{Digest: shop.Digest(uuid.New())}
		result, err := s.do(ctx, request)
		result.Replayed = false
		return result, err
	case shop.MayBeRefused:
		unanswered := s.decider.unanswered.Load()
		result, err := s.do(ctx, request)
		if _, refused := errors.AsType[*shop.Refusal](err); refused && s.decider.unanswered.Load() != unanswered {
			return Result{}, outage.ErrUnanswered
		}
		return result, err
	case shop.Harmless:
	}
	return s.do(ctx, request)
}

func (s *Shop) do(ctx context.Context, request shop.Request) (Result, error) {
	answer, err := s.queue.submit(request)
	if err != nil {
		return Result{}, err
	}
	if answer.AskLedger == "" {
		return resultOf(answer.Outcome)
	}

	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for answer.AskLedger != "" {
		if result, done, err := s.followUp(ctx, request, answer); done {
			return result, err
		}
		if ctx.Err() != nil {
			return Result{}, outage.ErrTimeout
		}
		if answer, err = s.queue.submit(request); err != nil {
			return Result{}, err
		}
	}
	return resultOf(answer.Outcome)
}

// followUp does what a decider has asked for. Unless that answers the request, it must be submitted again.
func (s *Shop) followUp(ctx context.Context, request shop.Request, answer reply) (result Result, done bool, err error) {
	if answer.AskLedger == shop.Later {
		time.Sleep(retryPause)
		return result, false, nil
	}
	switch err := s.relay.Await(ctx, answer.step.Head.Position); {
	case errors.Is(err, relay.ErrLost): // So is the reason to ask.
		return result, false, nil
	case err != nil:
		return result, true, err
	case answer.AskLedger == shop.ForKey:
		replayed := s.replay(ctx, request)[0]
		return replayed.Result, true, replayed.Err
	case answer.AskLedger == shop.ForCustomer:
		err := s.fetchCustomer(ctx, request.Command.(*shop.EraseCustomer))
		return result, err != nil, err
	default:
		return s.fetchOrder(ctx, request)
	}
}

func resultOf(outcome *shop.Outcome) (Result, error) {
	switch {
	case outcome.Refusal == nil:
		return Result{Outcome: *outcome}, nil
	case outcome.Refusal.Code == shop.OutboxFull:
		return Result{}, outage.ErrOutboxFull
	default:
		return Result{}, outcome.Refusal
	}
}

// fetchOrder reads an order that is not held. That answers a read; any other command takes it along.
func (s *Shop) fetchOrder(ctx context.Context, request shop.Request) (result Result, done bool, err error) {
	target := request.Command.(shop.OrderCommand).Target()
	read, err := s.engine.ledger.Order(ctx, s.tracker.State().Number, target.ID)
	switch {
	case errors.Is(err, ledger.ErrNotFound):
		return result, true, &shop.Refusal{Code: shop.OrderNotFound}
	case err != nil:
		return result, true, fmt.Errorf("%w: %w", outage.ErrLedgerDown, err)
	case !request.Command.Describe().Writes:
		result.Order = read.Order
		return result, true, nil
	}
	target.Read = read
	return result, false, nil
}
