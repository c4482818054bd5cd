package query

import (
	"context"
	"errors"
	"slices"

	"till/ledger/pg"
	"till/shop"
)

var countAhead = sqlFile("count_ahead")

// Standings finds how some orders with tickets are doing. That of one which the ledger lacks is zero.
// Places cost a walk along the waitlist, which concurrent calls share.
func (q *Queries) Standings(ctx context.Context, number int32, tickets []shop.Ticket) ([]shop.Standing, error) {
	lookups := make([]orderLookup, len(tickets))
	for i, ticket := range tickets {
		lookups[i] = orderLookup{number, ticket.Order}
	}
	return q.standings.Ask(ctx, lookups...)
}

type itemRef struct {
	shop int32
	sku  string
}

func (q *Queries) findStandings(ctx context.Context, lookups []orderLookup) ([]shop.Standing, error) {
	reads, err := q.findOrders(ctx, lookups)
	if err != nil {
		return nil, err
	}
	byItem := map[itemRef][]int{}
	for i, read := range reads {
		if read != nil && read.Order.Wait != nil {
			ref := itemRef{lookups[i].shop, read.Order.Lines[0].SKU}
			byItem[ref] = append(byItem[ref], i)
		}
	}

	standings := make([]shop.Standing, len(lookups))
	for ref, asked := range byItem {
		item, err := q.Item(ctx, ref.shop, ref.sku)
		if errors.Is(err, pg.ErrNotFound) {
			item = &shop.Item{SKU: ref.sku}
		} else if err != nil {
			return nil, err
		}
		var ranks []int64
		for _, i := range asked {
			if order := reads[i].Order; order.Status == shop.Waiting {
				ranks = append(ranks, order.Wait.Rank)
			}
		}
		places, err := q.places(ctx, ref, ranks)
		if err != nil {
			return nil, err
		}
		for _, i := range asked {
			order := reads[i].Order
			standings[i] = order.Standing(&item.Definition, places[order.Wait.Rank], item.Stock.Waiting)
		}
	}
	return standings, nil
}

// places returns the place of each rank in an item's waitlist.
func (q *Queries) places(ctx context.Context, item itemRef, ranks []int64) (map[int64]int64, error) {
	if len(ranks) == 0 {
		return nil, nil
	}
	slices.Sort(ranks)
	ranks = slices.Compact(ranks)
	between, err := pg.CollectMap[int, int64](ctx, q.pools.Reads, countAhead, item.shop, item.sku, ranks)
	places, place := make(map[int64]int64, len(ranks)), int64(1)
	for i, rank := range ranks {
		place += between[i]
		places[rank] = place
	}
	return places, err
}
