package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// A Scope is what a key may do.
type Scope string

// The scopes.
const (
	ScopeRead   Scope = "read"
	ScopeSell   Scope = "sell"   // Reading, and the routes of orders.
	ScopeManage Scope = "manage" // All of one shop.
)

// A Key lets a program call one shop.
type Key struct {
	ID        string    `json:"id"`
	Scope     Scope     `json:"scope"`
	Name      string    `json:"name,omitzero"`
	CreatedAt time.Time `json:"created_at"`
	// Secret is what [Config.Key] takes. Only CreateKey sets it, and it cannot be had again.
	Secret string `json:"secret,omitzero"`
}

// A NewKey says what key to create.
type NewKey struct {
	Scope Scope  `json:"scope"`
	Name  string `json:"name,omitzero"`
}

// CreateKey creates a key for the shop. A repeat would make a second key, so it is sent once. After
// an [UnknownOutcomeError], look for it in [ShopClient.Keys], and delete it.
func (s *ShopClient) CreateKey(ctx context.Context, key NewKey) (*Key, error) {
	return fetch[Key](ctx, s.client, postOnce(s.path("keys"), key))
}

// Keys yields the shop's keys, oldest first.
func (s *ShopClient) Keys(ctx context.Context) iter.Seq2[*Key, error] {
	return paged[Key](ctx, s.client, s.path("keys"), nil, 0)
}

// DeleteKey revokes a key. Every server refuses it within 5 seconds.
func (s *ShopClient) DeleteKey(ctx context.Context, id string) error {
	return s.client.run(ctx, write(http.MethodDelete, s.path("keys", id), nil), nil)
}
