package shoptest

import (
	"cmp"
	"fmt"
	"maps"

	"till/shop"
)

// CheckBooks works the state out from the orders and from what came in, and compares.
func (m *Model) CheckBooks() error {
	stock, counters := map[string]shop.Stock{}, maps.Clone(m.given)
	for sku, units := range m.stocked {
		stock[sku] = shop.Stock{Available: units, Turns: m.turns[sku]}
	}
	debtors := map[string]bool{}
	for _, order := range m.Orders {
		if err := checkRefunds(order); err != nil {
			return fmt.Errorf("order %s: %w", order.AppendJSON(nil), err)
		}
		debtors[order.Customer] = debtors[order.Customer] || order.Earned > 0 && len(order.Refunds) > 0
		for _, line := range order.Lines {
			if m.isOfALiveItem(line) {
				stock[line.SKU] = withLine(stock[line.SKU], order, line)
			}
		}
		if order.Status != shop.Cancelled && order.Status != shop.Expired {
			m.count(counters, order)
		}
	}
	for sku, s := range stock {
		if s.Available < 0 {
			return fmt.Errorf("%q is oversold: %+v", sku, s)
		}
	}
	for counter, value := range counters {
		if value < 0 && (counter.Family != shop.Balances || !debtors[counter.Customer]) {
			return fmt.Errorf("%s is %d", counter, value)
		}
	}
	return cmp.Or(same(stock, m.State.Stock), same(counters, m.State.Counters))
}

// count adds an order that is open or was sold.
func (m *Model) count(counters map[shop.Counter]int64, order *shop.Order) {
	own := func(counter shop.Counter, amount int64) {
		if !order.Erased {
			counters[counter] += amount
		}
	}
	for _, line := range order.Lines {
		kept := line.Quantity - line.Refunded
		if line.Taken.Group != "" {
			own(shop.AllowanceOf(order.Customer, line.Taken.Group), kept)
		}
		if !order.Status.IsOpen() && m.isOfALiveItem(line) {
			counters[shop.UnitsOf(line.SKU, order.BusinessDate)] += kept
		}
	}
	own(shop.BalanceOf(order.Customer), order.Earned-order.Points)
	for _, refund := range order.Refunds {
		own(shop.BalanceOf(order.Customer), refund.Points-refund.Unearned)
	}
	if order.Coupon != "" && order.Status != shop.Refunded {
		counters[shop.UsesOf(order.Coupon)]++
		own(shop.OwnUsesOf(order.Customer, order.Coupon), 1)
	}
}

// checkRefunds requires that refunds never pass what was paid, and that a whole one returns just that.
func checkRefunds(order *shop.Order) error {
	total, points, earned := order.Total, order.Points, order.Earned
	for _, refund := range order.Refunds {
		total, points, earned = total-refund.Total, points-refund.Points, earned-refund.Unearned
		if min(refund.Points, refund.Total-refund.Points, refund.Unearned, points, total-points, earned) < 0 {
			return fmt.Errorf("the refund %+v is out of range", refund)
		}
	}
	if order.Status == shop.Refunded && total+points+earned != 0 {
		return fmt.Errorf("it is refunded, but keeps %d, of which %d in points, and %d earned", total, points, earned)
	}
	return nil
}

func withLine(s shop.Stock, order *shop.Order, line shop.Line) shop.Stock {
	switch {
	case order.Status == shop.Cancelled, order.Status == shop.Expired:
		return s
	case order.Status == shop.Waiting:
		s.Waiting[line.Quantity-1]++
	case order.Status != shop.Held:
		s.Sold += line.Quantity - line.Refunded
	case line.Taken.Stock:
		s.Held += line.Quantity
	default:
		s.HeldUnlimited += line.Quantity
	}
	if line.Taken.Stock {
		s.Available -= line.Quantity - restocked(order, line.SKU)
	}
	return s
}

func restocked(order *shop.Order, sku string) (units int64) {
	for _, refund := range order.Refunds {
		for _, returned := range refund.Lines {
			if refund.Restock && returned.SKU == sku {
				units += returned.Quantity
			}
		}
	}
	return units
}

func same[K, V comparable](books, state map[K]V) error {
	for _, keys := range []map[K]V{books, state} {
		for key := range keys {
			if books[key] != state[key] {
				return fmt.Errorf("%v: the orders give %+v, the state has %+v", key, books[key], state[key])
			}
		}
	}
	return nil
}
