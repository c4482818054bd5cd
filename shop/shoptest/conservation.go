package shoptest

import (
	"fmt"
	"maps"

	"till/shop"
	"till/shop/account"
)

// CheckBooks works the state out from the orders and from what came in, and compares.
func (m *Model) CheckBooks() error {
	books, debtors := maps.Clone(m.given), map[string]bool{}
	for _, order := range m.Orders {
		if err := checkRefunds(order); err != nil {
			return fmt.Errorf("order %s: %w", order.AppendJSON(nil), err)
		}
		debtors[order.Customer] = debtors[order.Customer] || order.Earned > 0 && len(order.Refunds) > 0
		if order.Status != shop.Cancelled && order.Status != shop.Expired {
			m.count(books, order)
		}
	}
	for name, value := range books {
		if value < 0 && (name.Kind != account.Balance || !debtors[name.Customer]) {
			return fmt.Errorf("%s is %d", name, value)
		}
	}
	state := maps.Clone(m.State.Accounts)
	maps.DeleteFunc(state, func(name account.Name, _ int64) bool { return name.Kind.Use() == account.Report })
	return same(books, state)
}

// count adds an order that is open or was sold.
func (m *Model) count(books map[account.Name]int64, order *shop.Order) {
	own := func(name account.Name, amount int64) {
		if !order.Erased {
			books[name] += amount
		}
	}
	for _, line := range order.Lines {
		kept := line.Quantity - line.Refunded
		if line.Taken.Group != "" {
			own(account.Allowance.For(order.Customer, line.Taken.Group), kept)
		}
		if m.isOfALiveItem(line) {
			countStock(books, order, line)
		}
		if !order.Status.IsOpen() && m.isOfALiveItem(line) {
			books[account.Units.On(order.BusinessDate, line.SKU)] += kept
		}
	}
	own(account.BalanceOf(order.Customer), order.Earned-order.Points)
	for _, refund := range order.Refunds {
		own(account.BalanceOf(order.Customer), refund.Points-refund.Unearned)
	}
	if order.Coupon != "" && (order.Status != shop.Refunded || order.PassedOn) {
		books[account.Uses.Of(order.Coupon)]++
		own(account.OwnUses.For(order.Customer, order.Coupon), 1)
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

func countStock(books map[account.Name]int64, order *shop.Order, line shop.Line) {
	switch {
	case order.Status == shop.Waiting:
		books[account.Waiting.Of(line.SKU)]++
		books[account.LengthOf(shop.Queue{SKU: line.SKU, Quantity: line.Quantity})]++
	case order.Status != shop.Held:
		books[account.Sold.Of(line.SKU)] += line.Quantity - line.Refunded
	case line.Taken.Stock:
		books[account.Held.Of(line.SKU)] += line.Quantity
	default:
		books[account.HeldUnlimited.Of(line.SKU)] += line.Quantity
	}
	if line.Taken.Stock {
		books[account.Available.Of(line.SKU)] -= line.Quantity - restocked(order, line.SKU)
	}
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
				return fmt.Errorf("%v should be %+v, and is %+v", key, books[key], state[key])
			}
		}
	}
	return nil
}
