package event

import "till/shop"

// An Entry is everything that one step changed. It is committed whole or not at all.
type Entry struct {
	shop.Position
	Previous  string // The token of the entry before.
	At        shop.Instant
	Period    int64
	EarnRate  *int64 // The shop's new one, if the entry sets it. That makes no event.
	RateSetBy shop.Actor
	Events    []Event // Empty when the entry only starts a period, or sets the rate.
}

// Follows reports whether the entry comes directly after a head.
func (e *Entry) Follows(h shop.Head) bool {
	return e.Entry == h.Entry+1 && e.Previous == h.Token && e.Seq == h.Seq+int64(len(e.Events))
}

// Advance returns a head once the entry has joined the chain.
func (e *Entry) Advance(h shop.Head) shop.Head {
	if e.Period != h.Period {
		h.Period, h.PeriodStart, h.PeriodSeq, h.LastPeriodSeq = e.Period, e.At, h.Seq, h.PeriodSeq
	}
	if e.endsWith(DayClosed) {
		h.Day++
	}
	if e.endsWith(CustomerErased) {
		h.LastErasure = e.Seq
	}
	if e.EarnRate != nil {
		h.EarnRate = *e.EarnRate
	}
	h.Position, h.Clock = e.Position, e.At
	return h
}

// endsWith finds the events that end their step.
func (e *Entry) endsWith(last Type) bool {
	return len(e.Events) > 0 && e.Events[len(e.Events)-1].Type == last
}
