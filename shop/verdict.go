package shop

import "github.com/google/uuid"

// A Verdict is what a rule decided, with the facts that it used and the command does not hold.
// Requests that were decided alike share one, so it is never changed. Entries store it by its tags.
type Verdict struct {
	// At most one of these three is set. With none, nothing changed, and the facts are the answer.
	Event   EventType `msgpack:"event"`
	Refusal *Refusal  `msgpack:"refusal"`
	Ask     Question  `msgpack:"ask"`

	// Unasked marks upkeep, which answers no request.
	Unasked bool `msgpack:"unasked"`

	Order       uuid.UUID `msgpack:"order"` // The one that upkeep is about.
	Lines       []Line    `msgpack:"lines"` // With their prices, and what they take.
	ExpiresAt   Instant   `msgpack:"expires_at"`
	HoldSeconds int64     `msgpack:"hold_seconds"`
	Item        *Item     `msgpack:"item"`   // After the change.
	Coupon      *Coupon   `msgpack:"coupon"` // After a patch.
	Created     bool      `msgpack:"created"`
	Delta       int64     `msgpack:"delta"`
	Points      int64     `msgpack:"points"` // After the change.
	Ranking     []Rank    `msgpack:"ranking"`

	Lot      int64    `msgpack:"-"` // An entry keeps this and the place beside its verdicts.
	Place    int64    `msgpack:"-"`
	Early    bool     `msgpack:"early"` // The order has joined before the sale starts.
	EarnRate int64    `msgpack:"earn_rate"`
	Earned   int64    `msgpack:"earned"`
	Uses     int64    `msgpack:"uses"`
	Gone     []string `msgpack:"gone"` // Of the SKUs that are refunded, those whose items were deleted.
	FirstSeq int64    `msgpack:"first_seq"`
}

func refuse(code Code, sku string) Verdict { return Verdict{Refusal: &Refusal{Code: code, SKU: sku}} }

func refuseBecause(code Code, cause Cause) Verdict {
	return Verdict{Refusal: &Refusal{Code: code, Cause: cause}}
}

func wrongStatus(order *Order) Verdict {
	return Verdict{Refusal: &Refusal{Code: WrongStatus, Status: order.Status}}
}

// erasedStatus refuses what would give an erased customer goods again.
func erasedStatus(order *Order) Verdict {
	return Verdict{Refusal: &Refusal{Code: WrongStatus, Status: order.Status, Cause: CustomerIsErased}}
}
