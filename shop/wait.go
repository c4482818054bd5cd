package shop

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
)

// A Wait is what an order that was placed with wait_seconds knows of its waitlist.
type Wait struct {
	HoldSeconds int64 `json:"hold_seconds"`
	// Seconds is the length of an early wait: one that began before the sale, and so counts from its start.
	Seconds int64 `json:"seconds,omitzero"`
	// Rank orders the waitlist, lowest first. It is zero if the order was held at once.
	Rank int64 `json:"lot,omitzero"`
	// These two are set if it joined during a draw.
	Commitment Bytes   `json:"commitment,omitzero"`
	Entry      Bytes   `json:"entry,omitzero"`
	TurnAt     Instant `json:"turn_at,omitzero"`
	// List is its waitlist, and From the item from whose start an early wait counts. Each is empty if it is
	// the SKU of the order's first line.
	List string `json:"waitlist,omitzero"`
	From string `json:"from,omitzero"`
	// Choices are all that it waits with. It is nil if those are just the order's lines.
	Choices []Choice `json:"choices,omitzero"`
	// Withdrew means that its wait ended before its draw closed.
	Withdrew bool `json:"withdrew,omitzero"`
}

// A Choice is one cart that a waiting order would take.
type Choice struct {
	Lines []Line `json:"lines"`
	// Barred means that a rule refused it when the order joined.
	Barred   bool   `json:"barred,omitzero"`
	Location string `json:"location,omitzero"`
}

// Choices returns those of an order that has a Wait.
func (o *Order) Choices() []Choice {
	if o.Wait.Choices == nil {
		return []Choice{{Lines: o.Lines, Location: o.Location}}
	}
	return o.Wait.Choices
}

// Waitlist is empty unless the order was placed with wait_seconds.
func (o *Order) Waitlist() string {
	if o.Wait == nil {
		return ""
	}
	return cmp.Or(o.Wait.List, o.Lines[0].SKU)
}

// WaitsFrom returns the item from whose start an early wait counts.
func (o *Order) WaitsFrom() string { return cmp.Or(o.Wait.From, o.Choices()[0].Lines[0].SKU) }

// A Waiter stands for one customer in one waitlist, at a fixed size.
type Waiter [12]byte

// WaiterOf returns a customer as a waiter in a waitlist.
func WaiterOf(waitlist, customer string) Waiter {
	text := append(binary.AppendVarint(make([]byte, 0, 64), int64(len(waitlist))), waitlist...)
	sum := sha256.Sum256(append(binary.AppendVarint(text, int64(len(customer))), customer...))
	return Waiter(sum[:])
}

// Waiter returns that of an order which has a Wait.
func (o *Order) Waiter() Waiter { return WaiterOf(o.Waitlist(), o.Customer) }

// A Queue is a sorted list of waiting orders.
type Queue struct {
	Kind QueueKind
	Name string
	Want Want
}

// A QueueKind is stored, so none ever changes.
type QueueKind byte

// The kinds.
const (
	// ByWant has the orders of a waitlist that have one want, by rank. Only the first of them can be next.
	ByWant QueueKind = 'q'
	// ByPlace has those of a waitlist whose wants are not plain, by rank, so that a place is counted in few queues.
	ByPlace QueueKind = 'p'
	// ByLength has the early waits that count from one item's start, by EarlyRank.
	ByLength QueueKind = 'e'
)

// A Member is a waiter's place in a queue.
type Member struct {
	Queue
	Rank   int64
	Waiter Waiter
}

// Compare orders members as a queue does.
func (m Member) Compare(other Member) int {
	if m.Rank != other.Rank {
		return cmp.Compare(m.Rank, other.Rank)
	}
	return bytes.Compare(m.Waiter[:], other.Waiter[:])
}

// Members returns those that the order has while it waits. That of its want comes first.
func (o *Order) Members() []Member {
	own := Member{Queue{ByWant, o.Waitlist(), o.Want()}, o.Wait.Rank, o.Waiter()}
	members := append(make([]Member, 0, 3), own)
	if !own.Want.IsPlain() {
		members = append(members, Member{Queue{Kind: ByPlace, Name: own.Name}, own.Rank, own.Waiter})
	}
	if o.Wait.Seconds > 0 {
		members = append(members, Member{Queue{Kind: ByLength, Name: o.WaitsFrom()}, o.EarlyRank(), own.Waiter})
	}
	return members
}

const secondBits = 31 // lua/view/waitlists.lua has the same.

// EarlyRank orders early waits by their length, and then by when they began. So a crowd joins that queue at one
// spot, which stays in the stores' caches.
func (o *Order) EarlyRank() int64 {
	return o.Wait.Seconds<<secondBits | int64(o.CreatedAt/1000)%(1<<secondBits)
}

// Seconds returns the length of the wait of a member of a queue ByLength.
func (m Member) Seconds() int64 { return m.Rank >> secondBits }

// LateRanks is above every rank that is drawn. Those who join later add their seq to it, so the start
// of a sale needs no work.
const LateRanks = 1 << 52

// Start returns starts_at, or zero.
func (d *Definition) Start() Instant {
	if d.StartsAt == nil {
		return 0
	}
	return *d.StartsAt
}

// End returns ends_at, or Never.
func (d *Definition) End() Instant { return *cmp.Or(d.EndsAt, new(Never)) }

// WaitsFrom returns when early waits begin to count.
func (d *Definition) WaitsFrom() Instant { return max(d.OpenedAt, d.Start()) }

// A Lookup returns an item's definition, which is empty if there is none.
type Lookup func(sku string) *Definition

// WaitEnd returns when a waiting order runs out, unless its sale ends first.
func (o *Order) WaitEnd(item Lookup) Instant {
	if o.Wait.Seconds == 0 {
		return o.ExpiresAt
	}
	return item(o.WaitsFrom()).WaitsFrom().PlusSeconds(o.Wait.Seconds)
}

// Sale returns when the first of a waiting order's choices goes on sale, and when the last one's sale ends.
func (o *Order) Sale(item Lookup) (start, end Instant) {
	start = Never
	for _, choice := range o.Choices() {
		from, until := Instant(0), Never
		for i := range choice.Lines {
			sold := item(choice.Lines[i].SKU)
			from, until = max(from, sold.Start()), min(until, sold.End())
		}
		if !choice.Barred {
			start, end = min(start, from), max(end, until)
		}
	}
	return start, end
}

// RunsOut returns when a waiting order must leave.
func (o *Order) RunsOut(item Lookup) Instant {
	_, end := o.Sale(item)
	return min(o.WaitEnd(item), end)
}
