package scenario

import "slices"

// In a card checkout, each buyer may have one pair of a shoe, whatever its size.
const (
	sizes          = 5
	pairsPerBuyer  = 1
	greedyEvery    = 10 // One buyer in so many tries for a second pair.
	abandonPercent = 15
)

func shoeSizes(int64) []Item {
	items := make([]Item, sizes)
	for i := range items {
		items[i] = Item{SKU: sku(i), Price: 18_000, Stock: ampleStock, Limit: pairsPerBuyer, LimitGroup: "drop"}
	}
	return items
}

func (c *Crowd) checkOutByCard(n uint64) Call {
	if len(c.holds) > 0 {
		if c.random.IntN(100) < abandonPercent {
			return c.endHold(Cancel, n)
		}
		return c.endHold(Confirm, n)
	}
	buyer := c.checkouts
	if buyer%greedyEvery == greedyEvery-1 {
		buyer-- // The second try races the first.
	}
	c.checkouts++
	return Call{Route: Hold, key: n, customer: buyer, byCard: true, onlyPair: true, cart: cart{{item: uint16(c.random.IntN(sizes)), quantity: 1}}}
}

// mayReachLimit reports whether the buyer is one who tries twice.
func (c *Call) mayReachLimit() bool { return c.onlyPair && c.customer%greedyEvery == greedyEvery-2 }

// In a checkout, a large shop counts what each customer has of each item.
const (
	catalogueItems = 5000
	shoppers       = 1_000_000
	unitsPerBuyer  = 10 // Nobody comes near it.
)

func catalogue(int64) []Item {
	items := make([]Item, catalogueItems)
	for i := range items {
		items[i] = Item{SKU: sku(i), Price: int64(500 + i), Stock: ampleStock, Limit: unitsPerBuyer}
	}
	return items
}

func (c *Crowd) checkOutCart(n uint64) Call {
	if len(c.holds) > 0 {
		return c.endHold(Confirm, n)
	}
	hold := Call{Route: Hold, key: n, customer: c.random.IntN(shoppers), byCard: true, referenced: true}
	for lines, want := 0, 1+c.random.IntN(len(hold.cart)); lines < want; {
		if next := (line{item: uint16(c.random.IntN(catalogueItems)), quantity: 1}); !slices.Contains(hold.cart[:], next) {
			hold.cart[lines], lines = next, lines+1
		}
	}
	return hold
}
