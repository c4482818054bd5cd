package client

import (
	"context"
	"iter"
	"time"
)

// A Refund has given back part or all of an order.
type Refund struct {
	Lines []Quantity `json:"lines"` // Empty if a total was refunded.
	// Amount is the money that the shop owes. On an order paid in points alone, it is those.
	Amount   int64     `json:"amount"`
	Restock  bool      `json:"restock"`
	Reason   string    `json:"reason,omitzero"`
	At       time.Time `json:"at"`
	Total    int64     `json:"total"`
	Points   int64     `json:"points"`   // Within Total.
	Unearned int64     `json:"unearned"` // Earned points that it took back.
	// ReplacedBy is the id of the new order, if an exchange made the refund.
	ReplacedBy string `json:"replaced_by,omitzero"`
	// Location is where it was made: its order's, unless it named another.
	Location string `json:"location,omitzero"`
}

// A NewRefund says what to give back: either Lines or a Total.
type NewRefund struct {
	IdempotencyKey string `json:"-"` // The client makes one if it is empty.

	Lines   []Quantity `json:"lines,omitzero"`
	Total   int64      `json:"total,omitzero"`   // It moves no stock, and never changes the status.
	Restock *bool      `json:"restock,omitzero"` // True if nil.
	Reason  string     `json:"reason,omitzero"`
	// ExpectedTotal is what the refund should return. If it would not, the error is [ErrPriceChanged].
	ExpectedTotal *int64 `json:"expected_total,omitzero"`
	// Location is where it restocks, if not at its order's.
	Location string `json:"location,omitzero"`
}

// RefundOrder gives back units of a confirmed order at the price paid, or a part of its total.
func (s *ShopClient) RefundOrder(ctx context.Context, id string, refund NewRefund) (*Order, error) {
	return fetch[Order](ctx, s.client, postKeyed(s.path("orders", id, "refunds"), refund.IdempotencyKey, refund))
}

// A ListedRefund is a refund with the order that it belongs to.
type ListedRefund struct {
	Meta `json:"-"`

	Seq      int64   `json:"seq"`
	Date     Date    `json:"date"` // The business day it was made on.
	OrderID  string  `json:"order_id"`
	Customer string  `json:"customer"`
	Payment  Payment `json:"payment"`
	// OrderLocation is where reports count it. Its own Location is where it was made.
	OrderLocation string `json:"order_location,omitzero"`
	Refund
}

// A RefundQuery picks refunds by the business day they were made on. Its zero value picks all.
type RefundQuery struct {
	From, To Date   // Both inclusive.
	Location string // That of its order.
	SKU      string
	Limit    int // The most to yield, if above zero.
}

// Refunds yields refunds, newest first.
func (s *ShopClient) Refunds(ctx context.Context, query RefundQuery) iter.Seq2[*ListedRefund, error] {
	return paged[ListedRefund](ctx, s.client, s.path("refunds"), filters{
		"from": string(query.From), "to": string(query.To), "location": query.Location, "sku": query.SKU,
	}, query.Limit)
}
