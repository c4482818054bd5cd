package store

import (
	"context"

	"till/shop"
	"till/shop/post"
)

// Standings finds how some orders with tickets are doing, and the head at which that was read. The
// standing of one that is neither waiting nor held is zero.
func (s *Store) Standings(ctx context.Context, space Keyspace, tickets []shop.Ticket) ([]shop.Standing, Head, error) {
	args := make([]string, 2*len(tickets))
	for i := range tickets {
		args[i], args[len(tickets)+i] = string(tickets[i].Order[:]), string(tickets[i].Waiter[:])
	}
	head, packed, err := s.readWithHead(ctx, ticketsScript, space, args...)
	if err != nil {
		return nil, head, err
	}
	var reader orderReader
	r, orders, places := newReader(packed), make([]*shop.Order, len(tickets)), make([]int64, len(tickets))
	for i := range min(r.array()/2, len(tickets)) {
		var found holdRecord
		place, record := r.number(), r.text()
		if places[i] = place; place > 0 {
			found.Order, err = reader.wait(record)
		} else if record != "" {
			found, err = reader.hold(tickets[i].Order, record)
		}
		r.fail(err)
		orders[i] = found.Order
	}
	if r.err != nil {
		return nil, head, r.err
	}
	standings, err := post.Standings(ctx, look{store: s, space: space}.Read, orders, places)
	return standings, head, err
}
