package ledger

import (
	"context"
	"errors"
	"slices"

	"till/shop"
)

var countAhead = statement("count_ahead")

// Standings finds how some orders with tickets are doing. That of one which the ledger lacks is zero.
// Places cost a walk along the line, which concurrent calls share.
func (l *Ledger) Standings(ctx context.Context, number int32, tickets []shop.Ticket) ([]shop.Standing, error) {
	lookups := make([]orderLookup, len(tickets))
	for i, ticket := range tickets {
		lookups[i] = orderLookup{number, ticket.Order}
	}
	return l.standings.Ask(ctx, lookups...)
}

type itemRef struct {
	shop int32
	sku  string
}

func (l *Ledger) findStandings(ctx context.Context, lookups []orderLookup) ([]shop.Standing, error) {
	reads, err := l.findOrders(ctx, lookups)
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
		item, err := l.Item(ctx, ref.shop, ref.sku)
		if errors.Is(err, ErrNotFound) {
			item = &shop.Item{SKU: ref.sku}
		} else if err != nil {
			return nil, err
		}
		var lots []int64
		for _, i := range asked {
			if order := reads[i].Order; order.Status == shop.Waiting {
				lots = append(lots, order.Wait.Lot)
			}
		}
		places, err := l.places(ctx, ref, lots)
		if err != nil {
			return nil, err
		}
		for _, i := range asked {
			order := reads[i].Order
			standings[i] = shop.Standing{Status: order.Status, ExpiresAt: order.ExpiresAt, HoldSeconds: order.Wait.HoldSeconds, EarlySeconds: order.Wait.Seconds, Item: item}
			if order.Status == shop.Waiting {
				standings[i].Place = places[order.Wait.Lot]
			}
		}
	}
	return standings, nil
}

// places returns the place of each lot in an item's line.
func (l *Ledger) places(ctx context.Context, item itemRef, lots []int64) (map[int64]int64, error) {
	if len(lots) == 0 {
		return nil, nil
	}
	slices.Sort(lots)
	lots = slices.Compact(lots)
	between, err := collectMap[int, int64](ctx, l.reads, countAhead, item.shop, item.sku, lots)
	places, place := make(map[int64]int64, len(lots)), int64(1)
	for i, lot := range lots {
		place += between[i]
		places[lot] = place
	}
	return places, err
}
