package post

import (
	"context"
	"slices"

	"till/shop"
	"till/shop/account"
)

// AccountsOf lists the accounts that an item shows: its own, and what is available and kept of its supplies.
func AccountsOf(item *shop.Item) []account.Name {
	names := account.StockOf(item.StockName())
	for _, supply := range item.Supplies {
		stock := supply.SKU
		if supply.ByLocation {
			stock = shop.Pair(stock, item.Location)
		}
		names = append(names, account.Available.Of(stock), account.Kept.Of(stock))
	}
	return names
}

// ItemWith returns a copy of an item that has the values of those accounts.
func ItemWith(item *shop.Item, values []int64) *shop.Item {
	shown := *item
	shown.Stock, shown.Supplies = account.Stock(values), slices.Clone(item.Supplies)
	for i := range shown.Supplies {
		shown.Supplies[i].Available = max(0, values[account.StockLength+2*i]-values[account.StockLength+2*i+1])
	}
	return &shown
}

// AccountsOfAll is AccountsOf, for one item after another.
func AccountsOfAll(items []shop.Item) (names []account.Name) {
	for i := range items {
		names = append(names, AccountsOf(&items[i])...)
	}
	return names
}

// ShowAll gives some items the values of those accounts.
func ShowAll(items []shop.Item, values []int64) {
	for i := range items {
		items[i], values = *ItemWith(&items[i], values), values[account.StockLength+2*len(items[i].Supplies):]
	}
}

// A Read is that of a Reader.
type Read func(context.Context, []shop.Topic, []account.Name) ([]shop.Defined, []int64, error)

// ShowThere makes each of some items what it is at its Location.
func ShowThere(ctx context.Context, read Read, items []shop.Item) error {
	topics := make([]shop.Topic, 0, 2*len(items))
	for i := range items {
		topics = append(topics, shop.LocationTopic.Of(items[i].Location), shop.OverrideTopic.Of(shop.Pair(items[i].SKU, items[i].Location)))
	}
	defined, values, err := read(ctx, topics, AccountsOfAll(items))
	if err != nil {
		return err
	}
	ShowAll(items, values)
	for i := range items {
		location, _ := defined[2*i].Value.(*shop.Location)
		items[i].Closed = location == nil || !location.Active
		items[i].Override, _ = defined[2*i+1].Value.(*shop.Override)
	}
	return nil
}

// CheckLocation refuses one that the shop lacks.
func CheckLocation(ctx context.Context, read Read, id string) error {
	defined, _, err := read(ctx, []shop.Topic{shop.LocationTopic.Of(id)}, nil)
	if err == nil && defined[0].Value == nil {
		return &shop.Refusal{Code: shop.LocationNotFound}
	}
	return err
}
