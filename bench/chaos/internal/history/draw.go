package history

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"time"
)

// A Draw is what a shop has published of one that is closed.
type Draw struct {
	Seed    string   `json:"seed"`
	Entries []string `json:"entries,omitzero"` // They are among the reports.
}

// hashOf returns the SHA-256 of some bytes. Both are in hex.
func hashOf(text string) string {
	decoded, _ := hex.DecodeString(text)
	sum := sha256.Sum256(decoded)
	return hex.EncodeToString(sum[:])
}

// A draw is one as the events have it.
type draw struct {
	closes     time.Time
	isClosed   bool
	commitment string
	entryOf    map[string]string // By customer.
	entries    []string          // Of those who were waiting at the close, in the drawn order.
}

func (w *waitlist) hasOpenDraw() bool { return w.draw != nil && !w.draw.isClosed }

func (w *waitlist) closeDraw(now time.Time) {
	if w.hasOpenDraw() && !now.Before(w.draw.closes) {
		w.draw.isClosed = true
		for _, waiter := range w.stays {
			w.draw.entries = append(w.draw.entries, waiter.order.Entry)
		}
	}
}

// followDraw begins or closes one for an item that is saved. The items of a run's waitlist start together.
func (r *replay) followDraw(was *Data, event *Event) {
	item := &event.Data
	list, isToCome := r.waitlistOf(item), event.At.Before(item.StartsAt)
	switch {
	case list.hasOpenDraw() && !was.LineOpensAt.IsZero() && !isToCome:
		list.draw.closes = event.At
		list.closeDraw(event.At)
	case !list.hasOpenDraw() && len(list.stays) == 0 && isToCome && !item.LineOpensAt.IsZero() && !was.StartsAt.Equal(item.StartsAt):
		list.draw = &draw{closes: item.StartsAt, entryOf: map[string]string{}}
	}
}

// enterDraw gives an order that joins during one its lot.
func (r *replay) enterDraw(joiner *stay, event *Event) {
	order, open := joiner.order, joiner.list.draw
	if (order.Entry != "") != joiner.list.hasOpenDraw() {
		r.problem("wrong draw: event %d has the entry %q, and only those who join before the close get one", event.Seq, order.Entry)
		return
	} else if order.Entry == "" {
		return
	}
	if open.commitment == "" {
		open.commitment, r.draws[order.Commitment] = order.Commitment, open
	}
	if had := open.entryOf[order.Customer]; order.Commitment != open.commitment || had != "" && had != order.Entry {
		r.problem("wrong draw: event %d gives %q another entry or commitment than before", event.Seq, order.Customer)
	}
	open.entryOf[order.Customer], joiner.lot = order.Entry, hashOf(r.history.Books.Draws[order.Commitment].Seed+order.Entry)
	if open.closes.After(joiner.opens) {
		joiner.opens = open.closes
	}
}

func (r *replay) compareDraws(books *Books) {
	for _, commitment := range slices.Sorted(maps.Keys(r.draws)) {
		got, want := books.Draws[commitment], r.draws[commitment]
		if want.isClosed && hashOf(got.Seed) != commitment {
			r.problem("wrong draw: the seed %q is not that of the commitment %s", got.Seed, commitment)
		} else if want.isClosed && !books.NoReports && !slices.Equal(got.Entries, want.entries) {
			r.problem("wrong draw: that of the commitment %s lists %q; the events give %q", commitment, got.Entries, want.entries)
		}
	}
}
