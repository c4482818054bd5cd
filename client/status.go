package client

import (
	"context"
	"encoding/json"
)

// A Status is how one server sees the stores and the shops.
type Status struct {
	RedisUp    bool         `json:"redis_up"`
	PostgresUp bool         `json:"postgres_up"`
	Shops      []ShopHealth `json:"shops"`
	// RedisFsyncGap is a setting, such as "appendonly no", with which async shops can lose confirmed
	// orders. It is nil if the server sees none.
	RedisFsyncGap *string `json:"redis_fsync_gap"`
}

// ShopHealth is one shop's part of a [Status].
type ShopHealth struct {
	ID               string     `json:"id"`
	Durability       Durability `json:"durability"`
	DecidedBy        Decider    `json:"decided_by"`
	Halted           bool       `json:"halted"`
	Epoch            int64      `json:"epoch"`
	OutboxLag        int64      `json:"outbox_lag"`
	OutboxCap        int64      `json:"outbox_cap"` // The lag at which it stops selling.
	OutboxAgeSeconds float64    `json:"outbox_age_seconds"`
	Orphans          int64      `json:"orphans"`
	Waiting          int64      `json:"waiting"` // Orders in all its waitlists.
	Turns            int64      `json:"turns"`
	// WebhookLag counts the events that the furthest-behind webhook has yet to get. It is nil while
	// Postgres is down.
	WebhookLag *int64 `json:"webhook_lag"`
	// Selling is false while a good order would get [ErrUnavailable].
	Selling bool `json:"selling"`
	// Reason says in words why it is not selling, or not as its settings ask.
	Reason string `json:"reason,omitzero"`
}

// Status tells how the stores and the shops are doing. It works with either store down.
func (c *Client) Status(ctx context.Context) (*Status, error) {
	return fetch[Status](ctx, c, get("/v1/status", nil))
}

// Ping returns nil once a server answers. With [Client.WithoutRetries] it asks one server once.
func (c *Client) Ping(ctx context.Context) error { return c.run(ctx, get("/healthz", nil), nil) }

// Ready is like [Client.Ping], for a server that can sell.
func (c *Client) Ready(ctx context.Context) error { return c.run(ctx, get("/readyz", nil), nil) }

// Metrics returns one server's metrics, in Prometheus's text format.
func (c *Client) Metrics(ctx context.Context) ([]byte, error) { return c.document(ctx, "/metrics") }

// OpenAPI returns the server's description of its API, in YAML.
func (c *Client) OpenAPI(ctx context.Context) ([]byte, error) {
	return c.document(ctx, "/openapi.yaml")
}

func (c *Client) document(ctx context.Context, path string) ([]byte, error) {
	var text json.RawMessage
	err := c.run(ctx, get(path, nil), &text)
	return text, err
}
