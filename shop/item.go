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
}

func (d *Definition) onSale(now Instant) bool {
	return d.Active && (d.StartsAt == nil || now >= *d.StartsAt) && (d.EndsAt == nil || now < *d.EndsAt)
}

// takes returns what a line of the item would take now.
func (d *Definition) takes() Taken {
	taken := Taken{Stock: !d.Unlimited}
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
}

func (s Stock) shelf() int64 { return s.Available + s.Held }

// An Item is something for sale, as it stands.
type Item struct {
	SKU        string     `json:"sku"`
	Definition Definition `json:"definition"`
	Stock      Stock      `json:"stock"`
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
}

// Listing returns the item as shown at the given time.
func (i *Item) Listing(now Instant) Listing {
	listing := Listing{
		SKU:         i.SKU,
		Definition:  i.Definition,
		Held:        i.Stock.Held,
		Sold:        i.Stock.Sold,
		Purchasable: i.Definition.onSale(now) && (i.Definition.Unlimited || i.Stock.Available > 0),
	}
	if i.Definition.Unlimited {
		listing.Held += i.Stock.HeldUnlimited
	} else { // Available + held must be the shelf, which set and expect count.
		listing.Available = new(i.Stock.Available)
	}
	return listing
}

// An ItemPage asks for items in SKU order, after the given SKU, of one product or of all.
type ItemPage struct {
	Product string
	After   string
	Limit   int
}

// A Rank is one row of a ranking.
type Rank struct {
	Rank  int    `json:"rank"`
	SKU   string `json:"sku"`
	Name  string `json:"name"`
	Units int64  `json:"units"`
}
