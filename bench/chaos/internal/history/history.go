// Package history holds what the clients of one shop saw during a chaos run and what the shop's
// books said afterwards, and judges one by the other. It does no I/O and shares no code with
// till's own rules, so a mistake in those cannot hide itself.
package history

import (
	"net/http"
	"time"
)

// A History is the record of one shop.
type History struct {
	Shop        string      `json:"shop"`
	Calls       []Call      `json:"calls"`       // In the order of their answers.
	Changeovers []Span      `json:"changeovers"` // When the deciding store changed, or may have.
	Commits     []time.Time `json:"commits"`     // When the ledger was seen to have grown.
	Books       Books       `json:"books"`
}

// A Span is a stretch of time.
type Span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Holds reports whether a moment is inside the span.
func (s Span) Holds(moment time.Time) bool { return moment.After(s.From) && moment.Before(s.To) }

// Kind says what a request asks for.
type Kind string

// The kinds of request.
const (
	Order      Kind = "order"
	Confirm    Kind = "confirm"
	Cancel     Kind = "cancel"
	Refund     Kind = "refund"
	TopUp      Kind = "top-up"
	Restock    Kind = "restock"
	ReadItem   Kind = "read-item"
	ReadPoints Kind = "read-points"
)

// Writes reports whether a request of this kind can change the shop.
func (k Kind) Writes() bool { return k != ReadItem && k != ReadPoints }

// Keyed reports whether a request of this kind carries an idempotency key.
func (k Kind) Keyed() bool { return k.Writes() && k != Confirm && k != Cancel }

// A Request is something a client wants, however many times it asks.
type Request struct {
	// ID is the idempotency key. It is also sent as the reference or reason, which is how the
	// request is found in the ledger. A confirm or a cancel takes its ID from ChangeID.
	ID          string `json:"id"`
	Kind        Kind   `json:"kind"`
	Customer    string `json:"customer,omitzero"`
	SKU         string `json:"sku,omitzero"`
	Amount      int64  `json:"amount,omitzero"`
	Order       string `json:"order,omitzero"`
	Lines       []Line `json:"lines,omitzero"`
	Payment     string `json:"payment,omitzero"`
	HoldSeconds int    `json:"hold_seconds,omitzero"`
	Probe       string `json:"probe,omitzero"` // Set if it is part of a probe's short history.
}

// ChangeID names the confirming or the cancelling of an order, which can each happen only once.
func ChangeID(kind Kind, order string) string { return string(kind) + " " + order }

// Opening is the reason on the top-ups that set a shop up, before any call is recorded.
const Opening = "opening"

// A Call is one attempt at a request.
type Call struct {
	Request  Request   `json:"request"`
	Server   int       `json:"server"`
	Batch    int       `json:"batch,omitzero"` // The same for orders that shared a request to the batch route.
	Sent     time.Time `json:"sent"`
	Answered time.Time `json:"answered"`
	Status   int       `json:"status"` // 0 if no answer came.
	Code     string    `json:"code,omitzero"`
	Replayed bool      `json:"replayed,omitzero"`
	Stale    bool      `json:"stale,omitzero"` // The answer was marked Till-Stale.
	Reply    Data      `json:"reply,omitzero"`
}

// Succeeded reports whether the answer was a success.
func (c *Call) Succeeded() bool { return c.Status/100 == 2 }

// Refused reports whether the answer promised that the call changed nothing.
func (c *Call) Refused() bool {
	return c.Status == http.StatusConflict || c.Status == http.StatusNotFound
}

// Unknown reports whether the call may or may not have taken effect.
func (c *Call) Unknown() bool {
	return c.Status == 0 || c.Status == http.StatusRequestTimeout || c.Status == http.StatusServiceUnavailable
}

// Data has the fields that the checks read from an order, an item, a balance or an adjustment.
type Data struct {
	ID               string     `json:"id,omitzero"`
	Customer         string     `json:"customer,omitzero"`
	Status           string     `json:"status,omitzero"`
	Payment          string     `json:"payment,omitzero"`
	Lines            []Line     `json:"lines,omitzero"`
	Total            int64      `json:"total,omitzero"`
	Refunds          []Returned `json:"refunds,omitzero"`
	Reference        string     `json:"reference,omitzero"`
	PaymentReference string     `json:"payment_reference,omitzero"`
	CreatedAt        string     `json:"created_at,omitzero"`

	SKU       string `json:"sku,omitzero"`
	Available int64  `json:"available,omitzero"`
	Held      int64  `json:"held,omitzero"`
	Sold      int64  `json:"sold,omitzero"`
	Limit     int64  `json:"limit_per_customer,omitzero"`
	Delta     int64  `json:"delta,omitzero"`

	Points int64  `json:"points,omitzero"`
	Amount int64  `json:"amount,omitzero"`
	Reason string `json:"reason,omitzero"`
}

// A Line is part of an order or of a refund.
type Line struct {
	SKU       string `json:"sku"`
	Quantity  int64  `json:"quantity"`
	UnitPrice int64  `json:"unit_price,omitzero"`
	Refunded  int64  `json:"refunded,omitzero"`
}

// Returned is one of an order's refunds.
type Returned struct {
	Reason string `json:"reason"`
}

// Books is what the shop said about itself once the run was over, all as of one event.
type Books struct {
	Events      []Event          `json:"events"`
	Items       map[string]Data  `json:"items"`
	Points      map[string]int64 `json:"points"`
	Differences []string         `json:"differences"` // Found by till's own audit.
	Orphans     int              `json:"orphans"`
}

// An Event is an element of the shop's feed.
type Event struct {
	Seq  int64  `json:"seq"`
	Type string `json:"type"`
	Data Data   `json:"data"`
}
