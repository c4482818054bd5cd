package shoptest

import (
	"fmt"
	"slices"

	"till/shop"
	"till/shop/plan"
)

// A crowd of fans mostly waits, with carts and choices, for items that share the scarce ones as their parts.

func (c *Crowd) fanCommands() []weighted {
	return []weighted{
		{20, c.queueUp}, {8, c.walkIn}, {4, c.confirm}, {8, c.cancel}, {3, c.refund}, {8, c.release}, {3, c.saveTicket}, {1, c.patch}, {1, c.read},
	}
}

func (c *Crowd) saveTicket() plan.Command {
	sku := pick(c, skus...)
	d := shop.Definition{
		Name: "Ticket", Price: 5, Active: !c.oneIn(15), LimitGroup: sku, InitialStock: 3, Waitlist: new(pick(c, "show", "show", "show", "fans")),
		MaxHeld: maybe(c, 4, pick[int64](c, 4, 8)), KeepSeconds: maybe(c, 2, pick[int64](c, 0, 1, 3)),
		EndsAt: maybe(c, 8, c.now+pick[shop.Instant](c, 6000, 303_000)),
	}
	if had := c.model.definition(sku); had.Name != "" && !c.oneIn(6) {
		d.Waitlist = had.Waitlist
	}
	if !slices.Contains(scarce, sku) && !c.oneIn(4) {
		d.Unlimited, d.Uses = !c.oneIn(3), new([]shop.Quantity)
		for _, part := range pick(c, scarce[:1], scarce[1:], scarce) {
			*d.Uses = append(*d.Uses, shop.Quantity{SKU: part, Quantity: pick[int64](c, 1, 1, 2)})
		}
	}
	if c.oneIn(3) {
		d.StartsAt, d.LineOpensAt = new(c.now+pick[shop.Instant](c, 1000, 4000)), new(c.now-1000)
	}
	if c.model.definition(sku).Name == "" {
		return &plan.SaveItem{SKU: sku, Definition: d}
	}
	return &plan.PatchItem{SKU: sku, Definition: d, Fields: []string{
		"price", "active", "limit_per_customer", "waitlist", "max_held", "keep_seconds", "ends_at", "unlimited", "uses", "starts_at", "line_opens_at",
	}}
}

func (c *Crowd) release() plan.Command {
	sku := pick(c, pick(c, scarce, scarce, skus)...)
	return &plan.AdjustStock{SKU: sku, Location: c.shelf(sku), Add: pick[int64](c, 1, 1, 1, 2, 6, -1)}
}

func (c *Crowd) walkIn() plan.Command {
	lines := []shop.Quantity{{SKU: pick(c, skus...), Quantity: 1}}
	return c.send(plan.PlaceOrder{Lines: lines, Location: c.location(), Payment: shop.External, HoldSeconds: pick[int64](c, 0, 2)})
}

func (c *Crowd) queueUp() plan.Command {
	first, units := pick(c, skus...), pick[int64](c, 1, 1, 2, 3, 4)
	alike := slices.DeleteFunc(slices.Clone(skus), func(sku string) bool {
		return sku != first && c.model.definition(sku).WaitlistOf(sku) != c.model.definition(first).WaitlistOf(first)
	})
	party := func(sku string) []shop.Quantity {
		if other := pick(c, alike...); other != sku && units > 1 && c.oneIn(2) {
			return []shop.Quantity{{SKU: sku, Quantity: units - 1}, {SKU: other, Quantity: 1}}
		}
		return []shop.Quantity{{SKU: sku, Quantity: units}}
	}
	place := plan.PlaceOrder{Lines: party(first), Payment: shop.External, HoldSeconds: pick[int64](c, 1, 3), WaitSeconds: pick[int64](c, 2, 8, 20)}
	for place.Location = c.location(); c.oneIn(3); {
		place.Otherwise = append(place.Otherwise, plan.Choice{Lines: party(pick(c, alike...)), Location: c.location()})
	}
	sent := c.send(place).(*plan.PlaceOrder)
	sent.Customer = fmt.Sprint("fan-", c.random.IntN(30))
	return sent
}
