package history

import (
	"strings"
	"time"
)

// Books is what the shop said about itself once the run was over, all as of one event.
type Books struct {
	At          time.Time                  `json:"at"` // When that event was still the last.
	Events      []Event                    `json:"events"`
	Items       map[string]Data            `json:"items"`
	Branches    map[string]map[string]Data `json:"branches"` // By location, the items that have a stock in each.
	Draws       map[string]Draw            `json:"draws"`    // By commitment.
	Balances    map[string]Data            `json:"balances"`
	Statements  map[string][]Movement      `json:"statements"` // Newest first.
	Coupons     []Data                     `json:"coupons"`
	Sales       []Sales                    `json:"sales"`
	BranchSales []Sales                    `json:"branch_sales"` // Grouped by location.
	Differences []string                   `json:"differences"`  // Found by till's own audit.
	Orphans     []Event                    `json:"orphans"`
	// NoReports means that the statements and all after them were not read.
	NoReports bool `json:"no_reports,omitzero"`
}

// An Event is an element of the shop's feed.
type Event struct {
	Seq   int64     `json:"seq"`
	Type  string    `json:"type"`
	At    time.Time `json:"at"`
	Actor string    `json:"actor,omitzero"`
	Data  Data      `json:"data"`
}

func (e *Event) changesOrder() bool { return strings.HasPrefix(e.Type, "order.") }

// Data has the fields that the checks read from any answer or event.
type Data struct {
	// An order, or its ticket.
	ID               string     `json:"id,omitzero"`
	Customer         string     `json:"customer,omitzero"`
	Status           string     `json:"status,omitzero"`
	Payment          string     `json:"payment,omitzero"`
	Lines            []Line     `json:"lines,omitzero"`
	Coupon           string     `json:"coupon,omitzero"`
	Subtotal         int64      `json:"subtotal,omitzero"`
	Discount         int64      `json:"discount,omitzero"`
	Total            int64      `json:"total,omitzero"`
	Due              int64      `json:"due,omitzero"`
	Earned           int64      `json:"earned,omitzero"`
	Refunds          []Returned `json:"refunds,omitzero"`
	Replaces         string     `json:"replaces,omitzero"`
	Reference        string     `json:"reference,omitzero"`
	PaymentReference string     `json:"payment_reference,omitzero"`
	CreatedAt        string     `json:"created_at,omitzero"`
	ExpiresAt        time.Time  `json:"expires_at,omitzero"`
	Place            int        `json:"place,omitzero"`
	Choice           int        `json:"choice,omitzero"`
	Ticket           string     `json:"ticket,omitzero"`
	Entry            string     `json:"entry,omitzero"`
	Commitment       string     `json:"commitment,omitzero"`
	Waitlist         string     `json:"waitlist,omitzero"` // An item has one too.
	Location         string     `json:"location,omitzero"` // So has a change to stock.

	// An item, or a change to its stock.
	SKU         string    `json:"sku,omitzero"`
	Name        string    `json:"name,omitzero"`
	Available   int64     `json:"available,omitzero"`
	Held        int64     `json:"held,omitzero"`
	Sold        int64     `json:"sold,omitzero"`
	Waiting     int       `json:"waiting,omitzero"`
	Turns       int       `json:"turns,omitzero"`
	Limit       int64     `json:"limit_per_customer,omitzero"`
	MaxHeld     int64     `json:"max_held,omitzero"`
	StartsAt    time.Time `json:"starts_at,omitzero"`
	EndsAt      time.Time `json:"ends_at,omitzero"`
	Delta       int64     `json:"delta,omitzero"`
	Unlimited   bool      `json:"unlimited,omitzero"`
	ByLocation  bool      `json:"by_location,omitzero"`
	LimitGroup  string    `json:"limit_group,omitzero"`
	LineOpensAt time.Time `json:"line_opens_at,omitzero"`
	KeepSeconds int64     `json:"keep_seconds,omitzero"`
	Kept        int64     `json:"kept,omitzero"`
	Price       int64     `json:"price,omitzero"`
	RestockTo   int64     `json:"restock_to,omitzero"`
	Active      bool      `json:"active,omitzero"` // Read only of a location.

	// A balance, or a change to it. An order has points too.
	Points int64  `json:"points,omitzero"`
	Owed   int64  `json:"points_owed,omitzero"`
	Amount int64  `json:"amount,omitzero"`
	Reason string `json:"reason,omitzero"`

	// A coupon.
	Code               string   `json:"code,omitzero"`
	PercentOff         int64    `json:"percent_off,omitzero"`
	AmountOff          int64    `json:"amount_off,omitzero"`
	SKUs               []string `json:"skus,omitzero"`
	MinTotal           int64    `json:"min_total,omitzero"`
	MaxUses            int64    `json:"max_uses,omitzero"`
	MaxUsesPerCustomer int64    `json:"max_uses_per_customer,omitzero"`
	Uses               Uses     `json:"uses,omitzero"`

	// An erasure.
	Alias    string `json:"alias,omitzero"`
	FirstSeq int64  `json:"first_seq,omitzero"`
}

// Erased reports whether an alias stands for the customer.
func (d *Data) Erased() bool { return strings.HasPrefix(d.Customer, "erased-") }

func (d *Data) isOpen() bool     { return d.Status == "waiting" || d.Status == "held" }
func (d *Data) holdsGoods() bool { return d.Status == "held" || d.Status == "confirmed" }

// isLive reports whether an order has its allowance, its points, its claim and a use of its coupon.
func (d *Data) isLive() bool { return d.isOpen() || d.Status == "confirmed" }

// taken returns the choice that an order shows.
func (d *Data) taken() Choice { return Choice{d.Lines, d.Location} }

// lastRefund returns the zero value for an order that has none.
func (d *Data) lastRefund() Returned {
	if len(d.Refunds) == 0 {
		return Returned{}
	}
	return d.Refunds[len(d.Refunds)-1]
}

// A Line is part of an order or of a refund.
type Line struct {
	SKU       string `json:"sku"`
	Quantity  int64  `json:"quantity"`
	UnitPrice int64  `json:"unit_price,omitzero"`
	Discount  int64  `json:"discount,omitzero"`
	Refunded  int64  `json:"refunded,omitzero"`
	Uses      []Line `json:"uses,omitzero"`
}

// Returned is one of an order's refunds.
type Returned struct {
	Lines      []Line `json:"lines,omitzero"`
	Restock    bool   `json:"restock,omitzero"`
	Total      int64  `json:"total,omitzero"`
	Points     int64  `json:"points,omitzero"`
	Amount     int64  `json:"amount,omitzero"`
	Unearned   int64  `json:"unearned,omitzero"`
	Reason     string `json:"reason,omitzero"`
	At         string `json:"at,omitzero"`
	ReplacedBy string `json:"replaced_by,omitzero"`
	Location   string `json:"location,omitzero"`
}

// A Movement is a row of a customer's statement.
type Movement struct {
	Seq    int64  `json:"seq"`
	Kind   string `json:"kind"`
	Amount int64  `json:"amount"`
	Points int64  `json:"points"`
}

// Sales is a row of the sales report.
type Sales struct {
	Payment        string `json:"payment"`
	Orders         int64  `json:"orders"`
	Total          int64  `json:"total"`
	Refunded       int64  `json:"refunded"`
	Points         int64  `json:"points"`
	PointsRefunded int64  `json:"points_refunded"`
	Location       string `json:"location"`
}
