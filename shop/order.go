package shop

import (
	"slices"

	"github.com/google/uuid"
)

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
// orders share its lines, refunds and wait, so those are never changed in place.
//
// This is the one list of an order's fields for storage, and order_json.go has the one for the API. Redis
// keeps this type and those within it by position, so a new field goes at the end of its struct.
type Order struct {
	Private `json:"-"`

	Status    Status  `json:"status"`
	Payment   Payment `json:"payment"`
	Lines     []Line  `json:"lines"`
	Total     int64   `json:"total"`
	Points    int64   `json:"points"` // The part of the total that the balance paid.
	Coupon    string  `json:"coupon"`
	ExpiresAt Instant `json:"expires_at"`
	Customer  string  `json:"customer"`

	ID               uuid.UUID  `json:"id"`
	Reference        string     `json:"reference"`
	PaymentReference string     `json:"payment_reference"`
	CreatedAt        Instant    `json:"created_at"`
	ConfirmedAt      Instant    `json:"confirmed_at"`
	BusinessDate     Day        `json:"business_date"`
	Earned           int64      `json:"earned"`
	Refunds          []Refund   `json:"refunds"`
	Replaces         *uuid.UUID `json:"replaces"`
	Claims           []Claim    `json:"-"`
	Location         string     `json:"location"`
}

// A Claim is a limit of the caller's own: at most Max orders have its key.
type Claim struct {
	Hash string `json:"hash"` // Keyed, since a key may be a card's number.
	Max  int64  `json:"max"`
}

// Private is what the rules keep with an order, outside the data of its events.
type Private struct {
	// Version counts the order's events.
	Version int64 `json:"version,omitzero"`
	// Wait is nil unless it was placed with wait_seconds.
	Wait *Wait `json:"wait,omitzero"`
	// EarnRate is the shop's when the order was placed, or zero if it has nothing due.
	EarnRate int64 `json:"earn_rate,omitzero"`
	// HoldSeconds is the length that a hold was last given, once it has been extended.
	HoldSeconds int64 `json:"hold_seconds,omitzero"`
	// Erased means that Customer is an alias, which has no accounts.
	Erased bool `json:"erased,omitzero"`
	// PaymentMark stands for the PaymentReference of an erased order.
	PaymentMark string `json:"payment_mark,omitzero"`
	// SavedWith is the coupon behind a discount that an exchange has passed to this order.
	SavedWith string `json:"saved_with,omitzero"`
	// PassedOn means that an exchange has passed a discount to another, so this keeps the use of its coupon.
	PassedOn bool `json:"passed_on,omitzero"`
	// Choice is the one that was taken, from zero.
	Choice int64 `json:"choice,omitzero"`
	// KeepsClaims means that it has been exchanged, so that no refund gives its claims back.
	KeepsClaims bool `json:"keeps_claims,omitzero"`
}

// A Line is one SKU of an order.
type Line struct {
	SKU       string `json:"sku"`
	Quantity  int64  `json:"quantity"`
	UnitPrice int64  `json:"unit_price"`
	Taken     `json:"taken"`
	Discount  int64 `json:"discount"`
	Refunded  int64 `json:"refunded"`
}

// Taken records what a line took, so that a release gives back just that, however the item has
// been edited since.
type Taken struct {
	Stock bool   `json:"stock"`
	Group string `json:"group"`         // The allowance it counts against, if any.
	Life  int64  `json:"life,omitzero"` // Its item's.
	// Gone means that a refund has found the item deleted.
	Gone  bool        `json:"gone,omitzero"`
	Parts []TakenPart `json:"parts,omitzero"`
	// Shared means that the order has a location, and took from the one stock of the whole shop all the same.
	Shared bool `json:"shared,omitzero"`
	// Pooled means the same of where its last refund restocked.
	Pooled bool `json:"pooled,omitzero"`
}

// A Quantity is some units of one SKU.
type Quantity struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
}

// Due returns what is left to be paid elsewhere.
func (o *Order) Due() int64 { return o.Total - o.Points }

// HeldAt returns when the order's hold began, or zero if it never had its turn.
func (o *Order) HeldAt() Instant {
	if o.Wait != nil {
		return o.Wait.TurnAt
	}
	return o.CreatedAt
}

// Next returns a copy with a status, to be the order of its next event.
func (o *Order) Next(status Status) *Order {
	next := *o
	next.Status = status
	next.Version++
	return &next
}

// Line returns the line of a SKU, or nil.
func (o *Order) Line(sku string) *Line {
	for i := range o.Lines {
		if o.Lines[i].SKU == sku {
			return &o.Lines[i]
		}
	}
	return nil
}

// Under returns the order as an erasure leaves it. The SQL that rewrites the record does the same.
func (o *Order) Under(alias, paymentMark string) *Order {
	erased := *o
	erased.Customer, erased.Reference, erased.PaymentReference = alias, "", ""
	erased.Erased, erased.PaymentMark = true, paymentMark
	erased.Refunds = slices.Clone(o.Refunds)
	for i := range erased.Refunds {
		erased.Refunds[i].Reason = ""
	}
	if o.Wait != nil {
		erased.Wait = new(*o.Wait)
		erased.Wait.Rank, erased.Wait.Entry = 0, "" // In a draw, they follow from the id.
	}
	return &erased
}
