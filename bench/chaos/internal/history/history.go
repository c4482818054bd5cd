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
	Shop        string `json:"shop"`
	Calls       []Call `json:"calls"`       // In the order of their answers.
	Changeovers []Span `json:"changeovers"` // When the deciding store changed, or may have.
	Looks       []Look `json:"looks"`       // In the order of their answers.
	Books       Books  `json:"books"`
	// Simulated means that calls were few, and that nothing waited for a core.
	Simulated bool `json:"simulated,omitzero"`
	// WrongClocks means that the times of events cannot be held against those of calls.
	WrongClocks bool `json:"wrong_clocks,omitzero"`
	// Restored means that the ledger went back to a backup, and so may have forgotten why it refused something.
	Restored bool `json:"restored,omitzero"`
	// Astray is when calls to the ledger were being lost or delayed, so that a server could not tell that it was keeping up.
	Astray []Span `json:"astray,omitzero"`
}

// A Span is a stretch of time.
type Span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Holds reports whether a moment is inside the span.
func (s Span) Holds(moment time.Time) bool { return moment.After(s.From) && moment.Before(s.To) }

// A Look is what a server said of the ledger, between being asked and answering.
type Look struct {
	Span
	Server int   `json:"server"`
	Seq    int64 `json:"seq"` // The last committed event.
}

// Kind says what a request asks for.
type Kind string

// The kinds of request.
const (
	Order        Kind = "order"
	Exchange     Kind = "exchange"
	Confirm      Kind = "confirm"
	Cancel       Kind = "cancel"
	Refund       Kind = "refund"
	TopUp        Kind = "top-up"
	Restock      Kind = "restock"
	SaveItem     Kind = "save-item"
	RenameItem   Kind = "rename-item"
	DeleteItem   Kind = "delete-item"
	SaveLocation Kind = "save-location"
	Erase        Kind = "erase"
	ReadItem     Kind = "read-item"
	ReadPoints   Kind = "read-points"
	Poll         Kind = "poll"
)

// Writes reports whether a request of this kind can change the shop.
func (k Kind) Writes() bool { return k != ReadItem && k != ReadPoints && k != Poll }

// Keyed reports whether a request of this kind carries an idempotency key.
func (k Kind) Keyed() bool { return k.places() || k == Refund || k == TopUp || k == Restock }

// Repeatable reports whether a write of this kind happens once, however often it is sent.
func (k Kind) Repeatable() bool { return k.Keyed() || k == Confirm || k == Cancel }

func (k Kind) places() bool { return k == Order || k == Exchange }

// A Request is something a client wants, however many times it asks.
type Request struct {
	// ID is the idempotency key. It is also sent as the reference, the reason or the item's name, which
	// is how the request is found in the ledger. A confirm or a cancel takes its ID from ChangeID.
	ID       string `json:"id"`
	Kind     Kind   `json:"kind"`
	Customer string `json:"customer,omitzero"`
	SKU      string `json:"sku,omitzero"`
	Amount   int64  `json:"amount,omitzero"` // Points, units, or the total of a refund.
	Order    string `json:"order,omitzero"`  // The one to change, replace or poll.
	Probe    string `json:"probe,omitzero"`  // Set if it is part of a probe's short history.

	Lines       []Line   `json:"lines,omitzero"`
	Location    string   `json:"location,omitzero"`
	Otherwise   []Choice `json:"otherwise,omitzero"`
	Claim       string   `json:"claim,omitzero"`
	Payment     string   `json:"payment,omitzero"`
	Points      int64    `json:"points,omitzero"`
	Coupon      string   `json:"coupon,omitzero"`
	HoldSeconds int      `json:"hold_seconds,omitzero"`
	WaitSeconds int      `json:"wait_seconds,omitzero"`

	Returned  []Line    `json:"returned,omitzero"` // By a refund or an exchange.
	Spoilt    bool      `json:"spoilt,omitzero"`   // What is returned is not restocked.
	Exclusive bool      `json:"exclusive,omitzero"`
	IfStatus  string    `json:"if_status,omitzero"`
	Final     bool      `json:"final,omitzero"`
	Forfeit   bool      `json:"forfeit,omitzero"`
	Ticket    string    `json:"ticket,omitzero"`
	StartsAt  time.Time `json:"starts_at,omitzero"` // Of an item that is saved as a drop.
	SizeOf    string    `json:"size_of,omitzero"`   // The drop whose waitlist and limit such an item shares.
	From      string    `json:"from,omitzero"`      // The location that a restock moves its units from.
	Closes    bool      `json:"closes,omitzero"`    // The location that is saved is inactive.
}

// A Choice is one cart that an order would take.
type Choice struct {
	Lines    []Line `json:"lines,omitzero"`
	Location string `json:"location,omitzero"`
}

// ChangeID names the confirming or the cancelling of an order, which can each happen only once.
func ChangeID(kind Kind, order string) string { return string(kind) + " " + order }

const (
	// Opening is the reason or the name on what sets a shop up, before any call is recorded.
	Opening = "opening"
	// Exchanged is the reason on the refund that is the first half of an exchange.
	Exchanged = "exchanged"
	// EarnBasisPoints is what every shop of a run earns. It is odd, so that most earnings are rounded.
	EarnBasisPoints = 3333
)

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
