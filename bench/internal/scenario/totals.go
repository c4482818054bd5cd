package scenario

import "fmt"

// Books are the totals of a shop, as the crowd counts them or as the service reports them.
type Books struct {
	Items        map[string]*ItemBooks // By SKU.
	Points       int64                 // The sum of all balances.
	LedgerOrders int64
	LedgerTotal  int64
	CouponUses   int64
	// LeastRanked is the units of the last item in a ranking that had no room for all. Those left out have no LedgerUnits.
	LeastRanked int64
}

// ItemBooks are the totals of one item.
type ItemBooks struct {
	Available   int64 `json:"available"`
	Held        int64 `json:"held"`
	Sold        int64 `json:"sold"`
	LedgerUnits int64 `json:"-"`
}

func (b *Books) apply(call Call, items []Item) {
	switch call.Route {
	case TopUp:
		b.Points += topUp
		return
	case Join: // Nothing moves before its turn.
		return
	}
	if call.coupon {
		b.CouponUses++
	}
	sells := call.Route != Hold && call.Route != Cancel
	if sells {
		b.LedgerOrders++
	}
	for _, line := range call.cart {
		if line.quantity == 0 {
			break
		}
		item, units := b.Items[items[line.item].SKU], int64(line.quantity)
		cost, points := call.charge(units * items[line.item].Price)
		switch call.Route {
		case Confirm:
			item.Held -= units
		case Cancel:
			item.Held -= units
			item.Available += units
			b.Points += points
		case Hold:
			item.Held += units
			fallthrough
		default:
			item.Available -= units
			b.Points -= points
		}
		if sells {
			item.Sold += units
			item.LedgerUnits += units
			b.LedgerTotal += cost
		}
	}
}

// Differences lists each way in which the service's books are not what its answers promised.
func (c *Crowd) Differences(service Books) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var found []string
	compare := func(what string, got, want int64) {
		if got != want {
			found = append(found, fmt.Sprintf("%s: the service has %d, its answers add up to %d", what, got, want))
		}
	}
	compare("orders in the ledger", service.LedgerOrders, c.books.LedgerOrders)
	compare("takings in the ledger", service.LedgerTotal, c.books.LedgerTotal)
	compare("customers' points", service.Points, c.books.Points)
	compare("uses of the coupon", service.CouponUses, c.books.CouponUses)
	if c.pastLimit > 0 {
		found = append(found, fmt.Sprintf("%d buyers got more than their limit", c.pastLimit))
	}
	for _, item := range c.items {
		got, want := service.Items[item.SKU], c.books.Items[item.SKU]
		if got == nil {
			found = append(found, item.SKU+" is missing")
			continue
		}
		compare(item.SKU+" available", got.Available, want.Available)
		compare(item.SKU+" held", got.Held, want.Held)
		compare(item.SKU+" sold", got.Sold, want.Sold)
		if got.LedgerUnits > 0 || want.LedgerUnits > service.LeastRanked {
			compare(item.SKU+" units in the ledger", got.LedgerUnits, want.LedgerUnits)
		}
		if want.Available < 0 {
			found = append(found, fmt.Sprintf("%s is oversold by %d", item.SKU, -want.Available))
		}
		if want.Available > 0 && c.refusals > 0 {
			found = append(found, fmt.Sprintf("%d buyers were refused, yet %d of %s are left", c.refusals, want.Available, item.SKU))
		}
	}
	return found
}
