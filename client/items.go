package client

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"net/url"
	"time"
)

// An ItemDefinition is what a seller says about an item.
type ItemDefinition struct {
	// IdempotencyKey is for saving it. The client makes one if it is empty, as it is in an answer.
	IdempotencyKey string `json:"-"`

	Name  string `json:"name"`
	Price int64  `json:"price"`
	// Product groups options, such as sizes.
	Product string `json:"product,omitzero"`
	// InitialStock counts only when the item is created.
	InitialStock int64 `json:"initial_stock,omitzero"`
	Unlimited    bool  `json:"unlimited,omitzero"`
	// Active is true if nil. It is never nil in an answer.
	Active           *bool  `json:"active,omitzero"`
	LimitPerCustomer *int64 `json:"limit_per_customer,omitzero"`
	// LimitGroup names the items that share the limit. The default is the SKU.
	LimitGroup string     `json:"limit_group,omitzero"`
	StartsAt   *time.Time `json:"starts_at,omitempty"`
	EndsAt     *time.Time `json:"ends_at,omitempty"`
	// RestockTo is what each day's close raises Available + Held to.
	RestockTo *int64 `json:"restock_to,omitzero"`
	// LineOpensAt lets orders join the waitlist from then until StartsAt, which must be later.
	LineOpensAt *time.Time `json:"line_opens_at,omitempty"`
	// MaxHeld stops turns and new holds while they would take Held past it.
	MaxHeld *int64 `json:"max_held,omitzero"`
	// LimitPerOrder is the most that one order may have. If it is nil, an item keeps its own: a patch can clear that.
	LimitPerOrder *int64 `json:"limit_per_order,omitzero"`
	// Uses lists the parts that each unit sold also takes. If it is nil, an item keeps its own: a patch can clear that.
	Uses []Quantity `json:"uses,omitzero"`
	// Waitlist names the one that its orders join. If it is empty, an item keeps its own, which at first is the SKU.
	Waitlist string `json:"waitlist,omitzero"`
	// KeepSeconds is how long its free units are kept for a waiting order that needs more. If it is nil, an item
	// keeps its own, which at first is 3,600.
	KeepSeconds *int64 `json:"keep_seconds,omitzero"`
	// ByLocation gives it a stock in each location, from 0. If it is false, an item keeps its own: a patch can clear that.
	ByLocation bool `json:"by_location,omitzero"`
}

// An Item is something for sale, as it stands.
type Item struct {
	Meta `json:"-"`

	SKU string `json:"sku"`
	// Location is set if its price, Active and counts are those of one location. Otherwise the counts are sums.
	Location string `json:"location,omitzero"`
	ItemDefinition
	Available *int64 `json:"available"` // Nil if the item is unlimited.
	Held      int64  `json:"held"`
	Sold      int64  `json:"sold"` // Net of refunds.
	// Kept is the part of Available that is kept for the earliest order of each waitlist.
	Kept int64 `json:"kept"`
	// Sellable is the most units that its stock and its parts' allow, less what is kept. It is nil if none of them is limited.
	Sellable *int64 `json:"sellable"`
	// Purchasable means active, within its sale window, and with a Sellable that is not 0.
	Purchasable bool  `json:"purchasable"`
	Waiting     int64 `json:"waiting"` // Waiting orders whose first choice names it.
	Turns       int64 `json:"turns"`   // Given so far to such orders.
}

// SaveItem creates an item, or replaces its whole definition. It never touches live stock.
// While orders wait for the item, a definition that drops one of its guards gets [ErrInUse].
func (s *ShopClient) SaveItem(ctx context.Context, sku string, definition ItemDefinition) (*Item, error) {
	return fetch[Item](ctx, s.client, keyed(http.MethodPut, s.path("items", sku), definition.IdempotencyKey, definition))
}

// CreateItem creates an item. If the SKU is taken, the error is [ErrAlreadyExists].
func (s *ShopClient) CreateItem(ctx context.Context, sku string, definition ItemDefinition) (*Item, error) {
	return fetch[Item](ctx, s.client, putNew(s.path("items", sku), definition.IdempotencyKey, definition))
}

// An ItemPatch has the fields of an [ItemDefinition] to change. Those that are nil stay.
type ItemPatch struct {
	IdempotencyKey string `json:"-"` // The client makes one if it is empty.

	Name             *string    `json:"name,omitzero"`
	Price            *int64     `json:"price,omitzero"`
	Product          *string    `json:"product,omitzero"`
	Unlimited        *bool      `json:"unlimited,omitzero"`
	Active           *bool      `json:"active,omitzero"`
	LimitPerCustomer *int64     `json:"limit_per_customer,omitzero"`
	LimitGroup       *string    `json:"limit_group,omitzero"`
	StartsAt         *time.Time `json:"starts_at,omitempty"`
	EndsAt           *time.Time `json:"ends_at,omitempty"`
	RestockTo        *int64     `json:"restock_to,omitzero"`
	LineOpensAt      *time.Time `json:"line_opens_at,omitempty"`
	MaxHeld          *int64     `json:"max_held,omitzero"`
	LimitPerOrder    *int64     `json:"limit_per_order,omitzero"`
	Uses             []Quantity `json:"uses,omitzero"`
	Waitlist         *string    `json:"waitlist,omitzero"`
	KeepSeconds      *int64     `json:"keep_seconds,omitzero"`
	ByLocation       *bool      `json:"by_location,omitzero"`

	// Clear names the fields to reset, as the API spells them, such as "ends_at".
	Clear []string `json:"-"`
}

