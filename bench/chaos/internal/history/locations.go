package history

import (
	"cmp"
	"maps"
	"slices"
)

// refilled is the reason that till gives the events of a refill.
const refilled = "restock"

// A branch is a location. The shop as a whole is one too, with no name, and never closes.
type branch struct {
	isClosed bool
}

func (r *replay) branch(location string, event *Event) *branch {
	if r.branches[location] == nil {
		r.problem("event %d is at %q, and there is no such location", event.Seq, location)
		return &branch{}
	}
	return r.branches[location]
}

func (r *replay) saveLocation(event *Event) {
	id := event.Data.ID
	r.branches[id] = cmp.Or(r.branches[id], &branch{})
	r.branches[id].isClosed = !event.Data.Active
}

// termsAt returns the price and the restock_to of an item at a location. No override of a run is 0.
func (i *item) termsAt(location string) (price, restockTo int64) {
	differs := i.overrides[location]
	return cmp.Or(differs.Price, i.saved.Price), cmp.Or(differs.RestockTo, i.saved.RestockTo)
}

// checkMove finds half of a move without the other half beside it. Nothing else in a run takes stock off a shelf.
func (r *replay) checkMove(event *Event) {
	out, in := &r.previous.Data, &event.Data
	asked := r.requests[in.Reason]
	left, arrives := r.previous.Type == "stock.adjusted" && out.Delta < 0, event.Type == "stock.adjusted" && in.Delta > 0 && asked.From != ""
	whole := left && arrives && out.Reason == in.Reason && out.SKU == in.SKU && out.Delta == -in.Delta && out.Location == asked.From
	if !whole && (left || arrives) {
		r.problem("half a move: events %d and %d are not the same units leaving one location for another", r.previous.Seq, r.previous.Seq+1)
	}
}

// isLow reports whether a refill would raise the stock.
func (r *replay) isLow(s *stock) bool {
	_, restockTo := s.item.termsAt(s.location)
	at := r.branches[s.location]
	return at != nil && !at.isClosed && (s.location == "" || s.wasStocked) && s.available()+s.held < restockTo
}

// closeDay begins the refill of the locations' stocks.
func (r *replay) closeDay() {
	r.isRefilling, r.unfilled = len(r.branches) > 1, nil
	for _, sku := range slices.Sorted(maps.Keys(r.items)) {
		for _, location := range slices.Sorted(maps.Keys(r.items[sku].stocks)) {
			units := r.items[sku].stocks[location]
			if units.wasRefilled = false; location != "" {
				r.unfilled = append(r.unfilled, units)
			}
		}
	}
}

// followRefill forgets the stocks that have not been low all the time since the close.
func (r *replay) followRefill(event *Event) {
	r.unfilled = slices.DeleteFunc(r.unfilled, func(s *stock) bool { return !r.isLow(s) })
	if event.Type != "day.refilled" {
		return
	}
	for _, units := range r.unfilled {
		r.problem("wrong refill: event %d ends one that has left out %v", event.Seq, units)
	}
	r.isRefilling, r.unfilled = false, nil
}

// checkRefill judges one stock's, before it is made.
func (r *replay) checkRefill(units *stock, event *Event) {
	var want int64
	if _, restockTo := units.item.termsAt(units.location); r.isLow(units) {
		want = restockTo - units.available() - units.held
	}
	if event.Data.Delta != want {
		r.problem("wrong refill: event %d adds %d of %v, not %d", event.Seq, event.Data.Delta, units, want)
	}
	if units.wasRefilled || units.location != "" && !r.isRefilling {
		r.problem("wrong refill: event %d is a second one in a day for %v, or comes after its end", event.Seq, units)
	}
	units.wasRefilled = true
}

func (r *replay) compareBranches(books *Books) {
	for _, location := range slices.Sorted(maps.Keys(books.Branches)) {
		for _, sku := range slices.Sorted(maps.Keys(books.Branches[location])) {
			if item := r.items[sku]; item != nil {
				r.compareStock(new(books.Branches[location][sku]), item.at(location))
			}
		}
	}
	if r.isRefilling {
		r.problem("wrong refill: that of the last day never ends")
	}
}
