package shop

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/google/uuid"
)

// Minutes are all that one step in Redis records. The script decides, and leaves the telling to Go.
type Minutes struct {
	At       Instant
	Day      Day
	Period   int64
	Seq      int64 // Of the last event before the step.
	EarnRate int64 // The shop's, after it.

	// Requests may leave out the command of a request that caused no event.
	Requests []Request
	// Verdicts has one for each request that the step reached, and those of upkeep, as they were made.
	Verdicts []*Verdict
	// Orders has the earlier orders that the verdicts are about, as the step found them.
	Orders []*Order
}

var errBadMinutes = errors.New("the verdicts do not fit their commands")

// Narrate turns minutes into events and answers. The reply to a request, the relay and recovery
// all get theirs here, and its result for given minutes is the same in every release.
func Narrate(m Minutes) ([]Event, []Outcome, error) {
	n := &narrator{
		at: m.At, day: m.Day, period: m.Period, seq: m.Seq,
		orders: make(map[uuid.UUID]*Order, len(m.Orders)),
	}
	for _, order := range m.Orders {
		n.orders[order.ID] = order
	}
	events := 0
	for _, verdict := range m.Verdicts {
		if verdict.Event != "" {
			events++
		}
	}
	n.events = make([]Event, 0, events)

	outcomes := make([]Outcome, 0, len(m.Requests))
	for _, verdict := range m.Verdicts {
		switch {
		case verdict.Event != "" && !verdict.Event.IsKnown():
			return nil, nil, NewerError("the event " + verdict.Event)
		case verdict.Unasked:
			n.upkeep(verdict)
		case len(outcomes) == len(m.Requests):
			return nil, nil, errBadMinutes
		default:
			outcomes = append(outcomes, n.answer(m.Requests[len(outcomes)], verdict))
		}
		if n.err != nil {
			return nil, nil, n.err
		}
	}
	return n.events, outcomes, nil
}

// A narrator makes the events of one step, a verdict at a time.
type narrator struct {
	at     Instant
	day    Day
	period int64
	seq    int64

	orders map[uuid.UUID]*Order // As they stand after the events so far.
	events []Event
	// Of the request being answered.
	key   Key
	actor Actor
	err   error
}

func (n *narrator) answer(request Request, verdict *Verdict) Outcome {
	if verdict.Refusal != nil || verdict.Ask != "" {
		return Outcome{Refusal: verdict.Refusal, AskLedger: verdict.Ask}
	}
	if request.Command == nil {
		return Outcome{}
	}
	n.key, n.actor = request.Key, request.Actor
	return request.Command.narrate(n, verdict)
}

func (n *narrator) upkeep(verdict *Verdict) {
	n.key, n.actor = Key{}, Actor{}
	switch verdict.Event {
	case OrderExpired, OrderLeft:
		ended := n.end(n.order(verdict.Order), Expired, verdict.Event).Event.Order
		ended.ExpiresAt = cmp.Or(verdict.ExpiresAt, ended.ExpiresAt)
	case OrderHeld:
		n.turn(n.order(verdict.Order), verdict)
	case StockAdjusted:
		n.emit(Event{Type: StockAdjusted, Item: n.item(verdict), Delta: verdict.Delta, Reason: "restock"})
	case DayClosed:
		n.emit(Event{Type: DayClosed, Ranking: verdict.Ranking})
	case OrderWaiting, OrderExtended, OrderConfirmed, OrderReferenced, OrderCancelled, OrderRefunded, OrderClosed,
		ItemSaved, ItemDeleted, PointsAdjusted, CouponSaved, CustomerErased:
		n.err = NewerError("upkeep that ends in " + verdict.Event)
	}
}

func (n *narrator) turn(was *Order, verdict *Verdict) {
	if was.Wait == nil {
		n.err = fmt.Errorf("%w: order %s was not waiting", errBadMinutes, was.ID)
		return
	}
	order := was.next()
	order.Status, order.Lines, order.ExpiresAt = Held, verdict.Lines, n.at.plusSeconds(was.Wait.HoldSeconds)
	order.Wait = &Wait{HoldSeconds: was.Wait.HoldSeconds, Lot: was.Wait.Lot, Seconds: was.Wait.Seconds, TurnAt: n.at}
	n.emit(Event{Type: OrderHeld, Order: order, Was: Waiting})
}

// withoutKey tells the first of a request's two events. The key belongs to the one that answers it.
func (n *narrator) withoutKey(tell func()) {
	key := n.key
	n.key = Key{}
	tell()
	n.key = key
}

// emit records an event, and returns it as the request's outcome.
func (n *narrator) emit(event Event) Outcome {
	n.seq++
	event.Seq, event.At, event.Day, event.Period = n.seq, n.at, n.day, n.period
	event.Key, event.Actor = n.key, n.actor
	// The script keeps no record of a new sale, so no later verdict of the step can be about one.
	if event.Order != nil && !event.IsPlainSale() {
		n.orders[event.Order.ID] = event.Order
	}
	n.events = append(n.events, event)
	return Outcome{Event: &n.events[len(n.events)-1]}
}

// order returns an order as it stands. If the minutes lack it, the narration fails.
func (n *narrator) order(id uuid.UUID) *Order {
	if order := n.orders[id]; order != nil {
		return order
	}
	n.err = fmt.Errorf("%w: order %s is missing", errBadMinutes, id)
	return &Order{}
}

// item returns a verdict's item. If it has none, the narration fails.
func (n *narrator) item(verdict *Verdict) *Item {
	if verdict.Item == nil {
		n.err = fmt.Errorf("%w: an item is missing", errBadMinutes)
	}
	return verdict.Item
}
