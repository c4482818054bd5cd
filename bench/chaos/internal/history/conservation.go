package history

import (
	"maps"
	"slices"
	"strings"
)

// tally is a shop's units and points, worked out from its events alone.
type tally struct {
	items  map[string]*stock
	points map[string]int64
	orders map[string]Data
}

type stock struct {
	supplied, held, sold int64
	limit                int64
	taken                map[string]int64 // By customer.
}

func (s *stock) available() int64 { return s.supplied - s.held - s.sold }

// checkConservation replays the events. At no point may units or points be made from nothing,
// and at the end the shop must hold what the replay does.
func (v *Verdict) checkConservation(books *Books) {
	t := tally{items: map[string]*stock{}, points: map[string]int64{}, orders: map[string]Data{}}
	var last int64
	for _, event := range books.Events {
		if event.Seq != last+1 {
			v.problem("the feed goes from event %d to %d", last, event.Seq)
		}
		last = event.Seq
		t.apply(&event, v)
	}

	for _, sku := range slices.Sorted(maps.Keys(books.Items)) {
		got, want := books.Items[sku], t.item(sku)
		if got.Available != want.available() || got.Held != want.held || got.Sold != want.sold {
			v.problem("units not conserved: %q has %d available, %d held and %d sold; its events give %d, %d and %d",
				sku, got.Available, got.Held, got.Sold, want.available(), want.held, want.sold)
		}
	}
	for _, customer := range slices.Sorted(maps.Keys(books.Points)) {
		if got, want := books.Points[customer], t.points[customer]; got != want {
			v.problem("points not conserved: %q has %d; the events give %d", customer, got, want)
		}
	}
}

func (t *tally) item(sku string) *stock {
	if t.items[sku] == nil {
		t.items[sku] = &stock{taken: map[string]int64{}}
	}
	return t.items[sku]
}

func (t *tally) apply(event *Event, v *Verdict) {
	data := &event.Data
	switch {
	case event.Type == "item.saved": // A run saves each item once.
		item := t.item(data.SKU)
		item.supplied, item.limit = data.Available, data.Limit
	case event.Type == "stock.adjusted":
		item := t.item(data.SKU)
		if item.supplied += data.Delta; item.available() != data.Available {
			v.problem("units not conserved: event %d leaves %d of %q; those before it give %d", event.Seq, data.Available, data.SKU, item.available())
		}
	case event.Type == "points.adjusted":
		if t.points[data.Customer] += data.Amount; t.points[data.Customer] != data.Points {
			v.problem("points not conserved: event %d leaves %q %d; those before it give %d", event.Seq, data.Customer, data.Points, t.points[data.Customer])
		}
	case strings.HasPrefix(event.Type, "order."):
		t.changeOrder(event, v)
	}
}

// changeOrder gives back what the order held before the event, then takes what it holds after.
func (t *tally) changeOrder(event *Event, v *Verdict) {
	before, after := t.orders[event.Data.ID], event.Data
	t.orders[after.ID] = after
	t.take(&before, -1)
	t.take(&after, +1)

	for _, line := range after.Lines {
		if line.Refunded > line.Quantity {
			v.problem("event %d refunds %d of %q, of %d bought", event.Seq, line.Refunded, line.SKU, line.Quantity)
		}
	}
	if before.holdsGoods() || !after.holdsGoods() {
		return // It took nothing new.
	}
	for _, line := range after.Lines {
		item := t.item(line.SKU)
		excess := -item.available()
		if item.limit > 0 {
			excess = max(excess, item.taken[after.Customer]-item.limit)
		}
		if excess = min(excess, line.Quantity); excess > 0 {
			v.Oversold += excess
			v.problem("oversold: event %d takes %d of %q past its stock or limit", event.Seq, excess, line.SKU)
		}
	}
	if t.points[after.Customer] < 0 {
		v.problem("overdrawn: event %d leaves %q %d points", event.Seq, after.Customer, t.points[after.Customer])
	}
}

// take moves an order's units and points out of the shop, or with a sign of -1 back into it.
// Every refund of a run restocks.
func (t *tally) take(order *Data, sign int64) {
	if !order.holdsGoods() {
		return
	}
	for _, line := range order.Lines {
		item, units := t.item(line.SKU), sign*(line.Quantity-line.Refunded)
		item.taken[order.Customer] += units
		if order.Status == "held" {
			item.held += units
		} else {
			item.sold += units
		}
		if order.Payment == "points" {
			t.points[order.Customer] -= units * line.UnitPrice
		}
	}
}

func (d *Data) holdsGoods() bool { return d.Status == "held" || d.Status == "confirmed" }
