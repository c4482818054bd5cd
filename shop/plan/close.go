package plan

import (
	"context"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

const closedDayRanking = 100

// refilled says how far the refills of a closing day have come: no item before the SKU is low.
type refilled struct {
	epoch int64
	day   shop.Day
	sku   string
}

// planClose refills some items, and closes the day if they were the last. A refilled item is no longer
// low, so any server and either store can take over at any step.
func (d *Desk) planClose(ctx context.Context, store post.Reader, p *planner) error {
	if p.Closes = d.head.Day; d.refilled.epoch != d.head.Epoch || d.refilled.day != d.head.Day {
		d.refilled = refilled{epoch: d.head.Epoch, day: d.head.Day}
	}
	low, err := store.Low(ctx, d.refilled.sku, RefillsPerStep)
	if err != nil {
		return err
	}
	if _, err := d.readItems(ctx, store, low, nil); err != nil {
		return err
	}
	for _, sku := range low {
		item := p.item(sku)
		if item == nil || item.RestockTo == nil || item.ByLocation { // The day has been closed since, and so this step will do nothing.
			continue
		}
		choice := chooseShelf(setShelf(&shop.Item{SKU: sku, Definition: *item}, *item.RestockTo, "restock"))
		choice.Keep(-post.None, *item.RestockTo-1, shop.Refusal{}, account.Available.Of(sku), account.Held.Of(sku))
		p.append(oneOf(choice))
	}
	if len(low) == RefillsPerStep {
		d.refilled.sku = low[0]
		return nil
	}
	ranking, err := store.BestSellers(ctx, d.head.Day, closedDayRanking)
	closed := event.Event{Type: event.DayClosed, Ranking: ranking}
	if p.roster() != nil { // The locations' stocks come afterwards, while the shop sells.
		closed.Refill = &shop.Refill{Day: d.head.Day}
	}
	p.append(oneOf(post.Choose(draftOf(closed))))
	return err
}

// readItems learns the definitions of some items, and returns the values of some accounts.
func (d *Desk) readItems(ctx context.Context, store post.Reader, skus []string, names []account.Name) ([]int64, error) {
	if len(skus) == 0 {
		return nil, nil
	}
	topics := make([]shop.Topic, len(skus))
	for i, sku := range skus {
		topics[i] = shop.ItemTopic.Of(sku)
	}
	definitions, values, err := store.Read(ctx, topics, names)
	for i, defined := range definitions {
		d.learn(topics[i], known{Defined: defined})
	}
	return values, err
}
