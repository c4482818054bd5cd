package shop

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"strconv"
)

// Waiters counts the orders in an item's line, by their quantity less one.
type Waiters [MaxWaitQuantity]int64

// IsZero reports whether the line is empty.
func (w Waiters) IsZero() bool { return w == Waiters{} }

// Orders returns the length of the line.
func (w Waiters) Orders() (orders int64) {
	for _, each := range w {
		orders += each
	}
	return orders
}

// A Wait is what an order that was placed with wait_seconds knows of the line.
type Wait struct {
	HoldSeconds int64 `json:"hold_seconds"`
	// Lot orders the line, lowest first. It is zero if the order was held at once.
	Lot int64 `json:"lot,omitzero" msgpack:"lot,omitempty"`
	// Seconds is the length of a wait that counts from the start of the sale, since the order came before it.
	Seconds int64   `json:"seconds,omitzero" msgpack:"seconds,omitempty"`
	TurnAt  Instant `json:"turn_at,omitzero" msgpack:"turn_at,omitempty"`
}

// EarlyWaits takes the place of the quantity in a second member that each early order has in its
// line. In place of the lot, that has the length of the wait.
const EarlyWaits = 100

// waitsFrom returns when the waits of early orders begin to count.
func (d *Definition) waitsFrom() Instant { return max(d.OpenedAt, Instant(drawFor(d))) }

// WaitEnd returns when a waiting order for the item runs out, given the end that it was last shown.
func (d *Definition) WaitEnd(shown Instant, earlySeconds int64) Instant {
	if earlySeconds == 0 {
		return shown
	}
	return d.waitsFrom().plusSeconds(earlySeconds)
}

// A Spot stands for one customer in one item's line, at a fixed size.
type Spot [12]byte

// SpotOf returns a customer's spot in a line.
func SpotOf(sku, customer string) Spot {
	sum := sha256.Sum256(make(values, 0, 64).text(sku).text(customer))
	return Spot(sum[:])
}

// Spot returns the spot of an order that has one line.
func (o *Order) Spot() Spot { return SpotOf(o.Lines[0].SKU, o.Customer) }

// A LineMember is all that says where a waiting order stands.
type LineMember struct {
	SKU           string
	Quantity, Lot int64
	Spot          Spot
}

// CompareInLine puts two waiting orders in the order of their line.
func CompareInLine(a, b *Order) int {
	if a.Wait.Lot != b.Wait.Lot {
		return cmp.Compare(a.Wait.Lot, b.Wait.Lot)
	}
	first, second := a.Spot(), b.Spot()
	return bytes.Compare(first[:], second[:])
}

// A Chance is a secret hash of a shop, an item and a customer. It decides their lot in each draw.
type Chance [16]byte

// lateLots is above every lot that is drawn. Those who join later add their seq to it, so the start
// of a sale needs no work.
const lateLots = 1 << 52

// LotIn returns the lot that a draw gives. It uses SHA-1 because Redis has no other hash, and only
// to mix: the secrecy is the chance's.
func (c Chance) LotIn(draw int64) int64 {
	sum := sha1.Sum(strconv.AppendInt(c[:], draw, 10))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 12)
}

// owesATurn reports whether the free units are enough for an order in the line, so that nobody else
// may have them.
func (i *Item) owesATurn(now Instant) bool {
	for place, orders := range i.Stock.Waiting {
		if orders > 0 {
			return i.hasFree(int64(place+1)) && !i.Definition.hasEnded(now)
		}
	}
	return false
}

// HasTurnReady reports whether nothing but the sale's start keeps the next order from its turn, at
// any time up to the given one. It is not sure if that depends on who is first, or on the sale's end.
func (i *Item) HasTurnReady(until Instant) (ready, sure bool) {
	var mayGo, mustWait bool
	for place, orders := range i.Stock.Waiting {
		if quantity := int64(place + 1); orders > 0 && i.hasFree(quantity) {
			mayGo, mustWait = mayGo || i.mayHold(quantity), mustWait || !i.mayHold(quantity)
		}
	}
	if !mayGo || !i.Definition.Active {
		return false, true
	}
	return true, !mustWait && !i.Definition.hasEnded(until)
}

// FrontLength returns how many orders a step looks at in the item's line, if so many lines have a
// turn due.
func (i *Item) FrontLength(lines int) int64 {
	length := int64(TurnsPerStep / lines)
	if !i.Definition.Unlimited {
		length = min(length, i.Stock.Available)
	}
	if i.Definition.MaxHeld != nil {
		length = min(length, *i.Definition.MaxHeld-i.held())
	}
	return length
}

// pastAfter returns what is kept when the item gets a new definition. No edit may reorder its line.
func (i *Item) pastAfter(next *Definition, now Instant) Past {
	past := i.Definition.Past
	switch {
	case !i.Stock.Waiting.IsZero():
		past.Drawn = past.Drawn || i.Definition.hasStarted(now)
		past.OpenedAt = min(i.Definition.waitsFrom(), now)
	case drawFor(next) != drawFor(&i.Definition):
		past.Draw, past.Drawn = drawFor(next), false
	}
	return past
}

func drawFor(d *Definition) int64 {
	if d.StartsAt == nil {
		return 0
	}
	return int64(*d.StartsAt)
}