// PatchItem changes some fields of an item, atomically.
func (s *ShopClient) PatchItem(ctx context.Context, sku string, patch ItemPatch) (*Item, error) {
	return sendPatch[Item](ctx, s.client, s.path("items", sku), patch.IdempotencyKey, patch, patch.Clear)
}

// DeleteItem removes an item, which orders keep. While it is held, waited for or a part, the error is [ErrInUse].
func (s *ShopClient) DeleteItem(ctx context.Context, sku string) error {
	return s.DeleteItemWithKey(ctx, sku, "")
}

// DeleteItemWithKey is [ShopClient.DeleteItem] under a given idempotency key, such as that of an
// [UnknownOutcomeError].
func (s *ShopClient) DeleteItemWithKey(ctx context.Context, sku, idempotencyKey string) error {
	return s.client.run(ctx, keyed(http.MethodDelete, s.path("items", sku), idempotencyKey, nil), nil)
}

// Item reads an item.
func (s *ShopClient) Item(ctx context.Context, sku string) (*Item, error) {
	return fetch[Item](ctx, s.client, get(s.path("items", sku), nil))
}

// ItemAt reads an item as it is at a location.
func (s *ShopClient) ItemAt(ctx context.Context, sku, location string) (*Item, error) {
	return fetch[Item](ctx, s.client, get(s.path("items", sku), url.Values{"location": {location}}))
}

// An ItemQuery picks items. Its zero value picks all.
type ItemQuery struct {
	Product  string
	Waitlist string // The one that their orders join.
	Search   string // Words that are each a part of the name or SKU, whatever their order, case and accents.
	Location string // Shows them as they are there.
	Limit    int    // The most to yield, if above zero.
}

// Items yields items by SKU. The list may lag a second.
func (s *ShopClient) Items(ctx context.Context, query ItemQuery) iter.Seq2[*Item, error] {
	return paged[Item](ctx, s.client, s.path("items"), filters{
		"product": query.Product, "waitlist": query.Waitlist, "q": query.Search, "location": query.Location,
	}, query.Limit)
}

// A StockAdjustment has either Add or Set. Set and Expect count Available + Held, as a count of the
// shelf does.
type StockAdjustment struct {
	IdempotencyKey string `json:"-"` // The client makes one if it is empty.

	Add *int64 `json:"add,omitzero"` // Negative to remove.
	Set *int64 `json:"set,omitzero"`
	// Expect has a Set refused with [ErrStockChanged] if the count is another.
	Expect *int64 `json:"expect,omitzero"`
	Reason string `json:"reason,omitzero"`
	// Location is needed for an item that is ByLocation, and refused for another.
	Location string `json:"location,omitzero"`
	// From is another location, from which an Add above zero is moved, atomically.
	From string `json:"from,omitzero"`
}

// AdjustStock adds to an item's stock, or sets it.
func (s *ShopClient) AdjustStock(ctx context.Context, sku string, adjustment StockAdjustment) (*Item, error) {
	return fetch[Item](ctx, s.client, postKeyed(s.path("items", sku, "stock"), adjustment.IdempotencyKey, adjustment))
}

// StockAdjustments yields a SKU's events of the type [EventStockAdjusted], newest first.
func (s *ShopClient) StockAdjustments(ctx context.Context, sku string) iter.Seq2[*Event, error] {
	return s.StockAdjustmentsAt(ctx, sku, "")
}

// StockAdjustmentsAt is [ShopClient.StockAdjustments] for one location.
func (s *ShopClient) StockAdjustmentsAt(ctx context.Context, sku, location string) iter.Seq2[*Event, error] {
	return paged[Event](ctx, s.client, s.path("items", sku, "adjustments"), filters{"location": location}, 0)
}

// A DeletedItem is a SKU that has been deleted. An item may have it again.
type DeletedItem struct {
	SKU   string `json:"sku"`
	Times int64  `json:"times"`
}

// DeletedItems yields them by SKU.
func (s *ShopClient) DeletedItems(ctx context.Context) iter.Seq2[*DeletedItem, error] {
	return paged[DeletedItem](ctx, s.client, s.path("deleted-items"), nil, 0)
}

// A NewItem is one for [ShopClient.CreateItems].
type NewItem struct {
	SKU string `json:"sku"`
	ItemDefinition
}

// CreateItems creates up to 1,000 items, of 1 MiB together, in one request, and returns each one's problem or nil.
// That is [ErrAlreadyExists] if the SKU is taken, even by an earlier attempt of this call. After
// [ErrUnavailable] the item may or may not exist.
func (s *ShopClient) CreateItems(ctx context.Context, items []NewItem) ([]*Problem, error) {
	var answer struct {
		Data []struct {
			Problem *Problem `json:"problem"`
		} `json:"data"`
	}
	request := Request{Method: http.MethodPost, Path: s.path("items"), Body: map[string]any{"items": items}}
	if err := s.client.run(ctx, call{Request: request, effect: repeatable}, &answer); err != nil {
		return nil, err
	} else if len(answer.Data) != len(items) {
		return nil, &UnknownOutcomeError{Err: errors.New("the answer does not have a result for each item")}
	}
	problems := make([]*Problem, len(items))
	for i := range problems {
		problems[i] = answer.Data[i].Problem
	}
	return problems, nil
}
