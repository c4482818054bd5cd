package shoptest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"till/shop"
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

// checkUpkeep requires that an event which a look has led to is the one that is due.
func (m *Model) checkUpkeep(e *event.Event) error {
	switch {
	case e.Type == event.OrderHeld && e.Was == shop.Waiting:
		if next := m.scan(e.At); next.order == nil || next.order.ID != e.Order.ID || next.choice != e.Order.Choice {
			return fmt.Errorf("order %s has had the turn of %+v", e.Order.ID, next)
		}
	case e.Type == event.OrderLeft && e.Order.Status == shop.Expired:
		if !m.hasRunOut(m.Orders[e.Order.ID], e.At) {
			return fmt.Errorf("order %s has had to leave early", e.Order.ID)
		}
	case (e.Type == event.OrderHeld || e.Type == event.OrderConfirmed) && e.Was != shop.Held && e.Order.Replaces == nil:
		return m.checkNobodyIsPassed(e)
	case e.Type == event.DayClosed:
		if best := m.Best(e.Day, e.Day, 100); !slices.Equal(best, e.Ranking) {
			return fmt.Errorf("the day has closed with %v, not %v", e.Ranking, best)
		}
		for _, item := range m.Items() {
			if to := item.Definition.RestockTo; to != nil && !item.Definition.Unlimited && !item.Definition.ByLocation && item.Stock.Available+item.Stock.Held < *to {
				return fmt.Errorf("%q has not been refilled", item.SKU)
			}
		}
	}
	return nil
}
