package engine

import (
	"context"
	"errors"
	"fmt"

	"till/internal/engine/outage"
	"till/internal/engine/relay"
	"till/lua/store"
	"till/shop"
)

// maxLedgerPolls bounds the tickets that wait for Postgres on one server. Anyone may send them.
const maxLedgerPolls = 4096

// A polled is what Redis had for a ticket, at a head.
type polled struct {
	shop.Standing
	head shop.Position
}

// pollRedis reads beside the queue, so that no crowd of polls can take the place of orders.
func (s *Shop) pollRedis(ctx context.Context, tickets []shop.Ticket) ([]polled, error) {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	var standings []shop.Standing
	head, err := s.peek(ctx, func(ctx context.Context, space store.Keyspace) (head store.Head, err error) {
		standings, head, err = s.engine.redis.Standings(ctx, space, tickets)
		return head, err
	})
	if err != nil {
		return nil, err
	}
	if head.WaitlistsDue(s.Now()) {
		s.tick()
	}
	found := make([]polled, len(tickets))
	for i := range found {
		found[i] = polled{standings[i], head.Position}
	}
	return found, nil
}

// Standings returns how some orders with tickets are doing, as that may be shown now. That of an
// order which was lost is zero.
func (s *Shop) Standings(ctx context.Context, tickets ...shop.Ticket) (read Read[[]shop.Standing], err error) {
	read.Value = make([]shop.Standing, len(tickets))
	found, redisErr := s.polls.Ask(ctx, tickets...)
	var rest []int // Places in tickets.
	for i := range tickets {
		if redisErr == nil && found[i].Status != "" {
			read.Value[i] = found[i].Standing
		} else {
			rest = append(rest, i)
		}
	}
	if len(rest) > 0 {
		var head *shop.Position
		if redisErr == nil {
			head = &found[0].head
		}
		fromLedger, err := s.pollLedger(ctx, pick(tickets, rest), head)
		if err != nil {
			return read, err
		}
		scatter(read.Value, rest, fromLedger.Value)
		read.Stale = fromLedger.Stale
	}
	for i, standing := range read.Value {
		if standing.Status != "" {
			read.Value[i] = standing.At(s.Now())
		}
	}
	return read, nil
}

// pollLedger is for orders that Redis did not have at a head, or could not be asked about.
func (s *Shop) pollLedger(ctx context.Context, tickets []shop.Ticket, head *shop.Position) (read Read[[]shop.Standing], err error) {
	giveBack, err := s.engine.ledgerPolls.TryTake(s.Row().Number, int64(len(tickets)))
	if err != nil {
		return read, outage.ErrPollsBusy
	}
	defer giveBack()
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	st, err := s.tracker.Current(ctx)
	if err != nil {
		return read, err
	}
	if head != nil { // Even a finished order may have changed again, by a late confirmation or a refund.
		if err := s.relay.Await(ctx, *head); err != nil && !errors.Is(err, relay.ErrLost) {
			return read, err
		}
	}
	if read.Value, err = s.engine.ledger.Standings(ctx, st.Number, tickets); err != nil {
		return read, fmt.Errorf("%w: %w", outage.ErrLedgerDown, err)
	}
	read.Stale = head == nil && !st.Sync() // The shop may be sync by now, but that was read before.
	return read, nil
}
