package shoptest

import (
	"cmp"
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/plan"
)

// at returns an item as it is at a location.
func (m *Model) at(sku, location string) *shop.Definition {
	override, _ := m.State.Definitions[shop.OverrideTopic.Of(shop.Pair(sku, location))].(*shop.Override)
	return m.definition(sku).With(override)
}

func (m *Model) isOpen(id string) bool {
	location, _ := m.State.Definitions[shop.LocationTopic.Of(id)].(*shop.Location)
	return id == "" || location != nil && location.Active
}

// stocks lists those of every item, in the whole shop and at each location, in order.
func (m *Model) stocks() (stocks []string) {
	roster, _ := m.State.Definitions[shop.Roster].(*[]string)
	for _, item := range m.Items() {
		for _, location := range append([]string{""}, *cmp.Or(roster, new([]string))...) {
			stocks = append(stocks, shop.Pair(item.SKU, location))
		}
	}
	slices.Sort(stocks)
	return stocks
}

// Refill returns how far that of the locations has come, or nil.
func (m *Model) Refill() *shop.Refill {
	refill, _ := m.State.Definitions[shop.LastRefill].(*shop.Refill)
	return refill
}

// LowStocks lists those of the locations that a refill is for, after one.
func (m *Model) LowStocks(after string) (low []string) {
	for _, stock := range m.stocks() {
		sku, location := shop.Unpair(stock)
		item, shelf := m.at(sku, location), m.Value(account.Available.Of(stock))+m.Value(account.Held.Of(stock))
		isRefilled := item.ByLocation && !item.Unlimited && item.RestockTo != nil && m.isOpen(location) && m.Value(account.Stocked.Of(stock)) > 0
		if stock > after && isRefilled && shelf < *item.RestockTo {
			low = append(low, stock)
		}
	}
	return low
}

var locations = []string{"north", "n", "south"}

// location is seldom one in a crowd that has few.
func (c *Crowd) location() string {
	if !c.isAChain() && !c.oneIn(30) || c.oneIn(8) {
		return ""
	}
	return pick(c, pick(c, locations[:1], locations)...)
}

func (c *Crowd) isAChain() bool { return c.rounds > c.chainFrom }

func (c *Crowd) chainCommands() []weighted {
	if !c.isAChain() {
		return nil
	}
	return []weighted{{2, c.saveLocation}, {2, c.override}, {2, c.move}, {2, c.refill}}
}

func (c *Crowd) saveLocation() plan.Command {
	return &plan.SaveLocation{Location: shop.Location{ID: pick(c, locations...), Name: "Branch", Active: !c.oneIn(6)}}
}

func (c *Crowd) override() plan.Command {
	return &plan.OverrideItem{SKU: pick(c, skus...), Location: pick(c, locations...), Override: shop.Override{
		Price: maybe(c, 4, int64(6)), Active: maybe(c, 4, c.oneIn(2)), RestockTo: maybe(c, 2, pick[int64](c, 2, 9)),
	}}
}

func (c *Crowd) move() plan.Command {
	order := c.random.Perm(len(locations))
	return &plan.AdjustStock{SKU: pick(c, skus...), Add: pick[int64](c, 1, 3), Location: locations[order[0]], From: locations[order[1]]}
}

// shelf returns where an adjustment of an item is mostly made.
func (c *Crowd) shelf(sku string) string {
	if c.model.definition(sku).ByLocation || c.oneIn(20) {
		return c.location()
	}
	return ""
}

func (c *Crowd) refill() plan.Command {
	from := c.model.Refill()
	if from == nil || from.Done {
		return plan.Tick{}
	}
	low := c.model.LowStocks(from.After)
	return &plan.RefillStocks{From: *from, Epoch: c.model.Head.Epoch, Low: first(low, 2), IsLast: len(low) <= 2}
}
