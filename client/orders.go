package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// An OrderStatus is where an order stands. A newer server may have more than are listed here.
type OrderStatus string

// The statuses of an order.
const (
	OrderHeld      OrderStatus = "held"
	OrderConfirmed OrderStatus = "confirmed"
	OrderCancelled OrderStatus = "cancelled"
	OrderExpired   OrderStatus = "expired"
	OrderRefunded  OrderStatus = "refunded"
)

// A Payment says who moves the money.
type Payment string

// The payments.
const (
	PaymentPoints   Payment = "points"   // till takes it from the customer's balance.
	PaymentExternal Payment = "external" // Your payment service does.
)

// A Quantity is some units of one item.
type Quantity struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
}

// An Order is a cart that was accepted. Amounts are in the shop's smallest unit. An empty string or
// a zero time is unset.
type Order struct {
	Meta `json:"-"`

	ID               string      `json:"id"`
	Customer         string      `json:"customer"`
	Status           OrderStatus `json:"status"`
	Payment          Payment     `json:"payment"`
	Lines            []Line      `json:"lines"`
	Total            int64       `json:"total"`
	Refunds          []Refund    `json:"refunds"`
	Reference        string      `json:"reference,omitzero"`
	PaymentReference string      `json:"payment_reference,omitzero"`
	CreatedAt        time.Time   `json:"created_at"`
	ExpiresAt        time.Time   `json:"expires_at,omitzero"`
	ConfirmedAt      time.Time   `json:"confirmed_at,omitzero"`
	// BusinessDate is the day of confirmation, and until then that of placement.
	BusinessDate Date `json:"business_date"`
}

// A Line is one item of an order.
type Line struct {
	SKU       string `json:"sku"`
	Quantity  int64  `json:"quantity"`
	UnitPrice int64  `json:"unit_price"`
	Refunded  int64  `json:"refunded"` // In units.
}

// A Refund has given back part or all of an order.
type Refund struct {
	Lines   []Quantity `json:"lines"`
	Amount  int64      `json:"amount"`
	Restock bool       `json:"restock"`
	Reason  string     `json:"reason,omitzero"`
	At      time.Time  `json:"at"`
}

// Order reads an order.
func (s *ShopClient) Order(ctx context.Context, id string) (*Order, error) {
	return fetch[Order](ctx, s.client, get(s.path("orders", id), nil))
}

// An OrderQuery picks orders. Its zero value picks all.
type OrderQuery struct {
	Customer       string
	Reference      string
	IdempotencyKey string // The key that placed the order.
	Status         OrderStatus
	From, To       Date // Both inclusive.
	Limit          int  // The most to yield, if above zero.
}

// Orders yields orders, the last placed first. Like every list, it fetches pages as they are
// needed, and ends after yielding an error.
func (s *ShopClient) Orders(ctx context.Context, query OrderQuery) iter.Seq2[*Order, error] {
	return paged[Order](ctx, s.client, s.path("orders"), filters{
		"customer": query.Customer, "reference": query.Reference, "idempotency_key": query.IdempotencyKey,
		"status": string(query.Status), "from": string(query.From), "to": string(query.To),
	}, query.Limit)
}

// A Confirmation says how to confirm a hold.
type Confirmation struct {
	PaymentReference string `json:"payment_reference,omitzero"`
	// Late confirms an expired hold too, if what it held can be taken again.
	Late bool `json:"late,omitzero"`
}

// ConfirmOrder turns a hold into a sale. An order that is confirmed is returned as it is.
//
// It has no key. If its answer is lost and the order is refunded before the retry, it returns
// [ErrWrongStatus] although it did confirm.
func (s *ShopClient) ConfirmOrder(ctx context.Context, id string, how Confirmation) (*Order, error) {
	return fetch[Order](ctx, s.client, write(http.MethodPost, s.path("orders", id, "confirm"), how))
}

// An Extension gives a hold a new end.
type Extension struct {
	// HoldSeconds counts from now, so it can shorten a hold too.
	HoldSeconds int64 `json:"hold_seconds"`
}

// ExtendOrder gives a hold a new end. After a retry, that counts from the last attempt.
func (s *ShopClient) ExtendOrder(ctx context.Context, id string, how Extension) (*Order, error) {
	return fetch[Order](ctx, s.client, write(http.MethodPost, s.path("orders", id, "extend"), how))
}

// A Cancellation says how to cancel an order.
type Cancellation struct {
	// IfStatus has a held or confirmed order refused unless this is its status. With [OrderHeld], a
	// job that clears abandoned carts cannot undo a payment.
	IfStatus OrderStatus `json:"if_status,omitzero"`
}

// CancelOrder releases a hold, or refunds and restocks what is left of a sale.
func (s *ShopClient) CancelOrder(ctx context.Context, id string, how Cancellation) (*Order, error) {
	return fetch[Order](ctx, s.client, write(http.MethodPost, s.path("orders", id, "cancel"), how))
}

// A NewRefund says what to give back.
type NewRefund struct {
	IdempotencyKey string `json:"-"` // The client makes one if it is empty.

	Lines   []Quantity `json:"lines,omitzero"`
	Restock *bool      `json:"restock,omitzero"` // True if nil.
	Reason  string     `json:"reason,omitzero"`
}

// RefundOrder gives back units of a confirmed order, at the price paid.
func (s *ShopClient) RefundOrder(ctx context.Context, id string, refund NewRefund) (*Order, error) {
	return fetch[Order](ctx, s.client, postKeyed(s.path("orders", id, "refunds"), refund.IdempotencyKey, refund))
}
