package shoptest

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/google/uuid"

	"till/shop"
)

// findUpkeep fills the view's lists by going through every order, where the stores use indexes.
func (m *Model) findUpkeep(now shop.Instant) {
	var dueHolds, runOut []*shop.Order
	lines := map[string][]*shop.Order{}
	for _, order := range m.Orders {
		switch {
		case order.Status == shop.Held && order.ExpiresAt <= now:
			dueHolds = append(dueHolds, order)
		case order.Status == shop.Waiting:
			lines[order.Lines[0].SKU] = append(lines[order.Lines[0].SKU], order)
			if order.ExpiresAt <= now && order.Wait.Seconds == 0 {
				runOut = append(runOut, order)
			}
		}
	}
	for _, line := range lines {
		slices.SortFunc(line, shop.CompareInLine)
	}
	slices.SortFunc(dueHolds, func(a, b *shop.Order) int {
		return cmp.Or(cmp.Compare(a.ExpiresAt, b.ExpiresAt), bytes.Compare(a.ID[:], b.ID[:]))
	})
	slices.SortFunc(runOut, func(a, b *shop.Order) int {
		one, other := a.Spot(), b.Spot()
		return cmp.Or(cmp.Compare(a.ExpiresAt, b.ExpiresAt), bytes.Compare(one[:], other[:]))
	})
	if len(runOut) == 0 {
		runOut = m.endedLine(lines, now)
	}
	m.Due, m.Leaving = idsOf(first(dueHolds, shop.ExpiriesPerStep)), idsOf(first(runOut, shop.DeparturesPerStep))
	m.Fronts = m.fronts(lines, now)
}

// HasUpkeep reports whether a step at the given time would do anything unasked.
func (m *Model) HasUpkeep(batch shop.Batch) bool {
	now := m.Head.Time(batch)
	m.findUpkeep(now)
	endsPeriod := now >= m.Head.PeriodStart+m.Settings.PeriodLength()
	return len(m.Due)+len(m.Leaving)+len(m.Fronts) > 0 || batch.Today > m.Head.Day || endsPeriod
}

// endedLine returns those who leave the line in which the sale or an early wait ended first.
func (m *Model) endedLine(lines map[string][]*shop.Order, now shop.Instant) (ended []*shop.Order) {
	earliest := now
	for _, sku := range slices.Backward(slices.Sorted(maps.Keys(lines))) {
		definition := m.State.Definitions[sku]
		leaving := slices.DeleteFunc(slices.Clone(lines[sku]), func(order *shop.Order) bool {
			return order.Wait.Seconds == 0 || definition.WaitEnd(0, order.Wait.Seconds) > now
		})
		slices.SortFunc(leaving, func(a, b *shop.Order) int {
			one, other := a.Spot(), b.Spot()
			return cmp.Or(cmp.Compare(a.Wait.Seconds, b.Wait.Seconds), bytes.Compare(one[:], other[:]))
		})
		at := now + 1
		if len(leaving) > 0 {
			at = definition.WaitEnd(0, leaving[0].Wait.Seconds)
		}
		if end := definition.EndsAt; end != nil && *end <= now {
			at, leaving = min(at, *end), slices.Clone(lines[sku])
			slices.SortStableFunc(leaving, func(a, b *shop.Order) int { return cmp.Compare(a.Lines[0].Quantity, b.Lines[0].Quantity) })
		}
		if at <= earliest {
			ended, earliest = leaving, at
		}
	}
	return ended
}

func (m *Model) fronts(lines map[string][]*shop.Order, now shop.Instant) (fronts [][]uuid.UUID) {
	var due []*shop.Item
	fitting := map[string][]*shop.Order{}
	for _, sku := range slices.Sorted(maps.Keys(lines)) {
		item := m.State.Item(sku)
		listing := item.Listing(now)
		fits := slices.DeleteFunc(slices.Clone(lines[sku]), func(order *shop.Order) bool {
			return listing.Available != nil && order.Lines[0].Quantity > *listing.Available
		})
		if listing.Purchasable && len(fits) > 0 && (listing.MaxHeld == nil || listing.Held+fits[0].Lines[0].Quantity <= *listing.MaxHeld) {
			due, fitting[sku] = append(due, item), fits
		}
	}
	start := func(item *shop.Item) shop.Instant { return *cmp.Or(item.Definition.StartsAt, new(shop.Instant)) }
	slices.SortStableFunc(due, func(a, b *shop.Item) int { return cmp.Compare(start(a), start(b)) })
	due = first(due, shop.FrontsPerStep)
	for _, item := range due {
		fronts = append(fronts, idsOf(first(fitting[item.SKU], int(item.FrontLength(len(due))))))
	}
	return fronts
}

func idsOf(orders []*shop.Order) (ids []uuid.UUID) {
	for _, order := range orders {
		ids = append(ids, order.ID)
	}
	return ids
}
