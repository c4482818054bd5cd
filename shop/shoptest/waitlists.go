package shoptest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// These are the rules of the waitlists once more, by going through every waiting order.

// Waiting returns the orders that wait, each waitlist's from its front.
func (m *Model) Waiting() (orders []*shop.Order) {
	for _, e := range m.State.Open {
		if e.Order.Status == shop.Waiting {
			orders = append(orders, e.Order)
		}
	}
	slices.SortFunc(orders, func(a, b *shop.Order) int {
		if a.Waitlist() != b.Waitlist() {
			return cmp.Or(cmp.Compare(m.served[a.Waitlist()], m.served[b.Waitlist()]), cmp.Compare(a.Waitlist(), b.Waitlist()))
		}
		return cmp.Or(cmp.Compare(a.Wait.Rank, b.Wait.Rank), cmp.Compare(a.Customer, b.Customer))
	})
	return orders
}

// definition returns that of a stock's item.
func (m *Model) definition(stock string) *shop.Definition {
	sku, _ := shop.Unpair(stock)
	return shop.Defined{Value: m.State.Definitions[shop.ItemTopic.Of(sku)]}.Item()
}

func (m *Model) hasRunOut(order *shop.Order, now shop.Instant) bool {
	return order.WaitEnd(m.definition) <= now || !slices.ContainsFunc(order.Choices(), func(choice shop.Choice) bool {
		return !choice.Barred && !m.hasEnded(choice, now)
	})
}

func (m *Model) hasEnded(choice shop.Choice, at shop.Instant) bool {
	return slices.ContainsFunc(choice.Lines, func(line shop.Line) bool { return m.definition(line.SKU).HasEnded(at) })
}

func (m *Model) isOnSale(choice shop.Choice, now shop.Instant) bool {
	return !choice.Barred && !slices.ContainsFunc(choice.Lines, func(line shop.Line) bool {
		return !m.at(line.SKU, choice.Location).OnSale(now) || !m.isOpen(choice.Location)
	})
}

func (m *Model) needsOf(lines []shop.Line, location string) map[string]int64 {
	needs := map[string]int64{}
	for _, line := range lines {
		for taken := range line.Stocks() {
			needs[m.definition(taken.SKU).StockAt(taken.SKU, location)] += line.Quantity * taken.Quantity
		}
	}
	return needs
}

// A scan is what going through the waiting orders finds: the first that can be served, and what is set aside
// for those before it.
type scan struct {
	order  *shop.Order
	choice int64
	kept   map[string]int64
	// barred has the stocks whose max_held alone stops an order, and usable those of any order that the units are enough for.
	barred, usable map[string]bool
}

func (m *Model) scan(now shop.Instant) scan {
	found, keeps := scan{kept: map[string]int64{}, barred: map[string]bool{}, usable: map[string]bool{}}, map[[2]string]bool{}
	for _, order := range m.Waiting() {
		if m.hasRunOut(order, now) {
			continue
		}
		barred := map[string]bool{}
		for place, choice := range order.Choices() {
			if m.isOnSale(choice, now) && m.canServe(&found, m.needsOf(choice.Lines, choice.Location), barred) {
				found.order, found.choice = order, int64(place)
				return found
			}
		}
		maps.Copy(found.barred, barred)
		const fiveMinutes = 300
		if first := order.Choices()[0]; m.isOnSale(first, now) && !m.hasEnded(first, now.PlusSeconds(fiveMinutes)) {
			for stock, units := range m.needsOf(first.Lines, first.Location) {
				if key := [2]string{stock, order.Waitlist()}; !keeps[key] && m.isKeeping(stock, now) {
					keeps[key], found.kept[stock] = true, min(found.kept[stock]+units, m.State.Accounts[account.Available.Of(stock)])
				}
			}
		}
	}
	return found
}

func (m *Model) canServe(found *scan, needs map[string]int64, barred map[string]bool) bool {
	for stock, units := range needs {
		if !m.definition(stock).Unlimited && units > m.State.Accounts[account.Available.Of(stock)]-found.kept[stock] {
			return false
		}
	}
	can := true
	for stock, units := range needs {
		item := m.stocked(stock)
		if found.usable[stock] = true; item.Definition.MaxHeld != nil && item.Held()+units > *item.Definition.MaxHeld {
			barred[stock], can = true, false
		}
		can = can && !found.barred[stock]
	}
	return can
}

func (m *Model) isKeeping(stock string, now shop.Instant) bool {
	item, gained := m.definition(stock), shop.Instant(m.Outlook[account.Gained.Of(stock)])
	return !item.Unlimited && now < cmp.Or(gained, now).PlusSeconds(item.KeepsFor())
}

// checkNobodyIsPassed is for an order that takes stock without having waited.
func (m *Model) checkNobodyIsPassed(e *event.Event) error {
	found := m.scan(e.At)
	for stock, units := range m.needsOf(e.Order.Lines, e.Order.Location) {
		item := m.definition(stock)
		if found.usable[stock] && (!item.Unlimited || item.MaxHeld != nil) ||
			!item.Unlimited && units > m.State.Accounts[account.Available.Of(stock)]-found.kept[stock] {
			return fmt.Errorf("order %s has taken %q from those who wait: %+v", e.Order.ID, stock, found)
		}
	}
	return nil
}

// DueInAWaitlist returns an order that should have its turn or leave, or nil.
func (m *Model) DueInAWaitlist(now shop.Instant) *shop.Order {
	for _, order := range m.Waiting() {
		if m.hasRunOut(order, now) {
			return order
		}
	}
	return m.scan(now).order
}

// CheckOutlook requires, while nothing is due, that no unit is kept or owed without a cause.
func (m *Model) CheckOutlook(now shop.Instant) error {
	found := m.scan(now)
	for stock, kept := range maps.Clone(found.kept) {
		if sku, location := shop.Unpair(stock); location != "" {
			found.kept[sku] += kept
		}
	}
	for _, stock := range m.stocks() {
		isOwed := found.usable[stock] && (!m.definition(stock).Unlimited || m.definition(stock).MaxHeld != nil)
		if m.Outlook[account.Kept.Of(stock)] != found.kept[stock] || isOwed != (m.Outlook[account.Demand.Of(stock)] == account.Owed) {
			return fmt.Errorf("the outlook of %q is wrong: it is %v, and the orders give %+v", stock, m.Outlook, found)
		}
	}
	return nil
}

// Foresee changes the outlook, as a step says.
func (m *Model) Foresee(changes map[account.Name]int64) {
	maps.Copy(m.Outlook, changes)
	maps.DeleteFunc(m.Outlook, func(name account.Name, value int64) bool { return value == 0 || name == post.AllDue })
	for name := range m.Outlook {
		if name.Kind == account.Due {
			m.Outlook[name] = cmp.Or(changes[post.AllDue], m.Outlook[name])
		}
	}
}

// BeginOutlook leaves it as a store has it when it takes the shop over.
func (m *Model) BeginOutlook() {
	m.Outlook, m.served = map[account.Name]int64{}, map[string]int64{}
	for name, orders := range m.State.Accounts {
		if name.Kind == account.Awaited && orders > 0 {
			m.Outlook[account.Due.Of(name.Subject)] = 1
		}
	}
}

// Value returns that of an account of any use.
func (m *Model) Value(name account.Name) int64 { return m.State.Accounts[name] + m.Outlook[name] }
