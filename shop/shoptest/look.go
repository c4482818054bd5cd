package shoptest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
)

// These go through every order, where the stores use indexes and timers.

// HoldsEndingBy returns those that have run out at a time, in the order in which they did.
func (m *Model) HoldsEndingBy(now shop.Instant) (ids []uuid.UUID) {
	for id, e := range m.State.Open {
		if e.Order.Status == shop.Held && e.Order.ExpiresAt <= now {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b uuid.UUID) int {
		return cmp.Or(cmp.Compare(m.Orders[a].ExpiresAt, m.Orders[b].ExpiresAt), bytes.Compare(a[:], b[:]))
	})
	return ids
}

// Waitlist returns the orders that wait for an item, from the front.
func (m *Model) Waitlist(sku string) (orders []*shop.Order) {
	for _, e := range m.State.Open {
		if e.Order.Status == shop.Waiting && e.Order.Lines[0].SKU == sku {
			orders = append(orders, e.Order)
		}
	}
	slices.SortFunc(orders, func(a, b *shop.Order) int {
		return cmp.Or(cmp.Compare(a.Wait.Rank, b.Wait.Rank), bytes.Compare(new(a.Waiter())[:], new(b.Waiter())[:]))
	})
	return orders
}

func hasRunOut(order *shop.Order, item *shop.Item, now shop.Instant) bool {
	return item.Definition.WaitEnd(order) <= now || item.Definition.HasEnded(now)
}

// nextTurn returns the first order that the free units are enough for, unless max_held stops it.
func (m *Model) nextTurn(item *shop.Item, now shop.Instant) *shop.Order {
	for _, order := range m.Waitlist(item.SKU) {
		if wanted := order.Lines[0].Quantity; item.Definition.OnSale(now) && !hasRunOut(order, item, now) && wanted <= item.Free() {
			if most := item.Definition.MaxHeld; most != nil && item.Held()+wanted > *most {
				return nil
			}
			return order
		}
	}
	return nil
}

// DueInAWaitlist returns an order of each waitlist in which one should have its turn or leave, by SKU.
func (m *Model) DueInAWaitlist(now shop.Instant) (due []*shop.Order) {
	for topic := range m.State.Definitions {
		if topic.Kind != shop.ItemTopic || m.State.Accounts[account.Waiting.Of(topic.Name)] == 0 {
			continue
		}
		item, waiting := m.Item(topic.Name), m.Waitlist(topic.Name)
		if i := slices.IndexFunc(waiting, func(order *shop.Order) bool { return hasRunOut(order, item, now) }); i >= 0 {
			due = append(due, waiting[i])
		} else if order := m.nextTurn(item, now); order != nil {
			due = append(due, order)
		}
	}
	slices.SortFunc(due, func(a, b *shop.Order) int { return cmp.Compare(a.Lines[0].SKU, b.Lines[0].SKU) })
	return due
}

// checkUpkeep requires that an event which a look has led to is the one that is due.
func (m *Model) checkUpkeep(e *event.Event) error {
	switch {
	case e.Type == event.OrderHeld && e.Was == shop.Waiting:
		if next := m.nextTurn(m.Item(e.Order.Lines[0].SKU), e.At); next == nil || next.ID != e.Order.ID {
			return fmt.Errorf("order %s has had the turn of %+v", e.Order.ID, next)
		}
	case e.Type == event.OrderLeft && e.Order.Status == shop.Expired:
		if !hasRunOut(m.Orders[e.Order.ID], m.Item(e.Order.Lines[0].SKU), e.At) {
			return fmt.Errorf("order %s has had to leave early", e.Order.ID)
		}
	case e.Type == event.DayClosed:
		if best := m.Best(e.Day, e.Day, 100); !slices.Equal(best, e.Ranking) {
			return fmt.Errorf("the day has closed with %v, not %v", e.Ranking, best)
		}
		for _, item := range m.Items() {
			if to := item.Definition.RestockTo; to != nil && !item.Definition.Unlimited && item.Stock.Available+item.Stock.Held < *to {
				return fmt.Errorf("%q has not been refilled", item.SKU)
			}
		}
	}
	return nil
}
