package client

import (
	"context"
	"encoding/json"
	"iter"
	"time"
)

// A TrailRow records a change that makes no event: to a shop's settings, a key or a webhook.
type TrailRow struct {
	At time.Time `json:"at"`
	// Actor is the id of the key that asked, or "admin". It is empty for what till did by itself.
	Actor  string `json:"actor,omitzero"`
	Action string `json:"action"` // Such as "key.revoked".
	Shop   string `json:"shop,omitzero"`
	// Subject is the id of the key or the webhook.
	Subject   string          `json:"subject,omitzero"`
	Detail    json.RawMessage `json:"detail"`
	RequestID string          `json:"request_id,omitzero"`
}

// Trail yields the rows of the service and of all shops, deleted ones too, newest first. It needs an admin's key.
func (c *Client) Trail(ctx context.Context) iter.Seq2[*TrailRow, error] {
	return paged[TrailRow](ctx, c, "/v1/trail", nil, 0)
}

// Trail yields the shop's rows, newest first.
func (s *ShopClient) Trail(ctx context.Context) iter.Seq2[*TrailRow, error] {
	return paged[TrailRow](ctx, s.client, s.path("trail"), nil, 0)
}
