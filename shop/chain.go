package shop

import (
	"crypto/rand"
	"crypto/sha1"
	"encoding/hex"
)

// A Position is a place in a shop's chain of entries. Numbers alone do not name one, because a
// promoted replica reuses them; the token does.
type Position struct {
	Epoch int64  `json:"epoch"`
	Entry int64  `json:"entry"` // Counts entries from 1, across epochs.
	Seq   int64  `json:"seq"`   // The last event up to here.
	Token string `json:"token"`
}

// NewToken returns a text that no other is like.
func NewToken() string { return rand.Text() }

// NextToken returns that of the entry which a call makes here, given the call's own. So a call that is
// run twice makes two. lua/lib/commit.lua does the same.
func (p Position) NextToken(call string) string {
	sum := sha1.Sum([]byte(call + p.Token))
	return hex.EncodeToString(sum[:13])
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

	// EarnRate is the setting earn_basis_points, which changes with an entry. Only the ledger keeps it here.
	EarnRate int64
	// LastErasure is the seq of the newest customer.erased. What was read before it is out of date.
	LastErasure int64
}

// A NewerError names something that a later release has stored, and that this one cannot safely
// pass over. Nothing is damaged, so nothing may be sealed, fenced or rebuilt because of it.
type NewerError string

func (e NewerError) Error() string {
	return "the shop uses " + string(e) + ", which this server does not know; upgrade it"
}

// A Ref names a shop. An id is used again after a deletion, and a number after a restore, so it takes both.
type Ref struct {
	Number int32 // Stands for the ID in the other tables. Zero is whichever shop has the ID.
	ID     string
}
