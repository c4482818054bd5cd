package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// An item is one from its creation to its deletion.
type item struct {
	saved     Data
	deleted   bool
	stocks    map[string]*stock // By location. That of the whole shop has none.
	overrides map[string]Data   // By location.

	waiting, turns int // Of orders whose first choice names it.
	awaited        int // How many choices of waiting orders need it.
	lastAwaited    time.Time
}

func newItem() *item { return &item{stocks: map[string]*stock{}, overrides: map[string]Data{}} }

// A stock is an item's units in one place.
type stock struct {
	item                    *item
	location                string
	supplied, held, sold    int64
	wasStocked, wasRefilled bool // The second is since the day closed.

	gained time.Time // Keeping counts from then at the earliest.
	// sinceKeeping is for how long the shop has been deciding since the latest that keeping may count from.
	sinceKeeping time.Duration
}

// at returns the stock that an order at a location takes from.
func (i *item) at(location string) *stock {
	if !i.saved.ByLocation {
		location = ""
	}
	if i.stocks[location] == nil {
		i.stocks[location] = &stock{item: i, location: location}
	}
	return i.stocks[location]
}

func (s *stock) String() string {
	if s.location == "" {
		return fmt.Sprintf("%q", s.item.saved.SKU)
	}
	return fmt.Sprintf("%q in %s", s.item.saved.SKU, s.location)
}

func (s *stock) available() int64 {
	if s.item.saved.Unlimited {
		return 0
	}
	return s.supplied - s.held - s.sold
}

// gain starts the time of keeping again. It may not if an exchange takes the units back at once.
func (s *stock) gain(event *Event) {
	if s.sinceKeeping, s.wasStocked = 0, true; event.Data.lastRefund().ReplacedBy == "" {
		s.gained = event.At
	}
}

// item returns the item that an event names.
func (r *replay) item(sku string, event *Event) *item {
	if r.items[sku] == nil {
		r.problem("event %d is about %q, and there is no such item", event.Seq, sku)
		return newItem()
	}
	return r.items[sku]
}

func (r *replay) saveItem(event *Event) {
	data := &event.Data
	if r.items[data.SKU] == nil {
		r.items[data.SKU] = newItem()
		r.items[data.SKU].at("").supplied = data.Available
	}
	item := r.items[data.SKU]
	if item.awaited > 0 && data.lacksRuleOf(&item.saved) {
		r.problem("event %d takes a rule from %q while orders wait for it", event.Seq, data.SKU)
	}
	r.followDraw(&item.saved, event)
	item.saved = *data
	r.compareItem(data, item)
}

func (d *Data) lacksRuleOf(old *Data) bool {
	return d.StartsAt.IsZero() && !old.StartsAt.IsZero() || d.MaxHeld == 0 && old.MaxHeld > 0 || d.Limit == 0 && old.Limit > 0 ||
		d.Waitlist != old.Waitlist
}

func (r *replay) adjustStock(event *Event) {
	data := &event.Data
	units := r.item(data.SKU, event).at(data.Location)
	if data.Reason == refilled {
		r.checkRefill(units, event)
	}
	if units.supplied += data.Delta; units.available() != data.Available {
		r.problem("units not conserved: event %d leaves %d of %v; those before it give %d", event.Seq, data.Available, units, units.available())
	}
	if data.Delta > 0 {
		units.gain(event)
	} else if short := -units.available(); short > 0 {
		r.Oversold += short
		r.problem("oversold: event %d takes %d of %v that are not there", event.Seq, short, units)
	}
}

// moveGoods gives back what the order held before the event, then takes what it holds after.
func (r *replay) moveGoods(before *order, event *Event) {
	after := &event.Data
	r.take(&before.Data, before, -1)
	if after.isLive() && !before.isLive() || before.Status == "waiting" {
		before.noteLimits(after.Lines)
	}
	r.take(after, before, +1)
	if event.Type == "order.refunded" {
		r.takeBack(before.items, event)
	}

	for _, line := range after.withParts(after.Lines) {
		item := before.items[line.SKU]
		units, excess := item.at(after.Location), int64(0)
		if after.holdsGoods() && !before.holdsGoods() {
			excess = -units.available()
			if item.deleted {
				r.problem("event %d takes units of %q, which was deleted", event.Seq, line.SKU)
			}
		} else if before.Status == "held" && !after.holdsGoods() {
			units.gain(event)
		}
		if group := before.groups[line.SKU]; after.isLive() && !before.isLive() && group != "" {
			excess = max(excess, r.allowances[share{after.Customer, group}]-item.saved.Limit)
		}
		if excess = min(excess, line.Quantity); excess > 0 {
			r.Oversold += excess
			r.problem("oversold: event %d takes %d of %v past its stock or limit", event.Seq, excess, units)
		}
	}
}

// noteLimits has some lines count against the limits that their items have now.
func (o *order) noteLimits(lines []Line) {
	o.groups = map[string]string{}
	for _, line := range lines {
		if saved := &o.items[line.SKU].saved; saved.Limit > 0 {
			o.groups[line.SKU] = cmp.Or(saved.LimitGroup, line.SKU)
		}
	}
}

// take moves an order's units and allowance out of the shop, or with a sign of -1 back into it.
func (r *replay) take(version *Data, of *order, sign int64) {
	if !version.isLive() {
		return
	}
	for _, line := range version.Lines {
		r.allowances[share{version.Customer, of.groups[line.SKU]}] += sign * (line.Quantity - line.Refunded)
	}
	for _, line := range version.withParts(version.Lines) {
		from, units := of.items[line.SKU].at(version.Location), sign*(line.Quantity-line.Refunded)
		switch version.Status {
		case "held":
			from.held += units
		case "confirmed":
			from.sold += units
		}
	}
}

// takeBack puts a refund's units where it restocks them, if it does.
func (r *replay) takeBack(items map[string]*item, event *Event) {
	order, refund := &event.Data, event.Data.lastRefund()
	for _, line := range order.withParts(refund.Lines) {
		item := items[line.SKU]
		if item == nil {
			continue
		}
		if item.at(order.Location).supplied -= line.Quantity; refund.Restock {
			shelf := item.at(refund.Location)
			shelf.supplied += line.Quantity
			shelf.gain(event)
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
	if flaw := r.miskept(); flaw != "" {
		r.problem("wrongly kept: %s", flaw)
	}
}

func (r *replay) compareItem(got *Data, want *item) {
	sum := stock{item: want}
	for _, units := range want.stocks {
		sum.supplied, sum.held, sum.sold = sum.supplied+units.supplied, sum.held+units.held, sum.sold+units.sold
	}
	r.compareStock(got, &sum)
	if got.Waiting != want.waiting || got.Turns != want.turns {
		r.problem("waitlist miscounted: %q has %d waiting after %d turns; the events through %d give %d and %d",
			got.SKU, got.Waiting, got.Turns, r.previous.Seq, want.waiting, want.turns)
	}
}

func (r *replay) compareStock(got *Data, want *stock) {
	if got.Available != want.available() || got.Held != want.held || got.Sold != want.sold {
		r.problem("units not conserved: %v has %d available, %d held and %d sold; the events through %d give %d, %d and %d",
			want, got.Available, got.Held, got.Sold, r.previous.Seq, want.available(), want.held, want.sold)
	}
}
