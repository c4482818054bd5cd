package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"till/internal/engine/outage"
	"till/internal/engine/relay"
	"till/internal/engine/tracker"
	"till/ledger"
	"till/ledger/pg"
	"till/shop"
	"till/shop/plan"
)

// A Read is the answer to a question. It is Stale if an async shop's Redis was not available, so
// that it comes from a ledger which may lack the newest writes.
type Read[T any] struct {
	Value T
	Stale bool
}

// ask has the decider answer a question, or the ledger if nobody is deciding.
func ask[T any](
	ctx context.Context, s *Shop, question plan.Command,
	pick func(Result) T, fromLedger func(context.Context, int32) (T, error),
) (Read[T], error) {
	result, err := s.Do(ctx, plan.Request{Command: question})
	if err == nil {
		return Read[T]{Value: pick(result)}, nil
	}
	if !outage.WithoutRedis(err) {
		return Read[T]{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	value, err := fromLedger(ctx, s.tracker.State().Number)
	return Read[T]{value, true}, err
}

// catchUp returns once the ledger has every write confirmed so far.
func (s *Shop) catchUp(ctx context.Context) error {
	for {
		answer, err := s.queue.submit(tick)
		if err == nil {
			err = s.relay.Await(ctx, answer.step.head)
		}
		if !errors.Is(err, relay.ErrLost) {
			return err
		}
	}
}

// CatchUp returns once the ledger has every write confirmed so far, as far as Redis can tell.
func (s *Shop) CatchUp(ctx context.Context) error {
	_, err := afterCatchUp(ctx, s, func(context.Context, *tracker.State) (struct{}, error) { return struct{}{}, nil })
	return err
}

// afterCatchUp runs a query on the ledger, once that has every write confirmed so far.
func afterCatchUp[T any](ctx context.Context, s *Shop, run func(context.Context, *tracker.State) (T, error)) (read Read[T], err error) {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	err = s.catchUp(ctx)
	if read.Stale = outage.WithoutRedis(err); err != nil && !read.Stale {
		return read, err
	}
	if read.Value, err = run(ctx, s.tracker.State()); err != nil && ctx.Err() == nil && pg.IsOutage(err) {
		err = fmt.Errorf("%w: %w", outage.ErrLedgerDown, err)
	}
	return read, err
}

// Item returns one item, as it is at a location or in the whole shop.
func (s *Shop) Item(ctx context.Context, sku, location string) (Read[*shop.Item], error) {
	read, err := ask(ctx, s, &plan.ReadItem{SKU: sku, Location: location}, func(r Result) *shop.Item { return r.Item },
		func(ctx context.Context, number int32) (*shop.Item, error) {
			item, err := s.engine.ledger.Item(ctx, number, sku)
			if err != nil || location == "" {
				return item, err
			}
			items := []shop.Item{*item}
			return &items[0], showAt(ctx, s.engine.ledger.Reading(number), items, location)
		})
	if errors.Is(err, ledger.ErrNotFound) {
		err = &shop.Refusal{Code: shop.ItemNotFound, SKU: sku}
	}
	return read, err
}

// Points returns a customer's balance, which is below zero if they owe points.
func (s *Shop) Points(ctx context.Context, customer string) (Read[int64], error) {
	return ask(ctx, s, &plan.ReadPoints{Customer: customer}, func(r Result) int64 { return r.Points },
		func(ctx context.Context, number int32) (int64, error) {
			return s.engine.ledger.Points(ctx, number, customer)
		})
}

// Order returns one order.
func (s *Shop) Order(ctx context.Context, id uuid.UUID) (Read[*shop.Order], error) {
	return ask(ctx, s, &plan.ReadOrder{OrderTarget: plan.OrderTarget{ID: id}}, func(r Result) *shop.Order { return r.Order },
		func(ctx context.Context, number int32) (*shop.Order, error) {
			read, err := s.engine.ledger.Order(ctx, number, id)
			if errors.Is(err, ledger.ErrNotFound) {
				err = outage.ErrNotInLedger
			}
			if err != nil {
				return nil, err
			}
			return read.Order, nil
		})
}

// FromLedger runs any other query, once the ledger has every write confirmed so far.
func FromLedger[T any](ctx context.Context, s *Shop, run func(ctx context.Context, number int32) (T, error)) (Read[T], error) {
	return afterCatchUp(ctx, s, func(ctx context.Context, st *tracker.State) (T, error) { return run(ctx, st.Number) })
}
