package client

import (
	"context"
	"iter"
	"net/http"
)

// A LocationDefinition is what a seller says about one of a chain's branches.
type LocationDefinition struct {
	// IdempotencyKey is for saving it. The client makes one if it is empty, as it is in an answer.
	IdempotencyKey string `json:"-"`

	Name string `json:"name"`
	// Active is true if nil. It is never nil in an answer.
	Active *bool `json:"active,omitzero"`
}

// A Location is a branch of a shop.
type Location struct {
	Meta `json:"-"`

	ID string `json:"id"`
	LocationDefinition
}

// SaveLocation creates a location, or replaces it.
func (s *ShopClient) SaveLocation(ctx context.Context, id string, definition LocationDefinition) (*Location, error) {
	return fetch[Location](ctx, s.client, keyed(http.MethodPut, s.path("locations", id), definition.IdempotencyKey, definition))
}

// Location reads a location.
func (s *ShopClient) Location(ctx context.Context, id string) (*Location, error) {
	return fetch[Location](ctx, s.client, get(s.path("locations", id), nil))
}

// Locations yields them by id. A location's key sees only its own.
func (s *ShopClient) Locations(ctx context.Context) iter.Seq2[*Location, error] {
	return paged[Location](ctx, s.client, s.path("locations"), nil, 0)
}

// An Override is what differs about an item at a location. A field that is nil is the item's own.
type Override struct {
	IdempotencyKey string `json:"-"` // The client makes one if it is empty.

	Price *int64 `json:"price,omitzero"`
	// Active cannot put an inactive item on sale.
	Active    *bool  `json:"active,omitzero"`
	RestockTo *int64 `json:"restock_to,omitzero"`
}

// OverrideItem replaces all that differs about an item at a location, and returns the item as it is there.
func (s *ShopClient) OverrideItem(ctx context.Context, sku, location string, differs Override) (*Item, error) {
	return fetch[Item](ctx, s.client, keyed(http.MethodPut, s.path("items", sku, "locations", location), differs.IdempotencyKey, differs))
}

// An ItemLocation is an item at one location.
type ItemLocation struct {
	Meta `json:"-"`

	Location  string   `json:"location"`
	Price     int64    `json:"price"`
	Active    bool     `json:"active"`
	Available *int64   `json:"available"` // Nil if the item is unlimited.
	Held      int64    `json:"held"`
	Sold      int64    `json:"sold"`
	Differs   Override `json:"differs"`
}

// ItemLocations yields an item as it is at each location, by their ids.
func (s *ShopClient) ItemLocations(ctx context.Context, sku string) iter.Seq2[*ItemLocation, error] {
	return paged[ItemLocation](ctx, s.client, s.path("items", sku, "locations"), nil, 0)
}
