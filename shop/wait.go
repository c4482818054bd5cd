package shop

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"strconv"
)

// A Wait is what an order that was placed with wait_seconds knows of its waitlist.
type Wait struct {
	HoldSeconds int64 `json:"hold_seconds"`
	// Seconds is the length of an early wait: one that began before the sale, and so counts from its start.
	Seconds int64 `json:"seconds,omitzero"`
	// Rank orders the waitlist, lowest first. It is zero if the order was held at once.
	Rank   int64   `json:"lot,omitzero"`
	TurnAt Instant `json:"turn_at,omitzero"`
}

// A Waiter stands for one customer in one item's waitlist, at a fixed size.
type Waiter [12]byte

// WaiterOf returns a customer as a waiter for an item.
func WaiterOf(sku, customer string) Waiter {
	text := append(binary.AppendVarint(make([]byte, 0, 64), int64(len(sku))), sku...)
	sum := sha256.Sum256(append(binary.AppendVarint(text, int64(len(customer))), customer...))
	return Waiter(sum[:])
}

// Waiter returns that of an order which has one line.
func (o *Order) Waiter() Waiter { return WaiterOf(o.Lines[0].SKU, o.Customer) }

// A Queue is one of the sorted lists that make up a waitlist. Each quantity has its own, so that the
// first order that fits is found at once, however many larger ones are ahead.
type Queue struct {
	SKU      string
	Quantity int64
}

// EarlyWaits is the Quantity of one more queue, which has the early orders by the length of their wait.
const EarlyWaits = 100

// A Member is a waiter's place in a queue.
type Member struct {
	Queue
	Rank   int64
	Waiter Waiter
}

// Members returns those that the order has while it waits.
func (o *Order) Members() []Member {
	line, waiter := &o.Lines[0], o.Waiter()
	members := []Member{{Queue{line.SKU, line.Quantity}, o.Wait.Rank, waiter}}
	if o.Wait.Seconds > 0 {
		members = append(members, Member{Queue{line.SKU, EarlyWaits}, o.Wait.Seconds, waiter})
	}
	return members
}

// A Chance is a secret hash of a shop, an item and a customer. It decides their rank in each draw.
type Chance [16]byte

// LateRanks is above every rank that is drawn. Those who join later add their seq to it, so the start
// of a sale needs no work.
const LateRanks = 1 << 52

// RankIn returns the rank that a draw gives. SHA-1 only mixes: the secrecy is the chance's.
func (c Chance) RankIn(draw int64) int64 {
	sum := sha1.Sum(strconv.AppendInt(c[:], draw, 10))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 12)
}

// Start returns starts_at, or zero.
func (d *Definition) Start() Instant {
	if d.StartsAt == nil {
		return 0
	}
	return *d.StartsAt
}

// WaitsFrom returns when early waits begin to count.
func (d *Definition) WaitsFrom() Instant { return max(d.OpenedAt, d.Start()) }

// WaitEnd returns when an order that waits for the item runs out.
func (d *Definition) WaitEnd(order *Order) Instant {
	if order.Wait.Seconds == 0 {
		return order.ExpiresAt
	}
	return d.WaitsFrom().PlusSeconds(order.Wait.Seconds)
}
