package store

import (
	"cmp"
	"context"
	"maps"

	"till/shop"
	"till/shop/account"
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
			found, err = reader.hold(record)
		}
		r.fail(err)
		orders[i] = found.Order
	}
	lengths := map[account.Name]int64{}
	for range r.array() / 2 {
		name := account.Length.Of(r.text())
		lengths[name] = r.number()
	}
	read := s.readForPolls(space, head.edition, lengths)
	if err := cmp.Or(r.err, restoreCommitments(ctx, read, orders)); err != nil {
		return nil, head, err
	}
	standings, err := post.Standings(ctx, read, orders, places)
	return standings, head, err
}

// polled is the definitions that polls have last needed, as an edition of some shop has them or as a later one.
type polled struct {
	edition string
	defined map[shop.Topic]shop.Defined
}

// readForPolls returns a Read that costs no round trip while a crowd asks about the same few items.
func (s *Store) readForPolls(space Keyspace, edition string, known map[account.Name]int64) post.Read {
	const mostTopics = 256
	return func(ctx context.Context, topics []shop.Topic, names []account.Name) (defined []shop.Defined, values []int64, err error) {
		last := s.polled.Load()
		if last == nil || last.edition != edition || len(last.defined) > mostTopics {
			last = &polled{edition, map[shop.Topic]shop.Defined{}}
		}
		for _, topic := range topics {
			if each, found := last.defined[topic]; found {
				defined = append(defined, each)
			}
		}
		for _, name := range names {
			if value, found := known[name]; found {
				values = append(values, value)
			}
		}
		if len(defined) == len(topics) && len(values) == len(names) {
			return defined, values, nil
		}
		defined, values, err = s.Look(space, 0).Read(ctx, topics, names)
		next := &polled{edition, maps.Clone(last.defined)}
		for i, each := range defined {
			next.defined[topics[i]] = each
		}
		s.polled.Store(next)
		return defined, values, err
	}
}
