package post

import (
	"errors"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
)

// A Step is the result of offering a batch to a store.
type Step struct {
	// Head is the shop's head afterwards. Every verdict rests on it.
	Head shop.Head
	// Entry is what changed, or nil.
	Entry *event.Entry
	// Verdicts answers the requests from the first on. Those that it does not reach must be planned again.
	Verdicts []Verdict
	// Fresh has the definitions that the batch assumed wrongly.
	Fresh map[shop.Topic]shop.Defined
	// Edition changes whenever any definition does. The ledger has none.
	Edition string
	Due     Due
	// NextExpiry is when the first hold runs out, if Redis has decided and there is one.
	NextExpiry shop.Instant
	// Outlook has the accounts of that use that the Go algorithm has changed.
	Outlook map[account.Name]int64
	// Full means that the outbox takes no more.
	Full bool
}

// Due is the upkeep that a step has left.
type Due struct {
	// Close and Waitlists need a look, and plans.
	Close, Waitlists bool
	// More is what the store does by itself in any step.
	More bool
}

// A Question is what a store needs to know before it can decide a request.
type Question string

// The questions. The ledger can answer the first three, once it has reached the head of the step.
const (
	ForKey   Question = "key"   // The key has been used.
	ForOrder Question = "order" // The order is not as the plan assumed, and is no hold.
	// ForCustomer: Redis has barred the customer, so that what the ledger says of them will stay true.
	ForCustomer Question = "customer"
	// ForHold: the order is the verdict's hold, which the plan was not made from.
	ForHold Question = "hold"
	// Later: the request is about a customer who is barred or a hold that is paused.
	Later Question = "later"
	// ForRoom: the ledger has fallen too far behind for Redis to take more.
	ForRoom Question = "room"
)

// A Verdict is what a store made of one request.
type Verdict struct {
	Ask Question
	// Choice counts from 1. It is zero if none was taken.
	Choice int
	// Broken has, for each choice that failed, the place of the bound that it broke. No entry keeps it.
	Broken []int
	// Values has the amounts of the choice's fills, and then the plan's reads.
	Values []int64
	// Hold is the one that the request ended or was shown, as it was.
	Hold *shop.Order
	// Event is the last that the request made.
	Event *event.Event
}

// A Decision is all that one step decided. An entry in the outbox is a decision with its requests.
type Decision struct {
	Stamp
	Verdicts []Verdict
	Expiries []Expiry
}

// An Expiry is a hold that ran out, just before the request at some place.
type Expiry struct {
	Before int
	Hold   *shop.Order
}

var errMisfit = errors.New("the verdicts do not fit their requests")

// Entry makes the events of a decision that followed a position, and gives each verdict its own. It
// leaves the entry's own position to the caller, but for its seq.
func (d *Decision) Entry(requests []Request, seq int64, previous string) (*event.Entry, error) {
	entry := &event.Entry{Position: shop.Position{Seq: seq}, Previous: previous, At: d.At, Period: d.Period}
	if len(d.Verdicts) > len(requests) {
		return nil, errMisfit
	}
	count := len(d.Expiries)
	for i, verdict := range d.Verdicts {
		if verdict.Choice > len(requests[i].Choices) {
			return nil, errMisfit
		} else if verdict.Choice > 0 {
			count += len(requests[i].Choices[verdict.Choice-1].Drafts)
		}
	}
	entry.Events = make([]event.Event, 0, count) // So that pointers to them stay good.

	expiries := d.Expiries
	for i := 0; i <= len(d.Verdicts); i++ {
		for ; len(expiries) > 0 && expiries[0].Before <= i; expiries = expiries[1:] {
			d.add(entry, Ended(expiries[0].Hold, event.OrderExpired).Event)
		}
		if i < len(d.Verdicts) && d.Verdicts[i].Choice > 0 {
			if err := d.addChoice(entry, &requests[i], &d.Verdicts[i]); err != nil {
				return nil, err
			}
		}
	}
	return entry, nil
}

func (d *Decision) add(entry *event.Entry, e event.Event) *event.Event {
	entry.Seq++
	e.Seq, e.At, e.Day, e.Period = entry.Seq, d.At, d.Day, d.Period
	entry.Events = append(entry.Events, e)
	return &entry.Events[len(entry.Events)-1]
}

func (d *Decision) addChoice(entry *event.Entry, request *Request, verdict *Verdict) error {
	choice, values := request.Choices[verdict.Choice-1], verdict.Values
	if choice.EarnRate != nil {
		entry.EarnRate, entry.RateSetBy = choice.EarnRate, request.Actor
	}
	firstRead := len(values) - len(choice.Reads()) // The fills come before, and any reads that are the plan's own.
	if firstRead < 0 {
		return errMisfit
	}
	values, read := values[:firstRead], values[firstRead:]
	for i := range choice.Drafts {
		draft := &choice.Drafts[i]
		if !draft.Type.IsKnown() {
			return shop.NewerError("the event " + draft.Type)
		} else if verdict.Hold != nil && draft.Order == nil {
			draft = new(Ended(verdict.Hold, draft.Type))
		}
		reads, isFilled := len(draft.reads()), draft.Filled || draft.earns()
		if isFilled && len(values) == 0 || draft.Type == event.ItemDeleted && len(values) <= len(draft.Locations) {
			return errMisfit
		}
		e := d.add(entry, draft.Event)
		if draft.Order != nil {
			buyer := request.Buyer
			if buyer.Rank == 0 {
				buyer.Rank = shop.LateRanks + e.Seq
			}
			e.Order = draft.OrderAt(d.Stamp, &buyer)
		}
		show(e, read[:reads])
		if read = read[reads:]; draft.Filled {
			if e.Delta, values = values[0], values[1:]; e.Type == event.ItemDeleted && e.Locations != nil {
				e.Deltas = values[:len(e.Locations)]
			}
		} else if isFilled {
			e.Order.Earned, values = values[0], values[1:]
		}
		e.Actor, verdict.Event = request.Actor, e
	}
	if verdict.Event != nil { // The key belongs to the event that answers the request.
		verdict.Event.Key = request.Key
	}
	return nil
}
