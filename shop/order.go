package shop

import "github.com/google/uuid"

// Status is where an order stands.
type Status string

// The statuses. Only an open order is in Redis; the rest are finished, and live in the ledger.
const (
	Waiting   Status = "waiting"
	Held      Status = "held"
	Confirmed Status = "confirmed"
	Cancelled Status = "cancelled"
	Expired   Status = "expired"
	Refunded  Status = "refunded"
)

// IsOpen reports whether an order of the status is waiting or held.
func (s Status) IsOpen() bool { return s == Waiting || s == Held }

// Payment says who moves the money.
type Payment string

// The payments.
const (
	Points   Payment = "points"
	External Payment = "external"
)

// An Order is a cart that was accepted. An empty string or a zero time is unset. Events and other
// orders share its lines and refunds, so those are never changed in place.
type Order struct {
	ID               uuid.UUID  `json:"id"`
	Customer         string     `json:"customer"`
	Status           Status     `json:"status"`
	Payment          Payment    `json:"payment"`
	Lines            []Line     `json:"lines"`
	Total            int64      `json:"total"`
	Refunds          []Refund   `json:"refunds" msgpack:"refunds,omitempty"`
	Reference        string     `json:"reference" msgpack:"reference,omitempty"`
	PaymentReference string     `json:"payment_reference" msgpack:"payment_reference,omitempty"`
	CreatedAt        Instant    `json:"created_at"`
	ExpiresAt        Instant    `json:"expires_at"`
	ConfirmedAt      Instant    `json:"confirmed_at" msgpack:"confirmed_at,omitempty"`
	BusinessDate     Day        `json:"business_date"`
	Coupon           string     `json:"coupon" msgpack:"coupon,omitempty"`
	Points           int64      `json:"points" msgpack:"points,omitempty"` // The part of the total that the balance paid.
	Earned           int64      `json:"earned" msgpack:"earned,omitempty"`
	Replaces         *uuid.UUID `json:"replaces" msgpack:"replaces,omitempty"`

	// Version counts the order's events.
	Version int64 `json:"-" msgpack:"version"`
	// EarnRate is the shop's when the order was placed, or zero if it has nothing due.
	EarnRate int64 `json:"-" msgpack:"earn_rate,omitempty"`
	// Wait is nil unless it was placed with wait_seconds. It is replaced, never changed.
	Wait *Wait `json:"-" msgpack:"wait,omitempty"`
	// Erased means that Customer is an alias, which has no balance, allowance or uses.
	Erased bool `json:"-" msgpack:"erased,omitempty"`
	// PaymentMark stands for the PaymentReference of an erased order.
	PaymentMark string `json:"-" msgpack:"payment_mark,omitempty"`
	// HoldSeconds is the length that a hold was last given, once it has been extended.
	HoldSeconds int64 `json:"-" msgpack:"hold_seconds,omitempty"`
}

// A Line is one SKU of an order.
type Line struct {
	SKU       string `json:"sku"`
	Quantity  int64  `json:"quantity"`
	UnitPrice int64  `json:"unit_price"`
	Refunded  int64  `json:"refunded" msgpack:"refunded,omitempty"`
	Discount  int64  `json:"discount" msgpack:"discount,omitempty"`
	Taken     `json:"-" msgpack:",inline"`
}

// Taken records what a line took, so that a release gives back just that, however the item has
// been edited since.
type Taken struct {
	Stock bool   `json:"stock"`
	Group string `json:"group" msgpack:"group,omitempty"`        // The allowance it counts against, if any.
	Life  int64  `json:"life,omitzero" msgpack:"life,omitempty"` // Its item's.
	// Gone means that a refund has found the item deleted.
	Gone bool `json:"gone,omitzero" msgpack:"gone,omitempty"`
}

// A Quantity is some units of one SKU.
type Quantity struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
}

// due returns what is left to be paid elsewhere.
func (o *Order) due() int64 { return o.Total - o.Points }

// heldAt returns when the order's hold began, or zero if it never had its turn.
func (o *Order) heldAt() Instant {
	if o.Wait != nil {
		return o.Wait.TurnAt
	}
	return o.CreatedAt
}

// FillDefaults gives an order of format 1 the fields that follow from those it had.
func (o *Order) FillDefaults() {
	for i := range o.Refunds {
		if refund := &o.Refunds[i]; refund.Total == 0 {
			if refund.Total = refund.Amount; o.Payment == Points {
				refund.Points = refund.Amount
			}
		}
	}
	if o.Payment == Points {
		o.Points = o.Total
	}
}

// next returns a copy to change: the order itself belongs to an earlier event.
func (o *Order) next() *Order {
	next := *o
	next.Version++
	return &next
}

func (o *Order) line(sku string) *Line {
	for i := range o.Lines {
		if o.Lines[i].SKU == sku {
			return &o.Lines[i]
		}
	}
	return nil
}
