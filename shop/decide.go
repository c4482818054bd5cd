package shop

import "github.com/google/uuid"

// A Batch is the requests that one step decides, in order, and the time by the server's clock.
type Batch struct {
	Requests []Request
	Now      Instant
	Today    Day
	Token    string
}

// A Step is the result of offering a batch to a decider.
type Step struct {
	// Head is the shop's head afterwards. Every outcome rests on it.
	Head Head
	// Entry is what changed, or nil.
	Entry *Entry
	// Outcomes has one answer per request. It is nil if the step went on closing a day or a
	// period instead, and the batch must be offered again.
	Outcomes []Outcome
	// MoreDue means that the step may have left holds that are due to expire.
	MoreDue bool
}

// A View is the part of a shop that a batch can touch. Deciding changes it.
type View struct {
	Settings Settings
	Head     Head
	// State has the items, balances, counts and live keys that the batch asks about.
	State *Tally
	// Orders has the orders that the batch names, and those in Due.
	Orders map[uuid.UUID]*Order
	// Due lists the first ExpiriesPerStep holds that have run out, by expiry and then id.
	Due []uuid.UUID

	// Needed only when the day must close: the first RefillsPerStep SKUs below their restock_to,
	// and the day's best sellers.
	Low     []string
	Ranking []Rank

	entry *Entry
}

// Time returns the instant at which the batch is decided: a shop's clock never runs backwards.
func (h Head) Time(batch Batch) Instant { return max(h.Clock, batch.Now) }

// Decide takes one step.
func (v *View) Decide(batch Batch) Step {
	v.entry = &Entry{
		Position: Position{Epoch: v.Head.Epoch, Entry: v.Head.Entry + 1, Seq: v.Head.Seq, Token: batch.Token},
		Previous: v.Head.Token,
		At:       v.Head.Time(batch),
		Period:   v.Head.Period,
	}
	var step Step
	switch {
	case batch.Today > v.Head.Day:
		v.closeDay()
	case v.now() >= v.Head.PeriodStart+v.Settings.PeriodLength():
		v.entry.Period++
	default:
		step.MoreDue = v.expireDue()
		step.Outcomes = make([]Outcome, len(batch.Requests))
		for i, request := range batch.Requests {
			step.Outcomes[i] = v.decide(request)
		}
	}
	if len(v.entry.Events) > 0 || v.entry.Period != v.Head.Period {
		step.Entry, v.Head = v.entry, v.Head.After(v.entry)
	}
	step.Head = v.Head
	return step
}

func (v *View) decide(request Request) Outcome {
	if request.Key.IsZero() {
		return request.Command.decide(v)
	}
	// This comes before the rules: a winner's retry after the sell-out must get its order.
	if period, used := v.State.Keys[request.Key.Digest]; used && period >= v.Head.Period-1 {
		return Outcome{AskLedger: ForKey}
	}
	outcome := request.Command.decide(v)
	if outcome.Event != nil {
		outcome.Event.Key, v.entry.Events[len(v.entry.Events)-1].Key = request.Key, request.Key
		v.State.Keys[request.Key.Digest] = v.Head.Period
	}
	return outcome
}

func (v *View) now() Instant { return v.entry.At }

// emit records an event, applies it to the view, and returns it as the request's outcome.
func (v *View) emit(event Event) Outcome {
	v.entry.Seq++
	event.Seq, event.At, event.Day, event.Period = v.entry.Seq, v.now(), v.Head.Day, v.Head.Period
	v.State.AddEffects(&event)
	if event.Order != nil {
		v.Orders[event.Order.ID] = event.Order
	}
	v.entry.Events = append(v.entry.Events, event)
	return Outcome{Event: &event}
}
