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
	Status            Status
	SKU, Waitlist     string
	Commitment, Entry Bytes
	ExpiresAt         Instant
	HoldSeconds       int64
	// Place counts from 1. It is zero unless the order is waiting.
	Place int64
	// Waiting is the length of the waitlist.
	Waiting int64
	// While it waits, its place is a secret until Opens, and its wait is over at RunsOut.
	Opens, RunsOut Instant
}

// StandingTopics lists the definitions that an order's Standing needs.
func (o *Order) StandingTopics() (topics []Topic) {
	if o.Status != Waiting {
		return nil
	}
	for _, choice := range o.Choices() {
		for i := range choice.Lines {
			topics = append(topics, ItemTopic.Of(choice.Lines[i].SKU))
		}
	}
	if o.Wait.Commitment != "" {
		topics = append(topics, DrawTopic.Of(o.Waitlist()))
	}
	return topics
}

// Standing returns how an order that has a Wait is doing.
func (o *Order) Standing(defined map[Topic]Defined, place, waiting int64) Standing {
	standing := Standing{
		Status: o.Status, SKU: o.Lines[0].SKU, Waitlist: o.Waitlist(), Commitment: o.Wait.Commitment, Entry: o.Wait.Entry,
		ExpiresAt: o.ExpiresAt, HoldSeconds: o.Wait.HoldSeconds, Waiting: waiting,
	}
	if o.Status == Waiting {
		item := func(sku string) *Definition { return defined[ItemTopic.Of(sku)].Item() }
		draw, _ := defined[DrawTopic.Of(standing.Waitlist)].Value.(*Draw)
		start, end := o.Sale(item)
		standing.ExpiresAt, standing.Place = o.WaitEnd(item), place
		standing.Opens, standing.RunsOut = max(start, draw.ClosesFor(o.Wait)), min(standing.ExpiresAt, end)
	}
	return standing
}

// At returns the standing as it may be shown at a time. A long waitlist takes a while to be ended.
func (s Standing) At(now Instant) Standing {
	if s.Status == Waiting && now >= s.RunsOut {
		s.Status = Expired
	}
	if s.Status != Waiting || now < s.Opens {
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
	case s.Status == Waiting && now < s.Opens:
		untilStart := int64(s.Opens-now+999) / 1000
		return max(1, min(untilStart, longest, s.HoldSeconds/3))
	default:
		forPlace := int64(math.Ceil(math.Sqrt(float64(s.Place) / 10)))
		return max(1, min(forPlace, longest, s.HoldSeconds/3))
	}
}
