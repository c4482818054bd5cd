package history

import (
	"maps"
	"slices"
	"time"
)

// stock is one item, from its creation to its deletion.
type stock struct {
	saved                Data
	deleted              bool
	supplied, held, sold int64

	line  []*stay // As they joined.
	turns int
	idle  time.Duration // For which a turn has been due.
}

func (s *stock) available() int64 { return s.supplied - s.held - s.sold }

// item returns the item that an event names.
func (r *replay) item(sku string, event *Event) *stock {
	if r.items[sku] == nil {
		r.problem("event %d is about %q, and there is no such item", event.Seq, sku)
		return &stock{}
	}
	return r.items[sku]
}

func (r *replay) saveItem(event *Event) {
	data := &event.Data
	if r.items[data.SKU] == nil {
		r.items[data.SKU] = &stock{supplied: data.Available}
	}
	if item := r.items[data.SKU]; len(item.line) > 0 && data.lacksRuleOf(&item.saved) {
		r.problem("event %d takes a rule from %q while orders wait for it", event.Seq, data.SKU)
	}
	r.items[data.SKU].saved = *data
	r.compareItem(data, r.items[data.SKU])
}

func (d *Data) lacksRuleOf(old *Data) bool {
	return d.StartsAt.IsZero() && !old.StartsAt.IsZero() || d.MaxHeld == 0 && old.MaxHeld > 0 || d.Limit == 0 && old.Limit > 0
}

func (r *replay) adjustStock(event *Event) {
	data := &event.Data
	item := r.item(data.SKU, event)
	if item.supplied += data.Delta; item.available() != data.Available {
		r.problem("units not conserved: event %d leaves %d of %q; those before it give %d", event.Seq, data.Available, data.SKU, item.available())
	}
}

// moveGoods gives back what the order held before the event, then takes what it holds after.
func (r *replay) moveGoods(before *order, event *Event) {
	after := &event.Data
	r.take(&before.Data, before.items, -1)
	r.take(after, before.items, +1)
	if refund := after.lastRefund(); event.Type == "order.refunded" && !refund.Restock {
		for _, line := range after.withParts(refund.Lines) {
			if item := before.items[line.SKU]; item != nil {
				item.supplied -= line.Quantity
			}
		}
	}

	for _, line := range after.withParts(after.Lines) {
		item := before.items[line.SKU]
		var excess int64
		if after.holdsGoods() && !before.holdsGoods() {
			excess = -item.available()
			if item.deleted {
				r.problem("event %d takes units of %q, which was deleted", event.Seq, line.SKU)
			}
		}
		if after.isLive() && !before.isLive() && item.saved.Limit > 0 {
			excess = max(excess, r.allowances[share{after.Customer, line.SKU}]-item.saved.Limit)
		}
		if excess = min(excess, line.Quantity); excess > 0 {
			r.Oversold += excess
			r.problem("oversold: event %d takes %d of %q past its stock or limit", event.Seq, excess, line.SKU)
		}
	}
}

// take moves an order's units and allowance out of the shop, or with a sign of -1 back into it.
func (r *replay) take(order *Data, items map[string]*stock, sign int64) {
	if !order.isLive() {
		return
	}
	for _, line := range order.Lines {
		r.allowances[share{order.Customer, line.SKU}] += sign * (line.Quantity - line.Refunded)
	}
	for _, line := range order.withParts(order.Lines) {
		units := sign * (line.Quantity - line.Refunded)
		switch order.Status {
		case "held":
			items[line.SKU].held += units
		case "confirmed":
			items[line.SKU].sold += units
		}
	}
}

func (r *replay) compareItems(books *Books) {
	got, want := slices.Sorted(maps.Keys(books.Items)), slices.Sorted(maps.Keys(r.items))
	if !slices.Equal(got, want) {
		r.problem("the shop has the items %q; its events give %q", got, want)
		return
	}
	for _, sku := range got {
		r.compareItem(new(books.Items[sku]), r.items[sku])
	}
}

func (r *replay) compareItem(got *Data, want *stock) {
	if got.Available != want.available() || got.Held != want.held || got.Sold != want.sold {
		r.problem("units not conserved: %q has %d available, %d held and %d sold; the events through %d give %d, %d and %d",
			got.SKU, got.Available, got.Held, got.Sold, r.previous.Seq, want.available(), want.held, want.sold)
	}
	if got.Waiting != len(want.line) || got.Turns != want.turns {
		r.problem("line miscounted: %q has %d waiting after %d turns; the events through %d give %d and %d",
			got.SKU, got.Waiting, got.Turns, r.previous.Seq, len(want.line), want.turns)
	}
}
