// Package shoptest holds a decider to the Go rules: it makes up random batches, decides them on
// a whole shop in memory, and checks that nothing is created or destroyed on the way.
package shoptest

import (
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
	turns   map[string]int64
	given   map[shop.Counter]int64

	firstSeqs map[string]int64 // By customer.
}

// NewModel returns an empty shop.
func NewModel(settings shop.Settings, head shop.Head) *Model {
	return &Model{
		View:    shop.View{Settings: settings, Head: head, State: shop.NewTally(), Orders: map[uuid.UUID]*shop.Order{}},
		stocked: map[string]int64{}, turns: map[string]int64{}, given: map[shop.Counter]int64{}, firstSeqs: map[string]int64{},
	}
}

// Step takes one step with the Go rules.
func (m *Model) Step(batch shop.Batch) shop.Step {
	m.findUpkeep(m.Head.Time(batch))
	m.Low, m.Ranking = m.low(), m.Best(m.Head.Day, m.Head.Day, shop.ClosedDayRanking)
	m.Customers = map[string]shop.CustomerRead{}
	for _, request := range batch.Requests {
		if erase, ok := request.Command.(*shop.EraseCustomer); ok {
			m.Customers[erase.Customer] = m.Customer(erase.Customer)
		}
	}
	step := m.Decide(batch)
	if step.Entry != nil {
		for i := range step.Entry.Events {
			m.note(&step.Entry.Events[i])
		}
	}
	m.State.Deleted, m.State.Erased = nil, nil // The state is whole, and no change to a store.
	return step
}

func (m *Model) note(e *shop.Event) {
	if customer := e.Customer(); m.firstSeqs[customer] == 0 {
		m.firstSeqs[customer] = e.Seq
	}
	switch {
	case e.Type == shop.ItemSaved && e.Created:
		m.stocked[e.Item.SKU] = e.Item.Definition.InitialStock
	case e.Type == shop.ItemDeleted:
		delete(m.stocked, e.Item.SKU)
		delete(m.turns, e.Item.SKU)
		m.given[shop.DeletionsOf(e.Item.SKU)]++
	case e.Type == shop.OrderHeld && e.Was == shop.Waiting:
		m.turns[e.Order.Lines[0].SKU]++
	case e.Type == shop.StockAdjusted:
		m.stocked[e.Item.SKU] += e.Delta
	case e.Type == shop.PointsAdjusted:
		m.given[shop.BalanceOf(e.Balance.Customer)] += e.Delta
	case e.Type == shop.CustomerErased:
		delete(m.given, shop.BalanceOf(e.Erasure.Customer))
		delete(m.firstSeqs, e.Erasure.Customer)
		for id, order := range m.Orders {
			if order.Customer == e.Erasure.Customer {
				m.Orders[id] = order.Under(e.Erasure.Alias, Mark(order.PaymentReference))
			}
		}
	}
}

// Customer returns what the ledger would know of a customer.
func (m *Model) Customer(customer string) shop.CustomerRead {
	read := shop.CustomerRead{FirstSeq: m.firstSeqs[customer], Epoch: m.Head.Epoch, Seq: m.Head.Seq}
	for _, order := range m.Orders {
		if order.Customer == customer && order.Status.IsOpen() {
			read.OpenOrders++
		}
	}
	for counter := range m.State.Counters {
		if counter.Customer == customer {
			read.Counters = append(read.Counters, counter)
		}
	}
	return read
}

// Standing returns how an order with a ticket is doing.
func (m *Model) Standing(order *shop.Order) shop.Standing {
	sku := order.Lines[0].SKU
	standing := shop.Standing{Status: order.Status, ExpiresAt: order.ExpiresAt, HoldSeconds: order.Wait.HoldSeconds, EarlySeconds: order.Wait.Seconds}
	standing.Item = cmp.Or(m.State.Item(sku), &shop.Item{SKU: sku})
	for _, other := range m.State.Waits {
		if order.Status == shop.Waiting && other != nil && other.Lines[0].SKU == sku && shop.CompareInLine(other, order) <= 0 {
			standing.Place++
		}
	}
	return standing
}

func (m *Model) low() []string {
	skus := slices.DeleteFunc(slices.Sorted(maps.Keys(m.State.Definitions)), func(sku string) bool {
		return m.State.Item(sku).Shortfall() == 0
	})
	return first(skus, shop.RefillsPerStep)
}

// isOfALiveItem reports whether a line's item has not been deleted since.
func (m *Model) isOfALiveItem(line shop.Line) bool {
	definition, found := m.State.Definitions[line.SKU]
	return found && definition.Life == line.Taken.Life
}

// Best ranks the items over some days, from the orders alone.
func (m *Model) Best(from, to shop.Day, limit int) (ranking []shop.Rank) {
	units := map[string]int64{}
	for _, order := range m.Orders {
		if order.Status != shop.Confirmed || order.BusinessDate < from || order.BusinessDate > to {
			continue
		}
		for _, line := range order.Lines {
			if m.isOfALiveItem(line) {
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
	return first(ranking, limit)
}

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }

// Mark is what an erased order keeps of a payment reference, in a ledger whose secret is empty.
func Mark(reference string) string {
	if reference == "" {
		return ""
	}
	return fmt.Sprintf("%x", shop.DigestOf(reference))
}
