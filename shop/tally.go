package shop

import (
	"maps"

	"github.com/google/uuid"
)

// A Tally sums the effects of events. Over a whole chain it is the shop's state; over a stretch
// of one, it is the change to apply to a store. The Go rules, the ledger's projections, a rebuild
// and an audit all learn what an event does from here.
type Tally struct {
	Definitions map[string]Definition
	Stock       map[string]Stock
	Coupons     map[string]Coupon
	Counters    map[Counter]int64
	Sales       map[PaymentDay]Sales
	// Holds has the open holds, and nil for each that has ended.
	Holds map[uuid.UUID]*Order
	// Waits has the waiting orders, and nil for each spot that has been left.
	Waits map[Spot]*Order
	// Keys has the period in which each key was last used.
	Keys map[Digest]int64

	// A store drops what it has of these items and customers, before it adds the rest.
	Deleted []string
	Erased  []*Event
	// Debtors have had points taken back, which alone can put a balance below zero.
	Debtors map[string]bool

	unitDays map[Day]bool // Those on which Counters has units.
}

// A PaymentDay is one way of paying on one business day.
type PaymentDay struct {
	Day     Day
	Payment Payment
}

// Sales are a day's takings. The points within them are counted only for external orders.
type Sales struct{ Orders, Total, Refunded, Points, PointsRefunded int64 }

// NewTally returns the tally of no events.
func NewTally() *Tally {
	return &Tally{
		Definitions: map[string]Definition{},
		Stock:       map[string]Stock{},
		Counters:    map[Counter]int64{},
		Sales:       map[PaymentDay]Sales{},
		Holds:       map[uuid.UUID]*Order{},
		Keys:        map[Digest]int64{},
		Coupons:     map[string]Coupon{},
		Waits:       map[Spot]*Order{},
		Debtors:     map[string]bool{},
		unitDays:    map[Day]bool{},
	}
}

// Records counts the things in the tally.
func (t *Tally) Records() int {
	return len(t.Definitions) + len(t.Stock) + len(t.Coupons) + len(t.Counters) + len(t.Sales) +
		len(t.Holds) + len(t.Waits) + len(t.Keys) + len(t.Deleted)
}

// Size estimates the work of storing the tally: some things are many times that of a counter.
func (t *Tally) Size() int {
	return t.Records() + 7*(len(t.Holds)+len(t.Deleted)) + 3*(len(t.Coupons)+len(t.Waits))
}

// Item returns an item that the tally defines, or nil.
func (t *Tally) Item(sku string) *Item {
	definition, ok := t.Definitions[sku]
	if !ok {
		return nil
	}
	return &Item{sku, definition, t.Stock[sku]}
}

// Add applies an event, and remembers its key.
func (t *Tally) Add(e *Event) {
	t.AddEffects(e)
	if !e.Key.IsZero() {
		t.Keys[e.Key.Digest] = e.Period
	}
}

// AddEffects applies an event, leaving its key out.
func (t *Tally) AddEffects(e *Event) {
	switch e.Type {
	case ItemSaved:
		t.Definitions[e.Item.SKU] = e.Item.Definition
		if e.Created {
			t.addStock(e.Item.SKU, &Stock{Available: e.Item.Definition.InitialStock})
		}
	case ItemDeleted:
		t.deleteItem(e.Item.SKU)
	case StockAdjusted:
		t.addStock(e.Item.SKU, &Stock{Available: e.Delta})
	case PointsAdjusted:
		if !e.Balance.Erased {
			t.Counters[BalanceOf(e.Balance.Customer)] += e.Delta
		}
	case CouponSaved:
		t.Coupons[e.Coupon.Code] = e.Coupon.Coupon
	case CustomerErased:
		t.erase(e)
	case OrderWaiting, OrderLeft, OrderHeld, OrderExtended, OrderConfirmed, OrderCancelled, OrderExpired:
		t.move(e.Order, e.Was)
	case OrderRefunded:
		t.refund(e.Order, e.Day)
	case OrderReferenced, OrderClosed, DayClosed:
	}
}

func (t *Tally) deleteItem(sku string) {
	delete(t.Definitions, sku)
	delete(t.Stock, sku)
	for day := range t.unitDays {
		delete(t.Counters, UnitsOf(sku, day))
	}
	t.Counters[DeletionsOf(sku)]++
	t.Deleted = append(t.Deleted, sku)
}

// erase has nothing to do for an event from the ledger, where those before it are marked as erased.
func (t *Tally) erase(e *Event) {
	if customer := e.Erasure.Customer; customer != "" {
		maps.DeleteFunc(t.Counters, func(counter Counter, _ int64) bool { return counter.Customer == customer })
		t.Erased = append(t.Erased, e)
	}
}

// addCounts adds another tally's stock and counters, times a sign.
func (t *Tally) addCounts(other *Tally, sign int64) {
	for sku, change := range other.Stock {
		stock := t.Stock[sku]
		stock.add(&change, sign)
		t.Stock[sku] = stock
	}
	for counter, change := range other.Counters {
		t.Counters[counter] += sign * change
	}
}

func (t *Tally) addStock(sku string, change *Stock) {
	stock := t.Stock[sku]
	stock.add(change, 1)
	t.Stock[sku] = stock
}
