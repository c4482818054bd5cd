package client

import (
	"context"
	"net/url"
	"time"
)

// A Ticket is where an order stands in its waitlist. It tells nothing about the customer.
type Ticket struct {
	Meta `json:"-"`

	Status    OrderStatus `json:"status"`
	Place     int64       `json:"place,omitzero"` // As [Order.Place].
	Waiting   int64       `json:"waiting"`        // Orders in the waitlist.
	SKU       string      `json:"sku"`
	ExpiresAt time.Time   `json:"expires_at,omitzero"` // The end of the wait, or of the hold.
	Waitlist  string      `json:"waitlist"`
	// Entry and Commitment are as an [Order]'s.
	Entry      string `json:"entry,omitzero"`
	Commitment string `json:"commitment,omitzero"`
	// RetryAfter is how many seconds to let pass before asking again. It is zero once all is over.
	RetryAfter int64 `json:"retry_after,omitzero"`
}

// Ticket reads an [Order.Ticket]. It needs no key. An unknown one is [ErrNotFound].
func (c *Client) Ticket(ctx context.Context, ticket string) (*Ticket, error) {
	return fetch[Ticket](ctx, c, get("/v1/tickets/"+url.PathEscape(ticket), nil))
}
