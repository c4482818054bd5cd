package lua

import (
	"context"

	"till/shop"
)

// Standings finds how some orders with tickets are doing, and the head at which that was read. The
// standing of one that is neither waiting nor held is zero.
func (s *Store) Standings(ctx context.Context, space Keyspace, tickets []shop.Ticket) ([]shop.Standing, Head, error) {
	args := make([]string, 2*len(tickets))
	for i := range tickets {
		args[i], args[len(tickets)+i] = string(tickets[i].Order[:]), string(tickets[i].Spot[:])
	}
	head, packed, err := s.readWithHead(ctx, ticketsScript, space, args...)
	if err != nil {
		return nil, head, err
	}
	var items []*shop.Item
	if packed, err = unpackFirst(packed, &items); err != nil {
		return nil, head, err
	}
	r, standings := newReader(packed), make([]shop.Standing, len(tickets))
	r.array()
	for i := range standings {
		status, item := shop.Status(r.text()), r.number()
		standing := shop.Standing{Status: status, ExpiresAt: r.instant(), HoldSeconds: r.number(), Place: r.number(), EarlySeconds: r.number()}
		if item >= 1 && item <= int64(len(items)) {
			standing.Item = items[item-1]
			standings[i] = standing
		}
	}
	return standings, head, r.err
}
