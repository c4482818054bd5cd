package shop

import (
	"cmp"
	"math"
)

// A Definition is what a seller says about an item. Saving one never touches live stock.
// Both stores keep it by its tags, so a new field needs no more than its zero value as a default.
type Definition struct {
	Name             string      `json:"name"`
	Price            int64       `json:"price"`
	Product          *string     `json:"product"`
	InitialStock     int64       `json:"initial_stock"`
	Unlimited        bool        `json:"unlimited"`
	Active           bool        `json:"active"`
	LimitPerCustomer *int64      `json:"limit_per_customer"`
	LimitGroup       string      `json:"limit_group"`
	StartsAt         *Instant    `json:"starts_at"`
	EndsAt           *Instant    `json:"ends_at"`
	RestockTo        *int64      `json:"restock_to"`
	LineOpensAt      *Instant    `json:"line_opens_at"`
	MaxHeld          *int64      `json:"max_held"`
	LimitPerOrder    *int64      `json:"limit_per_order"`
	Uses             *[]Quantity `json:"uses"`
	Waitlist         *string     `json:"waitlist"`     // Nil for its SKU.
	KeepSeconds      *int64      `json:"keep_seconds"` // Nil for an hour.
	ByLocation       bool        `json:"by_location"`
	Past
}

// WaitlistOf returns the waitlist that orders for the item join, given its SKU.
func (d *Definition) WaitlistOf(sku string) string { return *cmp.Or(d.Waitlist, &sku) }

// KeepsFor returns for how many seconds after a gain its free units are kept for an order that needs more.
func (d *Definition) KeepsFor() int64 { return *cmp.Or(d.KeepSeconds, new(int64(3600))) }

// Past is what the rules keep with a definition, from one save to the next. The API does not show it.
type Past struct {
	// Life counts the items that had the SKU before, and were deleted.
	Life int64 `json:"life,omitzero"`
	// Draw names a draw that was begun in format 2, by the starts_at that it was first made for.
	Draw int64 `json:"draw,omitzero"`
	// Drawn means that the places in that have been shown, so that even an early order joins at the back.
	Drawn bool `json:"drawn,omitzero"`
	// Closes is the item's time among the Starts of its waitlist's draw, if it has had one.
	Closes Instant `json:"closes,omitzero"`
	// Spread means that it has been ByLocation, and Overridden that it has an override somewhere.
	Spread     bool `json:"spread,omitzero"`
	Overridden bool `json:"overridden,omitzero"`
	// OpenedAt keeps an edit that moves starts_at into the past from ending early waits at once.
	OpenedAt Instant `json:"opened_at,omitzero"`
}

// Flaw says which of the times is out of order with another, or is empty.
func (d *Definition) Flaw() Cause {
	switch {
	case d.StartsAt != nil && d.EndsAt != nil && *d.EndsAt <= *d.StartsAt:
		return EndsTooEarly
	case d.LineOpensAt != nil && (d.StartsAt == nil || *d.StartsAt <= *d.LineOpensAt):
		return LineOpensTooLate
	default:
		return ""
	}
}

// HasStarted reports whether starts_at has come.
func (d *Definition) HasStarted(now Instant) bool { return d.StartsAt == nil || now >= *d.StartsAt }

// HasEnded reports whether ends_at has come.
func (d *Definition) HasEnded(now Instant) bool { return d.EndsAt != nil && now >= *d.EndsAt }

// OnSale reports whether the item is active, and within its window.
func (d *Definition) OnSale(now Instant) bool {
	return d.Active && d.HasStarted(now) && !d.HasEnded(now)
}

// TakesEarlyJoiners reports whether the waitlist is open, and the sale is yet to start.
func (d *Definition) TakesEarlyJoiners(now Instant) bool {
	return d.Active && d.LineOpensAt != nil && now >= *d.LineOpensAt && !d.HasStarted(now)
}

// Takes returns what a line of the item would take now, but for its parts.
func (d *Definition) Takes() Taken {
	taken := Taken{Stock: !d.Unlimited, Life: d.Life}
	if d.LimitPerCustomer != nil {
		taken.Group = d.LimitGroup
	}
	return taken
}

// Stock counts an item's units. Available is kept while the item is unlimited, though unused.
type Stock struct {
	Available int64 `json:"available"`
	Held      int64 `json:"held"`
	// HeldUnlimited counts units held while the item was unlimited: they never came off the shelf.
	HeldUnlimited int64 `json:"held_unlimited"`
	Sold          int64 `json:"sold"`

	// These count orders.
	Waiting int64 `json:"orders_waiting,omitzero"`
	Turns   int64 `json:"turns,omitzero"`

	// Kept is the part of Available that is kept for waiting orders.
	Kept int64 `json:"kept,omitzero"`
}

// An Item is something for sale, as it stands.
type Item struct {
	SKU        string     `json:"sku"`
	Definition Definition `json:"definition"`
	Stock      Stock      `json:"stock"`
	Supplies   []Supply   `json:"supplies,omitzero"`

	// If it has a Location, its counts are those that an order there would meet.
	Location string    `json:"location,omitzero"`
	Override *Override `json:"override,omitzero"`
	Closed   bool      `json:"closed,omitzero"` // The location is inactive.
}

// StockName names the stock whose counts it has.
func (i *Item) StockName() string { return i.Definition.StockAt(i.SKU, i.Location) }

// Free returns how many units are there for anyone to take.
func (i *Item) Free() int64 {
	if i.Definition.Unlimited {
		return math.MaxInt64
	}
	return max(0, i.Stock.Available-i.Stock.Kept)
}

// Held leaves out what was held of an item that is limited now: available + held must be the shelf.
func (i *Item) Held() int64 {
	if i.Definition.Unlimited {
		return i.Stock.Held + i.Stock.HeldUnlimited
	}
	return i.Stock.Held
}

// A Listing is an item as the API shows it.
type Listing struct {
	SKU string `json:"sku"`
	Definition
	Available   *int64  `json:"available"`
	Held        int64   `json:"held"`
	Sold        int64   `json:"sold"`
	Purchasable bool    `json:"purchasable"`
	Waiting     int64   `json:"waiting"`
	Turns       int64   `json:"turns"`
	Sellable    *int64  `json:"sellable"`
	Kept        int64   `json:"kept"`
	Location    *string `json:"location"`
}

// Listing returns the item as shown at the given time.
func (i *Item) Listing(now Instant) Listing {
	sellable, there := i.sellable(), i.Definition.With(i.Override)
	listing := Listing{
		SKU:         i.SKU,
		Definition:  *there,
		Held:        i.Held(),
		Sold:        i.Stock.Sold,
		Purchasable: there.OnSale(now) && !i.Closed && (sellable == nil || *sellable > 0),
		Sellable:    sellable,
		Waiting:     i.Stock.Waiting,
		Turns:       i.Stock.Turns,
	}
	listing.Past, listing.Waitlist, listing.KeepSeconds = Past{}, new(i.Definition.WaitlistOf(i.SKU)), new(i.Definition.KeepsFor())
	if !i.Definition.Unlimited {
		listing.Available, listing.Kept = new(i.Stock.Available), i.Stock.Available-i.Free()
	}
	if i.Location != "" {
		listing.Location = &i.Location
	}
	return listing
}

// An ItemPage asks for items in SKU order, after the given SKU, of one product or of all.
type ItemPage struct {
	Product    string
	After      string
	Limit      int
	OnlyActive bool
	// Search has words that are each a part of the name or the SKU. Only the ledger can look for it.
	Search string
	// Waitlist is for the ledger too.
	Waitlist string
	// Location is where to show them.
	Location string
}
