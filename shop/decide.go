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
	// Outcomes answers the requests from the first on. Those that it does not reach must be offered
	// again: all of them if the step went on closing a day or a period, and the last if it grew long.
	Outcomes []Outcome
	// MoreDue means that the step may have left holds that are due to expire.
	MoreDue bool
}

// A View is the part of a shop that a batch can touch. Deciding changes it.
type View struct {
	Settings Settings
	Head     Head
	// State has the items, counters and live keys that the batch needs.
	State *Tally
	// Orders has the orders that the batch names, and those in Due.
	Orders map[uuid.UUID]*Order
	// Due lists the first ExpiriesPerStep holds that have run out, by expiry and then id.
	Due []uuid.UUID

	// Needed only when the day must close: the first RefillsPerStep SKUs below their restock_to,
	// and the day's best sellers.
	Low     []string
	Ranking []Rank

	narrator *narrator
}

// Time returns the instant at which the batch is decided: a shop's clock never runs backwards.
func (h Head) Time(batch Batch) Instant { return max(h.Clock, batch.Now) }

// Decide takes one step with the Go rules.
func (v *View) Decide(batch Batch) Step {
	before := v.Head
	v.narrator = &narrator{at: before.Time(batch), day: before.Day, period: before.Period, seq: before.Seq, orders: v.Orders}

	var step Step
	period := before.Period
	switch {
	case batch.Today > before.Day:
		v.closeDay()
	case v.now() >= before.PeriodStart+v.Settings.PeriodLength():
		period++
	default:
		step.MoreDue = v.expireDue()
		for _, request := range batch.Requests {
			step.Outcomes = append(step.Outcomes, v.decide(request))
		}
	}

	if events := v.narrator.events; len(events) > 0 || period != before.Period {
		step.Entry = &Entry{
			Position: Position{Epoch: before.Epoch, Entry: before.Entry + 1, Seq: v.narrator.seq, Token: batch.Token},
			Previous: before.Token, At: v.now(), Period: period, Events: events,
		}
		v.Head = before.After(step.Entry)
	}
	step.Head = v.Head
	return step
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
		// A hold that has run out expires first, so that no answer depends on how far expireDue has got.
		if order.Status == Held && v.now() >= order.ExpiresAt {
			v.expire(order.ID)
		}
	}
	verdict := request.Command.judge(v)
	outcome := v.narrator.answer(request, &verdict)
	if outcome.Event != nil {
		v.apply(outcome.Event)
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
