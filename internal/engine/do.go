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
	"till/shop/plan"
	"till/shop/post"
)

// A Result is the answer to a request that was not refused.
type Result struct {
	plan.Outcome
	// Replayed means that Event belongs to an earlier request under the same key.
	Replayed bool
}

// Do decides a request. A refusal is returned as a *shop.Refusal.
func (s *Shop) Do(ctx context.Context, request plan.Request) (Result, error) {
	description, unanswered := request.Command.Describe(), s.decider.unanswered.Load()
	isOwnKey := description.NeedsKey && request.Key.IsZero()
	if isOwnKey {
		request.Key = shop.Key{Digest: shop.Digest(uuid.New())}
	}
	result, err := s.do(ctx, request)
	if result.Replayed = result.Replayed && !isOwnKey; description.Writes {
		err = s.doubt(err, unanswered)
	}
	return result, err
}

// doubt withholds the refusal of a write if a call has gone unanswered since the given count. That may
// have had the request, and may have run, or run yet.
func (s *Shop) doubt(err error, unanswered int64) error {
	if _, refused := errors.AsType[*shop.Refusal](err); refused && s.decider.unanswered.Load() != unanswered {
		return outage.ErrUnanswered
	}
	return err
}

func (s *Shop) do(ctx context.Context, request plan.Request) (Result, error) {
	answer, err := s.queue.submit(request)
	if err != nil {
		return Result{}, err
	}
	if answer.Ask == "" {
		return resultOf(answer.Outcome)
	}

	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	for answer.Ask != "" {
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
func (s *Shop) followUp(ctx context.Context, request plan.Request, answer reply) (result Result, done bool, err error) {
	switch answer.Ask {
	case post.ForRoom:
		return result, true, outage.ErrOutboxFull
	case post.ForHold:
		return found(request, &post.OrderRead{Order: answer.Order})
	case post.Later:
		time.Sleep(retryPause)
		return result, false, nil
	case plan.Again:
		return result, false, nil
	case post.ForKey, post.ForOrder, post.ForCustomer:
	}
	switch err := s.relay.Await(ctx, answer.step.head); {
	case errors.Is(err, relay.ErrLost): // So is the reason to ask.
		return result, false, nil
	case err != nil:
		return result, true, err
	case answer.Ask == post.ForKey:
		replayed := s.replay(ctx, request)[0]
		return replayed.Result, true, replayed.Err
	case answer.Ask == post.ForCustomer:
		err := s.fetchCustomer(ctx, request.Command.(*plan.EraseCustomer))
		return result, err != nil, err
	default:
		return s.fetchOrder(ctx, request)
	}
}

func resultOf(outcome *plan.Outcome) (Result, error) {
	if outcome.Refusal != nil {
		return Result{}, outcome.Refusal
	}
	return Result{Outcome: *outcome}, nil
}

// fetchOrder reads an order that is not held.
func (s *Shop) fetchOrder(ctx context.Context, request plan.Request) (result Result, done bool, err error) {
	read, err := s.engine.ledger.Order(ctx, s.tracker.State().Number, request.Command.(plan.OrderCommand).Target().ID)
	switch {
	case errors.Is(err, ledger.ErrNotFound):
		return result, true, &shop.Refusal{Code: shop.OrderNotFound}
	case err != nil:
		return result, true, fmt.Errorf("%w: %w", outage.ErrLedgerDown, err)
	default:
		return found(request, read)
	}
}

// found answers a read with its order. Any other command takes that along.
func found(request plan.Request, read *post.OrderRead) (result Result, done bool, err error) {
	if !request.Command.Describe().Writes {
		result.Order = read.Order
		return result, true, nil
	}
	request.Command.(plan.OrderCommand).Target().Read = read
	return result, false, nil
}
