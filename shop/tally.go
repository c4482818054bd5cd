package shop

import "github.com/google/uuid"

// A Tally sums the effects of events. Over a whole chain it is the shop's state; over a stretch
// of one, it is the change to apply to a store. The Go rules, the ledger's projections, a rebuild
// and an audit all learn what an event does from here.
type Tally struct {
	Definitions map[string]Definition
	Stock       map[string]Stock
	Counters    map[Counter]int64
	Sales       map[PaymentDay]Sales
	// Holds has the open holds, and nil for each that has ended.
	Holds map[uuid.UUID]*Order
	// Keys has the period in which each key was last used.
	Keys map[Digest]int64
}

// A PaymentDay is one way of paying on one business day.
type PaymentDay struct {
	Day     Day
	Payment Payment
}

// Sales are a day's takings.
type Sales struct{ Orders, Total, Refunded int64 }

// NewTally returns the tally of no events.
func NewTally() *Tally {
	return &Tally{
		Definitions: map[string]Definition{},
		Stock:       map[string]Stock{},
		Counters:    map[Counter]int64{},
		Sales:       map[PaymentDay]Sales{},
		Holds:       map[uuid.UUID]*Order{},
		Keys:        map[Digest]int64{},
	}
}

// Records counts the things in the tally.
func (t *Tally) Records() int {
	return len(t.Definitions) + len(t.Stock) + len(t.Counters) + len(t.Sales) + len(t.Holds) + len(t.Keys)
}

// Size estimates the work of storing the tally: a hold is many times that of anything else.
func (t *Tally) Size() int { return t.Records() + 7*len(t.Holds) }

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
			t.addStock(e.Item.SKU, Stock{Available: e.Item.Definition.InitialStock})
		}
	case StockAdjusted:
		t.addStock(e.Item.SKU, Stock{Available: e.Delta})
	case PointsAdjusted:
		t.Counters[BalanceOf(e.Balance.Customer)] += e.Delta
	case OrderHeld:
		t.take(e.Order, 1)
		t.hold(e.Order, 1)
		t.Holds[e.Order.ID] = e.Order
	case OrderExtended:
		t.Holds[e.Order.ID] = e.Order
	case OrderConfirmed:
		if e.Was == Held {
			t.endHold(e.Order)
		} else {
			t.take(e.Order, 1)
		}
		t.sell(e.Order)
	case OrderCancelled, OrderExpired:
		t.endHold(e.Order)
		t.take(e.Order, -1)
	case OrderRefunded:
		t.refund(e.Order, e.Day)
	case DayClosed:
	}
}

// take takes an order's stock, allowance and points, or with a sign of -1 gives them back.
func (t *Tally) take(order *Order, sign int64) {
	for i := range order.Lines {
		line := &order.Lines[i]
		t.takeUnits(order, line, sign*line.Quantity, true)
	}
	t.pay(order, sign*order.Total)
}

func (t *Tally) takeUnits(order *Order, line *Line, units int64, moveStock bool) {
	if line.Taken.Stock && moveStock {
		t.addStock(line.SKU, Stock{Available: -units})
	}
	if line.Taken.Group != "" {
		t.Counters[AllowanceOf(order.Customer, line.Taken.Group)] += units
	}
}

func (t *Tally) pay(order *Order, amount int64) {
	if order.Payment == Points {
		t.Counters[BalanceOf(order.Customer)] -= amount
	}
}

func (t *Tally) hold(order *Order, sign int64) {
	for _, line := range order.Lines {
		if line.Taken.Stock {
			t.addStock(line.SKU, Stock{Held: sign * line.Quantity})
		} else {
			t.addStock(line.SKU, Stock{HeldUnlimited: sign * line.Quantity})
		}
	}
}

func (t *Tally) endHold(order *Order) {
	t.hold(order, -1)
	t.Holds[order.ID] = nil
}

func (t *Tally) sell(order *Order) {
	for _, line := range order.Lines {
		t.sellUnits(order, line.SKU, line.Quantity)
	}
	t.addSales(PaymentDay{order.BusinessDate, order.Payment}, Sales{Orders: 1, Total: order.Total})
}

func (t *Tally) sellUnits(order *Order, sku string, units int64) {
	t.addStock(sku, Stock{Sold: units})
	t.Counters[UnitsOf(sku, order.BusinessDate)] += units
}

// refund applies the order's newest refund.
func (t *Tally) refund(order *Order, today Day) {
	refund := order.Refunds[len(order.Refunds)-1]
	for _, line := range refund.Lines {
		t.takeUnits(order, order.line(line.SKU), -line.Quantity, refund.Restock)
		t.sellUnits(order, line.SKU, -line.Quantity)
	}
	t.pay(order, -refund.Amount)
	t.addSales(PaymentDay{today, order.Payment}, Sales{Refunded: refund.Amount})
}

func (t *Tally) addStock(sku string, add Stock) {
	s := t.Stock[sku]
	t.Stock[sku] = Stock{s.Available + add.Available, s.Held + add.Held, s.HeldUnlimited + add.HeldUnlimited, s.Sold + add.Sold}
}

func (t *Tally) addSales(key PaymentDay, add Sales) {
	s := t.Sales[key]
	t.Sales[key] = Sales{s.Orders + add.Orders, s.Total + add.Total, s.Refunded + add.Refunded}
}
