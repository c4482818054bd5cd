package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"time"
)

// A Scope is what a key may do.
type Scope string

// The scopes.
const (
	ScopeBrowse Scope = "browse" // Active items and the ranking. It is safe in a page.
	ScopeRead   Scope = "read"
	ScopeSell   Scope = "sell"   // Reading, and the routes of orders.
	ScopePoints Scope = "points" // Selling, and adjusting points.
	ScopeManage Scope = "manage" // All of one shop.

	ScopeMetrics Scope = "metrics" // For a service key: metrics and status.
	ScopeAdmin   Scope = "admin"   // For a service key: everything.
)

// A Key lets a program call one shop, or the whole service.
type Key struct {
	ID        string    `json:"id"`
	Scope     Scope     `json:"scope"`
	Name      string    `json:"name,omitzero"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	// Secret is what [Config.Key] takes. It is set only when the key is created.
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

// CreateServiceKey is like [ShopClient.CreateKey], for [ScopeAdmin] and [ScopeMetrics].
func (c *Client) CreateServiceKey(ctx context.Context, key NewKey) (*Key, error) {
	return fetch[Key](ctx, c, postOnce("/v1/keys", key))
}

// ServiceKeys yields the keys of the whole service, oldest first.
func (c *Client) ServiceKeys(ctx context.Context) iter.Seq2[*Key, error] {
	return paged[Key](ctx, c, "/v1/keys", nil, 0)
}

// DeleteServiceKey revokes a key of the whole service. Every server refuses it within 5 seconds.
func (c *Client) DeleteServiceKey(ctx context.Context, id string) error {
	return c.run(ctx, write(http.MethodDelete, "/v1/keys/"+url.PathEscape(id), nil), nil)
}

// An OwnKey is the key that a client calls with. TILL_ADMIN_KEY has the id "admin", and no time.
type OwnKey struct {
	Key
	Shop string `json:"shop,omitzero"` // Empty for a key of the whole service.
}

// OwnKey describes [Config.Key].
func (c *Client) OwnKey(ctx context.Context) (*OwnKey, error) {
	return fetch[OwnKey](ctx, c, get("/v1/key", nil))
}
