// Package post is what a store is asked to do, and what comes of it. A plan has choices, and the store
// takes the first whose bounds all hold. Nothing here knows why: the rules are in package plan.
//
// Redis does this in lua/decide.lua, and the ledger in State.Post. A test holds the two equal.
package post

import (
	"github.com/google/uuid"

	"till/shop"
	"till/shop/account"
)

// A Batch is the requests that one step decides, in order.
type Batch struct {
	Requests []Request
	// Upkeep is how many of them, at the front, nobody has sent.
	Upkeep int
	// Assumed lists the definitions that the plans were made from, in the order that they were first used.
	Assumed []Assumption
	// Edition is the last that a Step has shown.
	Edition string
	// The plans were made for Now, and are good for any time before Until.
	Now, Until shop.Instant
	Today      shop.Day
	Token      string
	// Closes is the day that the requests close, or zero. While a day is over, no others are decided.
	Closes shop.Day
	// Looked means that a look has found what the waitlists are due. Otherwise those that are due stop the step.
	Looked bool
	// LookedAt is the token of the head that the look saw, if the first request is its plan. At any other head
	// the step does nothing.
	LookedAt string
	// Settles means that this plan leaves no outlook out of date.
	Settles bool
	// HoldsPaused keeps holds from expiring. A request about one that has run out must come again.
	HoldsPaused bool
}

// An Assumption that is not so stops the step before the first request that rests on it.
type Assumption struct {
	Topic   shop.Topic
	Version string
	Request int
	// Checked means that it was so in the batch's edition. If that is still the shop's, it needs no other look.
	Checked bool
}

// A Request is a plan, which a crowd may share, with what sets one of them apart.
type Request struct {
	*Plan
	Key   shop.Key
	Buyer Buyer
}

// A Buyer names a request's order and customer, if it has them.
type Buyer struct {
	ID               uuid.UUID
	Customer         string
	Reference        string
	PaymentReference string
	// These are for an order that may wait. One that was not drawn a rank goes to the back.
	Waiter shop.Waiter
	Rank   int64
	Entry  shop.Bytes
}

// Anyone is the customer in a plan that a crowd shares. It stands for that of each request.
const Anyone = "\x00"

// A Plan is what Go makes of a command.
type Plan struct {
	Choices []*Choice
	// Reads are reported with the verdict, as they are after it.
	Reads []account.Name
	// Writes means that a full outbox refuses it.
	Writes bool
	Actor  shop.Actor

	// Target is set if the plan is about the order with the buyer's id.
	Target *Target
	// Waiting is an order that must still be waiting.
	Waiting *shop.Order
	Erasure *Erasure
}

// A Target says what a plan assumes of an earlier order. With no field set, it only asks for a hold.
type Target struct {
	// Ends a hold, at any version, by the postings that it carries.
	Ends Ending
	// Read is the order that the plan was made from. Its version is not enough: a hold that a failover has undone is
	// decided again under the same id, and may then wait, or take another choice. So its status and end must match too.
	Read *OrderRead
	// MayBeOverdue spares a hold that has run out from expiring first.
	MayBeOverdue bool
}

// An Ending is one of the two ways in which a hold ends.
type Ending string

// The endings.
const (
	Confirm Ending = "confirm"
	Release Ending = "release"
)

// An OrderRead is an order as a store had it. For a finished one, it also says where the shop was then.
type OrderRead struct {
	Order       *shop.Order
	Epoch       int64
	Period      int64
	LastErasure int64
	// Fenced means that the epoch had yet to open, so Redis may not know of a later change.
	Fenced bool
}

// An Erasure is the first and last request of its step. Redis cannot find things by their customer, so it
// first bars them, and decides a plan that was made from what the ledger has said since.
type Erasure struct {
	Alias string
	Read  *CustomerRead
}

// A CustomerRead is what the ledger knows of a customer.
type CustomerRead struct {
	FirstSeq   int64 // Of the events that name them, or zero for a stranger.
	OpenOrders int64
	Accounts   []account.Name
	// The shop was here at that moment.
	Epoch, Seq int64
}
