package store

import (
	"context"

	"till/shop"
)

// Standings finds how some orders with tickets are doing, and the head at which that was read. The
// standing of one that is neither waiting nor held is zero.
func (s *Store) Standings(ctx context.Context, space Keyspace, tickets []shop.Ticket) ([]shop.Standing, Head, error) {
	args := make([]string, 1+2*len(tickets))
	args[0] = itemTopics
	for i := range tickets {
		args[1+i], args[1+len(tickets)+i] = string(tickets[i].Order[:]), string(tickets[i].Waiter[:])
	}
	head, packed, err := s.readWithHead(ctx, ticketsScript, space, args...)
	if err != nil {
		return nil, head, err
	}
	r := newReader(packed)
	items := make([]*shop.Definition, r.array()/2)
	lengths := make([]int64, len(items))
	for i := range items {
		items[i], err = unpackItem(r.text())
		lengths[i] = r.number()
		r.fail(err)
	}
	var orders orderReader
	standings := make([]shop.Standing, len(tickets))
	for i := range min(r.array()/3, len(tickets)) {
		item, place, record := r.number(), r.number(), r.text()
		if item == 0 {
			continue
		}
		var found holdRecord
		if place > 0 {
			found.Order, err = orders.wait(record)
		} else {
			found, err = orders.hold(tickets[i].Order, record)
		}
		if r.fail(err); r.err == nil && found.Wait != nil {
			standings[i] = found.Standing(items[item-1], place, lengths[item-1])
		}
	}
	return standings, head, r.err
}
