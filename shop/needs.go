package shop

import (
	"slices"

	"github.com/google/uuid"
)

// Wanted is state that a View lacks so far.
type Wanted struct {
	Keys     []Digest
	Orders   []uuid.UUID
	SKUs     []string
	Counters []Counter
}

// IsEmpty reports whether nothing is wanted.
func (w Wanted) IsEmpty() bool {
	return len(w.Keys)+len(w.Orders)+len(w.SKUs)+len(w.Counters) == 0
}

// Needs works out what the rules may look at in a batch. Some of it shows only once other state
// has been read: an order names items, and an item names an allowance. What a rule only gives
// back need not be read, because stores take a step's effects as differences.
type Needs struct {
	wanted   Wanted
	skus     map[string]bool
	counters map[Counter]bool
	retaken  map[uuid.UUID]bool
	buyers   map[string][]string // By SKU.
	groups   map[string][]string // By SKU: the batch itself may move an item to another group.
}

// NeedsOf asks each request of a batch what it needs.
func NeedsOf(batch Batch) *Needs {
	n := &Needs{
		skus: map[string]bool{}, counters: map[Counter]bool{}, retaken: map[uuid.UUID]bool{},
		buyers: map[string][]string{}, groups: map[string][]string{},
	}
	for _, request := range batch.Requests {
		if !request.Key.IsZero() {
			n.wanted.Keys = append(n.wanted.Keys, request.Key.Digest)
		}
		request.Command.need(n)
	}
	return n
}

// Take returns what has come to be wanted since it was last called.
func (n *Needs) Take() Wanted {
	wanted := n.wanted
	n.wanted = Wanted{}
	return wanted
}

// Found takes note of an order that has been read.
func (n *Needs) Found(order *Order) {
	if !n.retaken[order.ID] {
		return
	}
	n.counter(BalanceOf(order.Customer))
	for _, line := range order.Lines {
		n.purchase(order.Customer, line.SKU)
	}
}

// Define takes note of a definition that an item has, or is about to get.
func (n *Needs) Define(sku string, definition *Definition) {
	group := definition.takes().Group
	if group == "" || slices.Contains(n.groups[sku], group) {
		return
	}
	n.groups[sku] = append(n.groups[sku], group)
	for _, customer := range n.buyers[sku] {
		n.counter(AllowanceOf(customer, group))
	}
}

func (n *Needs) order(id uuid.UUID) { n.wanted.Orders = append(n.wanted.Orders, id) }

// retake notes that an order may have to take its goods again.
func (n *Needs) retake(id uuid.UUID) { n.retaken[id] = true }

func (n *Needs) item(sku string) {
	if !n.skus[sku] {
		n.skus[sku] = true
		n.wanted.SKUs = append(n.wanted.SKUs, sku)
	}
}

func (n *Needs) counter(counter Counter) {
	if !n.counters[counter] {
		n.counters[counter] = true
		n.wanted.Counters = append(n.wanted.Counters, counter)
	}
}

func (n *Needs) purchase(customer, sku string) {
	n.item(sku)
	n.buyers[sku] = append(n.buyers[sku], customer)
	for _, group := range n.groups[sku] {
		n.counter(AllowanceOf(customer, group))
	}
}
