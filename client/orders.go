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
	OrderWaiting   OrderStatus = "waiting"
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
	Location         string      `json:"location,omitzero"`
	Reference        string      `json:"reference,omitzero"`
	PaymentReference string      `json:"payment_reference,omitzero"`
	CreatedAt        time.Time   `json:"created_at"`
	ExpiresAt        time.Time   `json:"expires_at,omitzero"`
	ConfirmedAt      time.Time   `json:"confirmed_at,omitzero"`
	// BusinessDate is the day of confirmation, and until then that of placement.
	BusinessDate Date `json:"business_date"`

	// Place in the waitlist, from 1. It is zero unless the order is waiting and the sale has started.
	Place int64 `json:"place,omitzero"`
	// Ticket is for [Client.Ticket]. An order has one if it was placed with WaitSeconds, except in events.
	Ticket string `json:"ticket,omitzero"`
	// Waitlist is set if it was placed with WaitSeconds.
	Waitlist string `json:"waitlist,omitzero"`
	// Entry and Commitment are set if it joined before a draw closed. [ShopClient.VerifyDraw] takes them.
	Entry      string `json:"entry,omitzero"`
	Commitment string `json:"commitment,omitzero"`

	Coupon   string `json:"coupon,omitzero"`
	Subtotal int64  `json:"subtotal"`
	Discount int64  `json:"discount"` // Total is Subtotal less this.
	Points   int64  `json:"points"`   // The part of Total that the balance paid.
	Due      int64  `json:"due"`      // The rest of Total.
	Earned   int64  `json:"earned"`
	// Replaces is the id of the order that this one was exchanged for.
	Replaces string `json:"replaces,omitzero"`
	// Choice is 0 if the order has its own lines, or else counts from 1 in Otherwise. It is 0 while it waits, too.
	Choice int64 `json:"choice"`
}

// A Line is one item of an order.
type Line struct {
	SKU       string `json:"sku"`
	Quantity  int64  `json:"quantity"`
	UnitPrice int64  `json:"unit_price"`
	Refunded  int64  `json:"refunded"` // In units.
	Discount  int64  `json:"discount"` // Its share of the order's.
	// Uses lists the parts that each unit took.
	Uses []Quantity `json:"uses,omitzero"`
}

// Order reads an order.
func (s *ShopClient) Order(ctx context.Context, id string) (*Order, error) {
	return fetch[Order](ctx, s.client, get(s.path("orders", id), nil))
}

// An OrderQuery picks orders. Its zero value picks all.
type OrderQuery struct {
	Customer         string
	Reference        string
	PaymentReference string
	IdempotencyKey   string // The key that placed the order.
	Status           OrderStatus
	Location         string
	SKU              string // That of one of its lines.
	From, To         Date   // Both inclusive.
	// Waitlist picks the orders that wait in it, from the front. It goes with no other filter, and gets
	// [ErrWrongStatus] while its draw is open.
	Waitlist string
	Limit    int // The most to yield, if above zero.
}

// Orders yields orders, the last placed first. Like every list, it fetches pages as they are
// needed, and ends after yielding an error.
func (s *ShopClient) Orders(ctx context.Context, query OrderQuery) iter.Seq2[*Order, error] {
	return paged[Order](ctx, s.client, s.path("orders"), filters{
		"customer": query.Customer, "reference": query.Reference, "idempotency_key": query.IdempotencyKey,
		"status": string(query.Status), "from": string(query.From), "to": string(query.To),
		"payment_reference": query.PaymentReference, "waitlist": query.Waitlist, "location": query.Location, "sku": query.SKU,
	}, query.Limit)
}

// A Confirmation says how to confirm a hold.
type Confirmation struct {
	PaymentReference string `json:"payment_reference,omitzero"`
	// Late confirms an expired hold too, if what it held can be taken again.
	Late bool `json:"late,omitzero"`
	// AllowOtherPayment returns an order that is confirmed under another PaymentReference as it is.
	// Without it, that is [ErrAlreadyPaid]: the customer has paid twice.
	AllowOtherPayment bool `json:"-"`
	// Exclusive asks for [ErrAlreadyPaid] even with no PaymentReference. With one, it is the default.
	Exclusive bool `json:"exclusive,omitzero"`
}

// ConfirmOrder turns a hold into a sale. An order that this payment has confirmed is returned as it
// is, and one that was confirmed with no PaymentReference takes this one.
func (s *ShopClient) ConfirmOrder(ctx context.Context, id string, how Confirmation) (*Order, error) {
	body := struct {
		Confirmation
		Exclusive *bool `json:"exclusive,omitzero"`
	}{Confirmation: how}
	switch {
	case how.Exclusive && how.AllowOtherPayment:
		return nil, unsendable("a confirmation cannot have both Exclusive and AllowOtherPayment")
	case how.Exclusive || how.AllowOtherPayment:
		body.Exclusive = &how.Exclusive
	}
	return fetch[Order](ctx, s.client, write(http.MethodPost, s.path("orders", id, "confirm"), body))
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
	// IfStatus has a waiting, held or confirmed order refused unless this is its status. A sale
	// is cancelled only with [OrderConfirmed].
	IfStatus OrderStatus `json:"if_status,omitzero"`
	// Final cancels an expired hold too, so that no late confirmation can follow. It refuses a sale.
	Final bool `json:"final,omitzero"`
}

// CancelOrder ends a wait or releases a hold. With an IfStatus of [OrderConfirmed], it refunds and
// restocks what is left of a sale.
func (s *ShopClient) CancelOrder(ctx context.Context, id string, how Cancellation) (*Order, error) {
	return fetch[Order](ctx, s.client, write(http.MethodPost, s.path("orders", id, "cancel"), how))
}
