package shop

import (
	"math"

	"github.com/google/uuid"
)

// A Ticket is what the string of that name stands for: enough to find its order in either store.
type Ticket struct {
	Order uuid.UUID
	Spot  Spot
}

// Ticket returns the ticket of an order that has a Wait.
func (o *Order) Ticket() Ticket { return Ticket{o.ID, o.Spot()} }

// A Standing is how an order with a ticket is doing. It says nothing of the customer.
type Standing struct {
	Status      Status
	ExpiresAt   Instant
	HoldSeconds int64
	// EarlySeconds is the Seconds of its Wait.
	EarlySeconds int64
	// Place counts from 1. It is zero unless the order is waiting.
	Place int64
	// Item has only its SKU if it has been deleted.
	Item *Item
}

// At returns the standing as it may be shown at a time. A long line takes a while to be ended, and
// a place is a secret until the sale starts.
func (s Standing) At(now Instant) Standing {
	definition := &s.Item.Definition
	if s.Status == Waiting {
		s.ExpiresAt = definition.WaitEnd(s.ExpiresAt, s.EarlySeconds)
	}
	if s.Status == Waiting && (now >= s.ExpiresAt || definition.hasEnded(now)) {
		s.Status = Expired
	}
	if s.Status != Waiting || !definition.hasStarted(now) {
		s.Place = 0
	}
	return s
}

// RetryAfter returns the seconds until it is worth asking again, or 0 once it is over. A visitor
// who keeps to it hears of a turn with two thirds of the hold left.
func (s Standing) RetryAfter(now Instant) int64 {
	const longest = 60
	switch {
	case !s.Status.IsOpen():
		return 0
	case s.Status == Waiting && !s.Item.Definition.hasStarted(now):
		untilStart := int64(*s.Item.Definition.StartsAt-now+999) / 1000
		return max(1, min(untilStart, longest, s.HoldSeconds/3))
	default:
		forPlace := int64(math.Ceil(math.Sqrt(float64(s.Place) / 10)))
		return max(1, min(forPlace, longest, s.HoldSeconds/3))
	}
}
