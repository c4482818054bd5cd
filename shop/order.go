package shop

import "github.com/google/uuid"

// Status is where an order stands.
type Status string

// The statuses. Only a held order is in Redis; the rest are finished, and live in the ledger.
const (
	Held      Status = "held"
	Confirmed Status = "confirmed"
	Cancelled Status = "cancelled"
	Expired   Status = "expired"
	Refunded  Status = "refunded"
)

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
	ID               uuid.UUID `json:"id"`
	Customer         string    `json:"customer"`
	Status           Status    `json:"status"`
	Payment          Payment   `json:"payment"`
	Lines            []Line    `json:"lines"`
	Total            int64     `json:"total"`
	Refunds          []Refund  `json:"refunds" msgpack:"refunds,omitempty"`
	Reference        string    `json:"reference" msgpack:"reference,omitempty"`
	PaymentReference string    `json:"payment_reference" msgpack:"payment_reference,omitempty"`
	CreatedAt        Instant   `json:"created_at"`
	ExpiresAt        Instant   `json:"expires_at"`
	ConfirmedAt      Instant   `json:"confirmed_at" msgpack:"confirmed_at,omitempty"`
	BusinessDate     Day       `json:"business_date"`
	// Version counts the order's events.
	Version int64 `json:"-" msgpack:"version"`
}

// A Line is one SKU of an order.
type Line struct {
	SKU       string `json:"sku"`
	Quantity  int64  `json:"quantity"`
	UnitPrice int64  `json:"unit_price"`
	Refunded  int64  `json:"refunded" msgpack:"refunded,omitempty"`
	Taken     `json:"-" msgpack:",inline"`
}

// Taken records what a line took, so that a release gives back just that, however the item has
// been edited since.
type Taken struct {
	Stock bool   `json:"stock"`
	Group string `json:"group" msgpack:"group,omitempty"` // The allowance it counts against, if any.
}

// A Quantity is some units of one SKU.
type Quantity struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
}

// A Refund gives back part or all of a confirmed order.
type Refund struct {
	Lines   []Quantity `json:"lines"`
	Amount  int64      `json:"amount"`
	Restock bool       `json:"restock"`
	Reason  string     `json:"reason" msgpack:"reason,omitempty"`
	At      Instant    `json:"at"`
}

// TotalOf sums lines at their prices. A sum past MaxAmount is given as one more than that.
func TotalOf(lines []Line) (total int64) {
	for i := range lines {
		total = min(total+lines[i].Quantity*lines[i].UnitPrice, MaxAmount+1)
	}
	return total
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

func (o *Order) unrefunded() []Quantity {
	var rest []Quantity
	for _, line := range o.Lines {
		if line.Refunded < line.Quantity {
			rest = append(rest, Quantity{line.SKU, line.Quantity - line.Refunded})
		}
	}
	return rest
}
