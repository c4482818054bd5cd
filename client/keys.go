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
	ScopeBrowse Scope = "browse" // Active items, the ranking and draws. It is safe in a page.
	ScopeRead   Scope = "read"
	ScopeSell   Scope = "sell"   // Reading, and the routes of orders.
	ScopePoints Scope = "points" // Selling, and adjusting points.
	ScopeManage Scope = "manage" // All of one shop.

	ScopeMetrics Scope = "metrics" // For a service key: metrics and status.
	ScopeAdmin   Scope = "admin"   // For a service key: everything.
)

// A KeyStatus says whether a key works.
type KeyStatus string

// The statuses of a key.
const (
	KeyActive    KeyStatus = "active"
	KeySuspended KeyStatus = "suspended" // A key that it descends from was revoked.
)

// A Key lets a program call one shop, or the whole service.
type Key struct {
	ID        string    `json:"id"`
	Scope     Scope     `json:"scope"`
	Name      string    `json:"name,omitzero"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	// CreatedBy is the id of the key that made it, or "admin". It is empty for an old key.
	CreatedBy string    `json:"created_by,omitzero"`
	Status    KeyStatus `json:"status,omitzero"`
	// Location is the only one that it may act for, if it has one.
	Location string `json:"location,omitzero"`
	// Secret is what [Config.Key] takes. It is set only when the key is created.
	Secret string `json:"secret,omitzero"`
}

// A NewKey says what key to create.
type NewKey struct {
	Scope Scope  `json:"scope"`
	Name  string `json:"name,omitzero"`
	// Location keeps a shop's key to that location's orders, stock and reports.
	Location string `json:"location,omitzero"`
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

// A Revocation says how to revoke a key.
type Revocation struct {
	// Keep leaves the keys and webhooks that were made with it working, for an ordinary rotation.
	Keep bool
}

// A RevokedKey has the ids of what a revocation stopped beside the key.
type RevokedKey struct {
	Keys     []string `json:"keys"`     // Now suspended.
	Webhooks []string `json:"webhooks"` // Now paused.
}

// RevokeKey revokes a key, suspends the keys that were made with it, and pauses their webhooks.
// Every server refuses them within 5 seconds.
//
// If its answer is lost, the retry names nothing. The lists of keys and webhooks show what it stopped.
func (s *ShopClient) RevokeKey(ctx context.Context, id string, how Revocation) (*RevokedKey, error) {
	return s.client.revoke(ctx, s.path("keys", id), how)
}

// DeleteKey is [ShopClient.RevokeKey] without its options or its answer.
func (s *ShopClient) DeleteKey(ctx context.Context, id string) error {
	_, err := s.RevokeKey(ctx, id, Revocation{})
	return err
}

// ResumeKey brings a suspended key back.
func (s *ShopClient) ResumeKey(ctx context.Context, id string) (*Key, error) {
	return fetch[Key](ctx, s.client, write(http.MethodPost, s.path("keys", id, "resume"), nil))
}

func (c *Client) revoke(ctx context.Context, path string, how Revocation) (*RevokedKey, error) {
	plan := remove(path, ErrNotFound)
	if how.Keep {
		plan.Query = url.Values{"keep": {"true"}}
	}
	return fetch[RevokedKey](ctx, c, plan)
}

// CreateServiceKey is like [ShopClient.CreateKey], for [ScopeAdmin] and [ScopeMetrics].
func (c *Client) CreateServiceKey(ctx context.Context, key NewKey) (*Key, error) {
	return fetch[Key](ctx, c, postOnce("/v1/keys", key))
}

// ServiceKeys yields the keys of the whole service, oldest first.
func (c *Client) ServiceKeys(ctx context.Context) iter.Seq2[*Key, error] {
	return paged[Key](ctx, c, "/v1/keys", nil, 0)
}

// RevokeServiceKey is like [ShopClient.RevokeKey], for a key of the whole service.
func (c *Client) RevokeServiceKey(ctx context.Context, id string, how Revocation) (*RevokedKey, error) {
	return c.revoke(ctx, serviceKeyPath(id), how)
}

// DeleteServiceKey is [Client.RevokeServiceKey] without its options or its answer.
func (c *Client) DeleteServiceKey(ctx context.Context, id string) error {
	_, err := c.RevokeServiceKey(ctx, id, Revocation{})
	return err
}

// ResumeServiceKey brings a suspended key of the whole service back.
func (c *Client) ResumeServiceKey(ctx context.Context, id string) (*Key, error) {
	return fetch[Key](ctx, c, write(http.MethodPost, serviceKeyPath(id)+"/resume", nil))
}

func serviceKeyPath(id string) string { return "/v1/keys/" + url.PathEscape(id) }

// An OwnKey is the key that a client calls with. TILL_ADMIN_KEY has the id "admin", and no time.
type OwnKey struct {
	Key
	Shop string `json:"shop,omitzero"` // Empty for a key of the whole service.
}

// OwnKey describes [Config.Key].
func (c *Client) OwnKey(ctx context.Context) (*OwnKey, error) {
	return fetch[OwnKey](ctx, c, get("/v1/key", nil))
}
