package shop

// A Definition is what a seller says about an item. Saving one never touches live stock.
// Both stores keep it by its tags, so a new field needs no more than its zero value as a default.
type Definition struct {
	Name             string   `json:"name"`
	Price            int64    `json:"price"`
	Product          *string  `json:"product"`
	InitialStock     int64    `json:"initial_stock"`
	Unlimited        bool     `json:"unlimited"`
	Active           bool     `json:"active"`
	LimitPerCustomer *int64   `json:"limit_per_customer"`
	LimitGroup       string   `json:"limit_group"`
	StartsAt         *Instant `json:"starts_at"`
	EndsAt           *Instant `json:"ends_at"`
	RestockTo        *int64   `json:"restock_to"`
	LineOpensAt      *Instant `json:"line_opens_at"`
	MaxHeld          *int64   `json:"max_held"`
	Past
}

// Past is what the rules keep with a definition, from one save to the next. The API does not show it.
type Past struct {
	// Life counts the items that had the SKU before, and were deleted.
	Life int64 `json:"life,omitzero" msgpack:"life,omitempty"`
	// Draw names the draw among early joiners, by the starts_at that it was first made for.
	Draw int64 `json:"draw,omitzero" msgpack:"draw,omitempty"`
	// Drawn means that places have been shown, so that even an early order joins at the back.
	Drawn bool `json:"drawn,omitzero" msgpack:"drawn,omitempty"`
	// OpenedAt keeps an edit that moves starts_at into the past from ending early waits at once.
	OpenedAt Instant `json:"opened_at,omitzero" msgpack:"opened_at,omitempty"`
}

// Flaw returns the field whose time is out of order with another, or "".
func (d *Definition) Flaw() (field string) {
	switch {
	case d.StartsAt != nil && d.EndsAt != nil && *d.EndsAt <= *d.StartsAt:
		return "ends_at"
	case d.LineOpensAt != nil && (d.StartsAt == nil || *d.StartsAt <= *d.LineOpensAt):
		return "line_opens_at"
	default:
		return ""
	}
}

func (d *Definition) hasStarted(now Instant) bool { return d.StartsAt == nil || now >= *d.StartsAt }

func (d *Definition) hasEnded(now Instant) bool { return d.EndsAt != nil && now >= *d.EndsAt }

func (d *Definition) onSale(now Instant) bool {
	return d.Active && d.hasStarted(now) && !d.hasEnded(now)
}

// takesEarlyJoiners reports whether the line is open, and the sale is yet to start.
func (d *Definition) takesEarlyJoiners(now Instant) bool {
	return d.Active && d.LineOpensAt != nil && now >= *d.LineOpensAt && !d.hasStarted(now)
}

// takes returns what a line of the item would take now.
func (d *Definition) takes() Taken {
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

	Waiting Waiters `json:"waiting,omitzero" msgpack:"waiting,omitempty"`
	Turns   int64   `json:"turns,omitzero" msgpack:"turns,omitempty"`
}

// add adds another stock's counts, times a sign.
func (s *Stock) add(other *Stock, sign int64) {
	s.Available += sign * other.Available
	s.Held += sign * other.Held
	s.HeldUnlimited += sign * other.HeldUnlimited
	s.Sold += sign * other.Sold
	s.Turns += sign * other.Turns
	for i, orders := range other.Waiting {
		s.Waiting[i] += sign * orders
	}
}

func (s *Stock) shelf() int64 { return s.Available + s.Held }

// An Item is something for sale, as it stands.
type Item struct {
	SKU        string     `json:"sku"`
	Definition Definition `json:"definition"`
	Stock      Stock      `json:"stock"`
}

// hasFree reports whether so many units are there to be taken.
func (i *Item) hasFree(units int64) bool {
	return i.Definition.Unlimited || i.Stock.Available >= units
}

// held leaves out what was held of an item that is limited now: available + held must be the shelf.
func (i *Item) held() int64 {
	if i.Definition.Unlimited {
		return i.Stock.Held + i.Stock.HeldUnlimited
	}
	return i.Stock.Held
}

// mayHold reports whether max_held allows so many more units.
func (i *Item) mayHold(units int64) bool {
	return i.Definition.MaxHeld == nil || i.held()+units <= *i.Definition.MaxHeld
}

// Shortfall returns how many units the next day close would add.
func (i *Item) Shortfall() int64 {
	if i.Definition.Unlimited || i.Definition.RestockTo == nil {
		return 0
	}
	return max(0, *i.Definition.RestockTo-i.Stock.shelf())
}

// A Listing is an item as the API shows it.
type Listing struct {
	SKU string `json:"sku"`
	Definition
	Available   *int64 `json:"available"`
	Held        int64  `json:"held"`
	Sold        int64  `json:"sold"`
	Purchasable bool   `json:"purchasable"`
	Waiting     int64  `json:"waiting"`
	Turns       int64  `json:"turns"`
}

// Listing returns the item as shown at the given time.
func (i *Item) Listing(now Instant) Listing {
	listing := Listing{
		SKU:         i.SKU,
		Definition:  i.Definition,
		Held:        i.held(),
		Sold:        i.Stock.Sold,
		Purchasable: i.Definition.onSale(now) && i.hasFree(1),
		Waiting:     i.Stock.Waiting.Orders(),
		Turns:       i.Stock.Turns,
	}
	listing.Past = Past{}
	if !i.Definition.Unlimited {
		listing.Available = new(i.Stock.Available)
	}
	return listing
}

// An ItemPage asks for items in SKU order, after the given SKU, of one product or of all.
type ItemPage struct {
	Product    string
	After      string
	Limit      int
	OnlyActive bool
	// Search is a part of the name or the SKU, in any case. Only the ledger can look for it.
	Search string
}

// A Rank is one row of a ranking.
type Rank struct {
	Rank  int    `json:"rank"`
	SKU   string `json:"sku"`
	Name  string `json:"name"`
	Units int64  `json:"units"`
}
