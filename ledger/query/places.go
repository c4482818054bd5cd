package query

import (
	"context"
	"slices"

	"till/ledger/pg"
	"till/shop"
)

var countAhead = sqlFile("count_ahead")

// A placed is an order, with its place if it waits.
type placed struct {
	order *shop.Order
	place int64
}

// Places returns the orders of some tickets, with nil for one that the ledger lacks, and the places of those
// that wait. Those cost a walk along the waitlist, which concurrent calls share.
func (q *Queries) Places(ctx context.Context, number int32, tickets []shop.Ticket) (orders []*shop.Order, places []int64, err error) {
	lookups := make([]orderLookup, len(tickets))
	for i, ticket := range tickets {
		lookups[i] = orderLookup{number, ticket.Order}
	}
	found, err := q.standings.Ask(ctx, lookups...)
	for _, each := range found {
		orders, places = append(orders, each.order), append(places, each.place)
	}
	return orders, places, err
}

type waitlistRef struct {
	shop int32
	name string
}

func (q *Queries) findStandings(ctx context.Context, lookups []orderLookup) ([]placed, error) {
	reads, err := q.findOrders(ctx, lookups)
	if err != nil {
		return nil, err
	}
	found, waiting := make([]placed, len(lookups)), map[waitlistRef][]*placed{}
	for i, read := range reads {
		if read == nil {
			continue
		}
		if found[i].order = read.Order; read.Order.Status == shop.Waiting {
			ref := waitlistRef{lookups[i].shop, read.Order.Waitlist()}
			waiting[ref] = append(waiting[ref], &found[i])
		}
	}
	for ref, asked := range waiting {
		var ranks []int64
		for _, each := range asked {
			ranks = append(ranks, each.order.Wait.Rank)
		}
		places, err := q.places(ctx, ref, ranks)
		if err != nil {
			return nil, err
		}
		for _, each := range asked {
			each.place = places[each.order.Wait.Rank]
		}
	}
	return found, nil
}

// places returns the place of each rank in a waitlist.
func (q *Queries) places(ctx context.Context, waitlist waitlistRef, ranks []int64) (map[int64]int64, error) {
	slices.Sort(ranks)
	ranks = slices.Compact(ranks)
	between, err := pg.CollectMap[int, int64](ctx, q.pools.Reads, countAhead, waitlist.shop, waitlist.name, ranks)
	places, place := make(map[int64]int64, len(ranks)), int64(1)
	for i, rank := range ranks {
		place += between[i]
		places[rank] = place
	}
	return places, err
}
