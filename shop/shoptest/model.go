// Package shoptest holds a decider to the Go rules: it makes up random batches, decides them on
// a whole shop in memory, and checks that nothing is created or destroyed on the way.
package shoptest

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"till/shop"
)

// A Model is a whole shop in memory.
type Model struct {
	shop.View
	// What has come in from outside, to check the books against.
	stocked map[string]int64
	topUps  map[shop.Counter]int64
}

// NewModel returns an empty shop.
func NewModel(settings shop.Settings, head shop.Head) *Model {
	return &Model{
		View:    shop.View{Settings: settings, Head: head, State: shop.NewTally(), Orders: map[uuid.UUID]*shop.Order{}},
		stocked: map[string]int64{}, topUps: map[shop.Counter]int64{},
	}
}

// Step takes one step with the Go rules.
func (m *Model) Step(batch shop.Batch) shop.Step {
	m.Due, m.Low, m.Ranking = m.due(m.Head.Time(batch)), m.low(), m.Best(m.Head.Day, m.Head.Day, shop.ClosedDayRanking)
	step := m.Decide(batch)
	if step.Entry != nil {
		for _, e := range step.Entry.Events {
			switch {
			case e.Created:
				m.stocked[e.Item.SKU] += e.Item.Definition.InitialStock
			case e.Type == shop.StockAdjusted:
				m.stocked[e.Item.SKU] += e.Delta
			case e.Type == shop.PointsAdjusted:
				m.topUps[shop.BalanceOf(e.Balance.Customer)] += e.Delta
			}
		}
	}
	return step
}

func (m *Model) due(now shop.Instant) (ids []uuid.UUID) {
	for id, order := range m.Orders {
		if order.Status == shop.Held && order.ExpiresAt <= now {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b uuid.UUID) int {
		return cmp.Or(cmp.Compare(m.Orders[a].ExpiresAt, m.Orders[b].ExpiresAt), bytes.Compare(a[:], b[:]))
	})
	return ids[:min(len(ids), shop.ExpiriesPerStep)]
}

func (m *Model) low() []string {
	skus := slices.DeleteFunc(slices.Sorted(maps.Keys(m.State.Definitions)), func(sku string) bool {
		return m.State.Item(sku).Shortfall() == 0
	})
	return skus[:min(len(skus), shop.RefillsPerStep)]
}

// Best ranks the items over some days, from the orders alone.
func (m *Model) Best(from, to shop.Day, limit int) (ranking []shop.Rank) {
	units := map[string]int64{}
	for _, order := range m.Orders {
		if order.Status == shop.Confirmed && order.BusinessDate >= from && order.BusinessDate <= to {
			for _, line := range order.Lines {
				units[line.SKU] += line.Quantity - line.Refunded
			}
		}
	}
	for sku, n := range units {
		if n > 0 {
			ranking = append(ranking, shop.Rank{SKU: sku, Name: m.State.Definitions[sku].Name, Units: n})
		}
	}
	slices.SortFunc(ranking, func(a, b shop.Rank) int { return cmp.Or(cmp.Compare(b.Units, a.Units), cmp.Compare(a.SKU, b.SKU)) })
	for i := range ranking {
		ranking[i].Rank = i + 1
	}
	return ranking[:min(len(ranking), limit)]
}

// CheckBooks works the state out from the orders and from what came in, and compares.
func (m *Model) CheckBooks() error {
	stock, counters := map[string]shop.Stock{}, maps.Clone(m.topUps)
	for sku, units := range m.stocked {
		stock[sku] = shop.Stock{Available: units}
	}
	for _, order := range m.Orders {
		if order.Status == shop.Cancelled || order.Status == shop.Expired {
			continue
		}
		for _, line := range order.Lines {
			kept := line.Quantity - line.Refunded
			stock[line.SKU] = withLine(stock[line.SKU], order, line)
			if line.Taken.Group != "" {
				counters[shop.AllowanceOf(order.Customer, line.Taken.Group)] += kept
			}
			if order.Status != shop.Held {
				counters[shop.UnitsOf(line.SKU, order.BusinessDate)] += kept
			}
			if order.Payment == shop.Points {
				counters[shop.BalanceOf(order.Customer)] -= kept * line.UnitPrice
			}
		}
	}
	for sku, s := range stock {
		if s.Available < 0 {
			return fmt.Errorf("%q is oversold: %+v", sku, s)
		}
	}
	for counter, value := range counters {
		if value < 0 {
			return fmt.Errorf("%s is %d", counter, value)
		}
	}
	return cmp.Or(same(stock, m.State.Stock), same(counters, m.State.Counters))
}

func withLine(s shop.Stock, order *shop.Order, line shop.Line) shop.Stock {
	switch {
	case order.Status != shop.Held:
		s.Sold += line.Quantity - line.Refunded
	case line.Taken.Stock:
		s.Held += line.Quantity
	default:
		s.HeldUnlimited += line.Quantity
	}
	if line.Taken.Stock {
		s.Available -= line.Quantity
		for _, refund := range order.Refunds {
			for _, returned := range refund.Lines {
				if refund.Restock && returned.SKU == line.SKU {
					s.Available += returned.Quantity
				}
			}
		}
	}
	return s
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
