package shoptest

import (
	"fmt"
	"maps"
	"slices"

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
	for _, item := range m.Items() {
		for _, used := range item.Definition.Parts() {
			if part := m.Item(used.SKU); part == nil || part.Definition.Uses != nil {
				return fmt.Errorf("%+v uses %+v", item, part)
			}
			books[account.Users.Of(used.SKU)]++
		}
	}
	sumLocations(books)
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
		for taken := range line.Stocks() {
			if m.isAlive(taken.SKU, taken.Life) {
				countStock(books, order, line, taken)
			}
		}
		if !order.Status.IsOpen() && m.isAlive(line.SKU, line.Life) {
			books[account.Units.On(order.BusinessDate, line.SKU)] += kept
		}
	}
	if order.Status == shop.Waiting {
		books[account.Length.Of(order.Waitlist())]++
		books[account.Wanting.OfBoth(order.Waitlist(), order.Want().ID())]++
		for _, sku := range order.Awaits() {
			books[account.Awaited.Of(sku)]++
			books[account.AwaitedIn.OfBoth(sku, order.Waitlist())]++
		}
	}
	own(account.BalanceOf(order.Customer), order.Earned-order.Points)
	for _, refund := range order.Refunds {
		own(account.BalanceOf(order.Customer), refund.Points-refund.Unearned)
	}
	wasExchanged := slices.ContainsFunc(order.Refunds, func(refund shop.Refund) bool { return refund.ReplacedBy != nil })
	for _, claim := range order.Claims {
		if order.Status != shop.Refunded || wasExchanged {
			books[account.Claims.Of(claim.Hash)]++
		}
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

func countStock(books map[account.Name]int64, order *shop.Order, line shop.Line, taken shop.TakenPart) {
	stock := taken.From(order.Location)
	switch {
	case order.Status == shop.Waiting:
		if taken.SKU == line.SKU {
			books[account.Waiting.Of(line.SKU)]++
		}
	case order.Status != shop.Held:
		books[account.Sold.Of(stock)] += (line.Quantity - line.Refunded) * taken.Quantity
	case taken.Stock:
		books[account.Held.Of(stock)] += line.Quantity * taken.Quantity
	default:
		books[account.HeldUnlimited.Of(stock)] += line.Quantity * taken.Quantity
	}
	if taken.Stock {
		books[account.Available.Of(stock)] -= line.Quantity * taken.Quantity
	}
}

// noteRestock counts what an order's last refund has put on the shelves, where they are now, as coming from outside.
func (m *Model) noteRestock(order *shop.Order) {
	refund := order.LastRefund()
	for i := 0; refund.Restock && i < len(refund.Lines); i++ {
		for taken := range order.Line(refund.Lines[i].SKU).Stocks() {
			if taken.Stock {
				m.given[account.Available.Of(m.definition(taken.SKU).StockAt(taken.SKU, refund.Location))] += refund.Lines[i].Quantity * taken.Quantity
			}
		}
	}
}

// sumLocations adds the stocks of the locations to their items'.
func sumLocations(books map[account.Name]int64) {
	for name, value := range maps.Clone(books) {
		if sku, location := shop.Unpair(name.Subject); location != "" && slices.Contains(account.StockOf(name.Subject), name) {
			books[name.Kind.Of(sku)] += value
		}
	}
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
