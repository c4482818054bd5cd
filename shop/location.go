package shop

import "cmp"

// A Location is a branch of the shop.
type Location struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Active bool   `json:"active"`
}

// An Override is what differs about an item at one location. A nil field is the item's own.
type Override struct {
	Price     *int64 `json:"price"`
	Active    *bool  `json:"active"`
	RestockTo *int64 `json:"restock_to"`
}

// With returns the definition as it is where it has an override, which may be nil.
func (d *Definition) With(o *Override) *Definition {
	if o == nil {
		return d
	}
	there := *d
	there.Price, there.RestockTo = *cmp.Or(o.Price, &d.Price), cmp.Or(o.RestockTo, d.RestockTo)
	there.Active = d.Active && (o.Active == nil || *o.Active)
	return &there
}

// StockAt names the stock that the item has for a location, or for none. That of its SKU alone is the sum of
// those by location.
func (d *Definition) StockAt(sku, location string) string {
	if d.ByLocation {
		return Pair(sku, location)
	}
	return sku
}

// A Refill says how far that of the locations' stocks has come, since a day was closed. They sell meanwhile,
// so this is what keeps any from being refilled twice.
type Refill struct {
	Day   Day    `json:"day"`
	After string `json:"after,omitzero"` // A stock.
	Done  bool   `json:"done,omitzero"`
}
