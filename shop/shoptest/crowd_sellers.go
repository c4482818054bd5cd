package shoptest

import (
	"cmp"
	"slices"

	"till/shop"
	"till/shop/plan"
)

func (c *Crowd) definition(sku string) shop.Definition {
	d := shop.Definition{
		Name: pick(c, "Shoe", "신발"), Price: pick(c, 0, 5, 7, 20, c.rarely(shop.MaxAmount/3, 1), c.rarely(shop.MaxAmount, 33)),
		Product: maybe(c, 2, pick(c, "p", "q")), InitialStock: pick[int64](c, 0, 5, 30),
		Unlimited: c.oneIn(4), Active: !c.oneIn(12),
		LimitPerCustomer: maybe(c, 3, pick[int64](c, 1, 4, 30)), LimitGroup: pick(c, sku, "drop"),
		StartsAt: maybe(c, 8, c.now+pick[shop.Instant](c, -1000, 1000)), EndsAt: maybe(c, 14, c.now+pick[shop.Instant](c, 4000, 4000, 302_000)),
		RestockTo: maybe(c, 2, pick[int64](c, 0, 10, 25)), MaxHeld: maybe(c, 5, pick[int64](c, 1, 2, 6)),
		LimitPerOrder: maybe(c, 6, int64(2)), KeepSeconds: maybe(c, 2, pick[int64](c, 0, 1, 3)),
	}
	d.Waitlist = maybe(c, 3, pick(c, "show", skus[0]))
	if slices.Contains(scarce, sku) {
		d.InitialStock, d.Unlimited, d.StartsAt = 2, c.oneIn(12), maybe(c, 2, c.now+pick[shop.Instant](c, 1000, 3000))
	}
	if !slices.Contains(scarce, sku) && c.oneIn(3) || c.oneIn(40) {
		d.Uses = new(c.lines(pick(c, skus[:3], skus[:3], skus)))
		for i := range *d.Uses {
			(*d.Uses)[i].Quantity = min((*d.Uses)[i].Quantity, shop.MaxPartQuantity)
		}
	}
	if d.StartsAt != nil && !c.oneIn(4) {
		d.LineOpensAt = new(*d.StartsAt - pick[shop.Instant](c, 500, 5000, 5000))
	}
	if d.ByLocation = c.isAChain() && !c.oneIn(3); d.ByLocation && !c.oneIn(10) {
		d.InitialStock = 0
	}
	return d
}

func (c *Crowd) save() plan.Command {
	sku := pick(c, skus...)
	return &plan.SaveItem{SKU: sku, Definition: c.definition(sku), GroupGiven: !c.oneIn(4), OnlyCreate: c.oneIn(10), Kept: pick(c, nil, []string{"by_location"})}
}

func (c *Crowd) patch() plan.Command {
	sku := pick(c, skus...)
	patch := &plan.PatchItem{SKU: sku, Definition: c.definition(sku)}
	for range c.random.IntN(4) {
		patch.Fields = append(patch.Fields, pick(c, "name", "price", "product", "unlimited", "active", "limit_per_customer",
			"limit_group", "starts_at", "ends_at", "restock_to", "line_opens_at", "max_held", "uses", "waitlist", "keep_seconds", "by_location", "sold"))
	}
	return patch
}

func (c *Crowd) deleteItem() plan.Command { return &plan.DeleteItem{SKU: pick(c, skus...)} }

func (c *Crowd) adjustStock() plan.Command {
	adjust := &plan.AdjustStock{SKU: pick(c, skus...), Reason: pick(c, "", "count")}
	switch adjust.Location = c.shelf(adjust.SKU); {
	case c.oneIn(3):
		shelf := cmp.Or(c.model.Item(adjust.SKU), &shop.Item{}).Stock
		adjust.Set = new(pick[int64](c, 0, 3, 8))
		adjust.Expect = maybe(c, 2, pick(c, 3, shelf.Available+shelf.Held))
	case slices.Contains(scarce, adjust.SKU):
		adjust.Add = pick[int64](c, -1, 1, 2, 5)
	default:
		adjust.Add = pick(c, -6, 0, 5, 12, c.rarely(shop.MaxStock, 30))
	}
	return adjust
}

func (c *Crowd) adjustPoints() plan.Command {
	return &plan.AdjustPoints{
		Customer: pick(c, customers...), Reason: pick(c, "", "gift\n"), Expect: maybe(c, 6, pick[int64](c, 0, 100)),
		Amount: pick[int64](c, -200, -5, 0, 30, 100, 100, c.rarely(shop.MaxAmount, 7), c.rarely(-shop.MaxAmount, -1)),
	}
}

func (c *Crowd) saveCoupon() plan.Command {
	coupon := shop.Coupon{
		SKUs: maybe(c, 4, skus[1:5]), MinTotal: maybe(c, 5, int64(12)), Active: !c.oneIn(10),
		MaxUses: maybe(c, 3, pick[int64](c, 1, 8)), MaxUsesPerCustomer: maybe(c, 4, pick[int64](c, 1, 3)),
		StartsAt: maybe(c, 10, c.now+1000), EndsAt: maybe(c, 10, c.now+3000),
		Products: maybe(c, 6, []string{"p"}), Locations: maybe(c, 10, locations[:1]),
	}
	if c.oneIn(2) {
		coupon.PercentOff = new(pick[int64](c, 10, 33, 100))
	} else {
		coupon.AmountOff = new(pick(c, 1, 7, c.rarely(shop.MaxAmount/7, 50)))
	}
	save := &plan.SaveCoupon{Code: pick(c, codes...), Coupon: coupon, OnlyCreate: c.oneIn(10), Patch: c.oneIn(3)}
	for range c.random.IntN(3) {
		save.Fields = append(save.Fields, pick(c, "percent_off", "amount_off", "max_uses", "starts_at", "active", "uses"))
	}
	return save
}

func (c *Crowd) setEarnRate() plan.Command {
	return &plan.SetEarnRate{BasisPoints: pick[int64](c, 0, 3333, shop.MaxBasisPoints)}
}
