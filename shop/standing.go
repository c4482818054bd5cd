package shop

import (
	"math"

	"github.com/google/uuid"
)

// A Ticket is what the string of that name stands for: enough to find its order in either store.
type Ticket struct {
	Order  uuid.UUID
	Waiter Waiter
}

// Ticket returns the ticket of an order that has a Wait.
func (o *Order) Ticket() Ticket { return Ticket{o.ID, o.Waiter()} }

// A Standing is how an order with a ticket is doing. It says nothing of the customer.
type Standing struct {
	Status      Status
	SKU         string
	ExpiresAt   Instant
	HoldSeconds int64
	// Place counts from 1. It is zero unless the order is waiting.
	Place int64
	// Waiting is the length of the waitlist.
	Waiting int64
	// Definition is empty if the item has been deleted.
	Definition *Definition
}

// Standing returns how an order that has a Wait is doing.
func (o *Order) Standing(item *Definition, place, waiting int64) Standing {
	standing := Standing{o.Status, o.Lines[0].SKU, o.ExpiresAt, o.Wait.HoldSeconds, 0, waiting, item}
	if o.Status == Waiting {
		standing.ExpiresAt, standing.Place = item.WaitEnd(o), place
	}
	return standing
}

// At returns the standing as it may be shown at a time. A long waitlist takes a while to be ended, and
// a place is a secret until the sale starts.
func (s Standing) At(now Instant) Standing {
	if s.Status == Waiting && (now >= s.ExpiresAt || s.Definition.HasEnded(now)) {
		s.Status = Expired
	}
	if s.Status != Waiting || !s.Definition.HasStarted(now) {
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
	case s.Status == Waiting && !s.Definition.HasStarted(now):
		untilStart := int64(*s.Definition.StartsAt-now+999) / 1000
		return max(1, min(untilStart, longest, s.HoldSeconds/3))
	default:
		forPlace := int64(math.Ceil(math.Sqrt(float64(s.Place) / 10)))
		return max(1, min(forPlace, longest, s.HoldSeconds/3))
	}
}
