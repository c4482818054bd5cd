package scenario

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
	return Call{Route: Hold, key: n, customer: buyer, byCard: true, cart: cart{{item: uint8(c.random.IntN(sizes)), quantity: 1}}}
}

// mayReachLimit reports whether the buyer is one who tries twice.
func (c *Call) mayReachLimit() bool { return c.byCard && c.customer%greedyEvery == greedyEvery-2 }
