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

	Order     uuid.UUID `msgpack:"order"` // The hold that expires.
	Lines     []Line    `msgpack:"lines"` // With their prices, and what they take.
	ExpiresAt Instant   `msgpack:"expires_at"`
	Item      *Item     `msgpack:"item"` // After the change.
	Created   bool      `msgpack:"created"`
	Delta     int64     `msgpack:"delta"`
	Points    int64     `msgpack:"points"` // After the change.
	Ranking   []Rank    `msgpack:"ranking"`
}

func refuse(code Code, sku string) Verdict { return Verdict{Refusal: &Refusal{Code: code, SKU: sku}} }

func wrongStatus(order *Order) Verdict {
	return Verdict{Refusal: &Refusal{Code: WrongStatus, Status: order.Status}}
}
