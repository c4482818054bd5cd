package shop

import (
	"iter"
	"math"
	"slices"
)

// Parts returns what each unit sold takes of other items.
func (d *Definition) Parts() []Quantity {
	if d.Uses == nil {
		return nil
	}
	return *d.Uses
}

// A TakenPart records what each unit of a line took of a part. Its flags are as in Taken.
type TakenPart struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
	Stock    bool   `json:"stock"`
	Life     int64  `json:"life,omitzero"`
	Gone     bool   `json:"gone,omitzero"`
	Shared   bool   `json:"shared,omitzero"`
	Pooled   bool   `json:"pooled,omitzero"`
}

// From names the stock that was taken from by an order at a location, or at none.
func (t TakenPart) From(location string) string {
	if t.Shared {
		return t.SKU
	}
	return Pair(t.SKU, location)
}

// Into names the stock that a refund at a location restocks.
func (t TakenPart) Into(location string) string {
	if t.Pooled {
		return t.SKU
	}
	return Pair(t.SKU, location)
}

// Stocks yields what each unit of the line took: first of its own item, then of its parts.
func (l *Line) Stocks() iter.Seq[TakenPart] {
	return func(yield func(TakenPart) bool) {
		more := yield(TakenPart{SKU: l.SKU, Quantity: 1, Stock: l.Stock, Life: l.Life, Gone: l.Gone, Shared: l.Shared, Pooled: l.Pooled})
		for i := 0; more && i < len(l.Parts); i++ {
			more = yield(l.Parts[i])
		}
	}
}

// StockCount returns how many stocks the order's lines name, which is a measure of the work that it causes.
func (o *Order) StockCount() int {
	count := len(o.Lines)
	for i := range o.Lines {
		count += len(o.Lines[i].Parts)
	}
	return count
}

// forgetDeleted marks those of the line's stocks that no longer exist, so that nothing goes back to them.
func (l *Line) forgetDeleted(exists func(sku string, life int64) bool) {
	if !exists(l.SKU, l.Life) {
		l.Stock, l.Gone = false, true
	}
	l.Parts = slices.Clone(l.Parts)
	for i := range l.Parts {
		if part := &l.Parts[i]; !exists(part.SKU, part.Life) {
			part.Stock, part.Gone = false, true
		}
	}
}

// A Supply is a part that is limited: what each unit of an item needs of it, and what it has.
type Supply struct {
	SKU        string `json:"sku"`
	Quantity   int64  `json:"quantity"`
	Available  int64  `json:"available"` // Less what is kept.
	ByLocation bool   `json:"by_location,omitzero"`
}

// SuppliesOf returns an item's limited parts, as a lookup finds them. That gives nil for no such item.
func SuppliesOf(d *Definition, lookUp func(sku string) *Item) (supplies []Supply) {
	for _, part := range d.Parts() {
		if item := lookUp(part.SKU); item != nil && !item.Definition.Unlimited {
			supplies = append(supplies, Supply{part.SKU, part.Quantity, item.Free(), item.Definition.ByLocation})
		}
	}
	return supplies
}

// PartsOf lists the SKUs that some items use, each once.
func PartsOf(items []Item) (skus []string) {
	for i := range items {
		for _, part := range items[i].Definition.Parts() {
			skus = append(skus, part.SKU)
		}
	}
	slices.Sort(skus)
	return slices.Compact(skus)
}

// GiveSupplies gives some items their supplies, from the items that PartsOf names.
func GiveSupplies(items, parts []Item) {
	bySKU := make(map[string]*Item, len(parts))
	for i := range parts {
		bySKU[parts[i].SKU] = &parts[i]
	}
	for i := range items {
		items[i].Supplies = SuppliesOf(&items[i].Definition, func(sku string) *Item { return bySKU[sku] })
	}
}

// sellable returns the most units that the item's stock and its parts' allow, or nil if none is limited.
func (i *Item) sellable() *int64 {
	most := i.Free()
	for _, supply := range i.Supplies {
		most = min(most, supply.Available/supply.Quantity)
	}
	if most == math.MaxInt64 {
		return nil
	}
	return &most
}
