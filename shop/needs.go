package shop

import (
	"slices"

	"github.com/google/uuid"
)

// Wanted is state that a View lacks so far.
type Wanted struct {
	Keys      []Digest
	Orders    []uuid.UUID
	SKUs      []string
	Counters  []Counter
	Coupons   []string
	Spots     []Spot
	Customers []string
}

// Needs works out what the rules may look at in a batch. Some of it shows only once other state
// has been read: an order names items, and an item names an allowance. What a rule only gives
// back need not be read, because stores take a step's effects as differences.
type Needs struct {
	wanted   Wanted
	skus     map[string]bool
	counters map[Counter]bool
	coupons  map[string]bool
	itemized map[uuid.UUID]bool
	retaken  map[uuid.UUID]bool
	buyers   map[string][]string // By SKU.
	groups   map[string][]string // By SKU: the batch itself may move an item to another group.
	limited  map[string]bool     // By SKU: it may have a limit at some point in the batch.
}

// NeedsOf asks each request of a batch what it needs.
func NeedsOf(batch Batch) *Needs {
	n := &Needs{
		skus: map[string]bool{}, counters: map[Counter]bool{}, coupons: map[string]bool{},
		itemized: map[uuid.UUID]bool{}, retaken: map[uuid.UUID]bool{},
		buyers: map[string][]string{}, groups: map[string][]string{}, limited: map[string]bool{},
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
	retaken := n.retaken[order.ID]
	if retaken || order.EarnRate > 0 {
		n.counter(BalanceOf(order.Customer))
	}
	if retaken {
		n.use(order.Customer, order.Coupon)
	}
	for _, line := range order.Lines {
		if retaken {
			n.purchase(order.Customer, line.SKU)
		} else if n.itemized[order.ID] || order.Status == Waiting {
			n.item(line.SKU)
		}
	}
}

// Define takes note of a definition that an item has, or of fields that it is about to get.
func (n *Needs) Define(sku string, definition *Definition) {
	if !slices.Contains(n.groups[sku], definition.LimitGroup) {
		n.groups[sku] = append(n.groups[sku], definition.LimitGroup)
	}
	if definition.LimitPerCustomer != nil {
		n.limited[sku] = true
	}
	for _, customer := range n.buyers[sku] {
		n.allowances(customer, sku)
	}
}

func (n *Needs) order(id uuid.UUID) { n.wanted.Orders = append(n.wanted.Orders, id) }

func (n *Needs) orderWithItems(id uuid.UUID) {
	n.order(id)
	n.itemized[id] = true
}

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
	n.allowances(customer, sku)
}

func (n *Needs) allowances(customer, sku string) {
	if !n.limited[sku] {
		return
	}
	for _, group := range n.groups[sku] {
		n.counter(AllowanceOf(customer, group))
	}
}

func (n *Needs) coupon(code string) {
	if !n.coupons[code] {
		n.coupons[code] = true
		n.wanted.Coupons = append(n.wanted.Coupons, code)
		n.counter(UsesOf(code))
	}
}

// use notes that a customer may take a use of a coupon, if there is a code.
func (n *Needs) use(customer, code string) {
	if code != "" {
		n.coupon(code)
		n.counter(OwnUsesOf(customer, code))
	}
}

func (n *Needs) spot(spot Spot) { n.wanted.Spots = append(n.wanted.Spots, spot) }

func (n *Needs) customer(id string) { n.wanted.Customers = append(n.wanted.Customers, id) }
