package shop

import "github.com/google/uuid"

// A Batch is the requests that one step decides, in order, and the time by the server's clock.
type Batch struct {
	Requests []Request
	Now      Instant
	Today    Day
	Token    string
	// Paused says what must wait, because buyers could not pay now.
	Paused Paused
}

// Paused is the upkeep that an outage holds up.
type Paused struct {
	// Holds do not expire. A request about one that has run out must come again, unless it gives it grace.
	Holds bool `msgpack:"holds,omitempty"`
	Turns bool `msgpack:"turns,omitempty"`
}

// A Step is the result of offering a batch to a decider.
type Step struct {
	// Head is the shop's head afterwards. Every outcome rests on it.
	Head Head
	// Entry is what changed, or nil.
	Entry *Entry
	// Outcomes answers the requests from the first on. Those that it does not reach must be offered
	// again: all of them if the step went on closing a day or a period, and the last if it grew long
	// or erased a customer.
	Outcomes []Outcome
	// MoreDue means that the step may have left upkeep that is due.
	MoreDue bool
	// Stalled means that upkeep of a line is due, and waits for room in the outbox.
	Stalled bool
	// NextExpiry is when the first hold runs out, if Redis has decided and there is one.
	NextExpiry Instant
}

// A View is the part of a shop that a batch can touch. Deciding changes it.
type View struct {
	Settings Settings
	Head     Head
	// State has the items, coupons, counters, spots and live keys that the batch needs.
	State *Tally
	// Orders has the orders that the batch names, and those in the lists below.
	Orders map[uuid.UUID]*Order
	// Customers has those whom the batch erases.
	Customers map[string]CustomerRead

	// Fronts is for the first FrontsPerStep items that have a turn due, by starts_at and then SKU.
	// Each has the first FrontLength orders that the item's free units are enough for.
	Fronts [][]uuid.UUID
	// Leaving lists the first DeparturesPerStep waits that have run out, by their end and then spot. If
	// there are none, it has as many of the line whose sale ended first, by quantity and then place.
	Leaving []uuid.UUID
	// Due lists the first ExpiriesPerStep holds that have run out, by expiry and then id.
	Due []uuid.UUID

	// Needed only when the day must close: the first RefillsPerStep SKUs below their restock_to,
	// and the day's best sellers.
	Low     []string
	Ranking []Rank

	narrator *narrator
	earnRate int64
	paused   Paused
}

// Time returns the instant at which the batch is decided: a shop's clock never runs backwards.
func (h Head) Time(batch Batch) Instant { return max(h.Clock, batch.Now) }

// Decide takes one step with the Go rules.
func (v *View) Decide(batch Batch) Step {
	before := v.Head
	v.narrator = &narrator{at: before.Time(batch), day: before.Day, period: before.Period, seq: before.Seq, orders: v.Orders}

	v.earnRate, v.paused = before.EarnRate, batch.Paused

	var step Step
	period := before.Period
	switch {
	case batch.Today > before.Day:
		v.closeDay()
	case v.now() >= before.PeriodStart+v.Settings.PeriodLength():
		period++
	default:
		if !v.paused.Turns {
			v.giveTurns()
		}
		if !v.paused.Holds {
			v.expireDue()
		}
		v.endWaits()
		didUpkeep := len(v.narrator.events) > 0
		step.Outcomes = v.decideAll(batch.Requests)
		step.MoreDue = didUpkeep || len(v.narrator.events) > 0 && v.owesTurns()
	}

	if events := v.narrator.events; len(events) > 0 || period != before.Period || v.earnRate != before.EarnRate {
		step.Entry = &Entry{
			Position: Position{Epoch: before.Epoch, Entry: before.Entry + 1, Seq: v.narrator.seq, Token: batch.Token},
			Previous: before.Token, At: v.now(), Period: period, EarnRate: v.earnRate, Events: events,
		}
		v.Head = before.After(step.Entry)
	}
	step.Head = v.Head
	return step
}

func (v *View) decideAll(requests []Request) []Outcome {
	outcomes := make([]Outcome, 0, len(requests))
	for _, request := range requests {
		outcome := v.decide(request)
		if outcomes = append(outcomes, outcome); outcome.Event != nil && outcome.Event.Type == CustomerErased {
			break // The view's orders still name the customer.
		}
	}
	return outcomes
}

func (v *View) decide(request Request) Outcome {
	// This comes before the rules: a winner's retry after the sell-out must get its order.
	if v.isUsed(request.Key) {
		return Outcome{AskLedger: ForKey}
	}
	if command, ok := request.Command.(OrderCommand); ok {
		order := v.Orders[command.Target().ID]
		if order == nil {
			return Outcome{Refusal: &Refusal{Code: OrderNotFound}}
		}
		// An order that has run out expires first, so that no answer depends on how far upkeep has got.
		switch _, givesGrace := command.(*GiveGrace); {
		case givesGrace, !v.hasRunOut(order):
		case order.Status == Held && v.paused.Holds:
			return Outcome{AskLedger: Later}
		default:
			v.expire(order)
		}
	}
	verdict := request.Command.judge(v)
	told := len(v.narrator.events)
	outcome := v.narrator.answer(request, &verdict)
	for i := told; i < len(v.narrator.events); i++ {
		v.apply(&v.narrator.events[i])
	}
	return outcome
}

func (v *View) isUsed(key Key) bool {
	period, found := v.State.Keys[key.Digest]
	return found && period >= v.Head.Period-1
}

// upkeep carries out a verdict that nobody asked for.
func (v *View) upkeep(verdict Verdict) {
	v.narrator.upkeep(&verdict)
	v.apply(&v.narrator.events[len(v.narrator.events)-1])
}

func (v *View) apply(event *Event) {
	v.State.Add(event)
	if event.Order != nil {
		v.Orders[event.Order.ID] = event.Order
	}
}

func (v *View) now() Instant { return v.narrator.at }
