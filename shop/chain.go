package shop

import "crypto/rand"

// A Position is a place in a shop's chain of entries. Numbers alone do not name one, because a
// promoted replica reuses them; the token does.
type Position struct {
	Epoch int64  `json:"epoch"`
	Entry int64  `json:"entry"` // Counts entries from 1, across epochs.
	Seq   int64  `json:"seq"`   // The last event up to here.
	Token string `json:"token"`
}

// NewToken returns the token for an entry that is about to be decided.
func NewToken() string { return rand.Text() }

// An Entry is everything that one step changed. It is committed whole or not at all.
type Entry struct {
	Position
	Previous string // The token of the entry before.
	At       Instant
	Period   int64
	EarnRate int64   // The shop's, afterwards.
	Events   []Event // Empty when the entry only starts a period, or sets the rate.
}

// endsWith finds the events that end their step.
func (e *Entry) endsWith(last EventType) bool {
	return len(e.Events) > 0 && e.Events[len(e.Events)-1].Type == last
}

// A Head is the end of a shop's chain, and the time that the shop has reached there.
type Head struct {
	Position
	Clock Instant
	Day   Day
	// Idempotency keys are live for the period that they were used in, and the next.
	Period        int64
	PeriodStart   Instant
	PeriodSeq     int64 // The last event before this period.
	LastPeriodSeq int64 // The last event before the one before. Only the ledger keeps it.

	// EarnRate is the setting earn_basis_points. It is here so that all servers change over at once.
	EarnRate int64
	// LastErasure is the seq of the newest customer.erased. What was read before it is out of date.
	LastErasure int64
}

// Precedes reports whether the entry comes directly after the head.
func (h Head) Precedes(e *Entry) bool {
	return e.Entry == h.Entry+1 && e.Previous == h.Token && e.Seq == h.Seq+int64(len(e.Events))
}

// After returns the head once the entry has joined the chain.
func (h Head) After(e *Entry) Head {
	if e.Period != h.Period {
		h.Period, h.PeriodStart, h.PeriodSeq, h.LastPeriodSeq = e.Period, e.At, h.Seq, h.PeriodSeq
	}
	if e.endsWith(DayClosed) {
		h.Day++
	}
	if e.endsWith(CustomerErased) {
		h.LastErasure = e.Seq
	}
	h.Position, h.Clock, h.EarnRate = e.Position, e.At, e.EarnRate
	return h
}
