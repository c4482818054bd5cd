// Package plan has the rules, once. It turns each command into a plan for package post: it knows prices,
// windows, limits, coupons, refunds and turns, and takes the definitions as values.
package plan

import (
	"github.com/google/uuid"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// A Command is something asked of a shop. Its values have been checked against the limits.
type Command interface {
	Describe() Description
	// plan is the rule.
	plan(*planner) *plan
}

// A Description is what those who carry a command must know of it.
type Description struct {
	// Weight estimates the work that it causes, in lines, so that a batch can be bounded.
	Weight int
	Writes bool
	// NeedsKey means that a second run, as after a lost reply, would be applied again, and that clients
	// need send no key.
	NeedsKey bool
}

// A Request is a command on its way to a store.
type Request struct {
	Command Command
	Key     shop.Key
	Actor   shop.Actor
}

// An Outcome is the answer to one request.
type Outcome struct {
	// Event is the change that the request made, if it made one.
	Event *event.Event
	// Refusal is set if a rule forbade it.
	Refusal *shop.Refusal
	// Ask is set if the request must be sent again, or the answer is in the ledger.
	Ask post.Question
	// What a read found, or the order that a command left as it was.
	Order  *shop.Order
	Item   *shop.Item
	Points int64 // Below zero if they are owed.
}

// Again is no question to the ledger: the command has learnt something, and must be sent again.
const Again post.Question = "again"

// An OrderCommand is about an order that was placed earlier.
type OrderCommand interface {
	Command
	Target() *OrderTarget
}

// An OrderTarget names an order. Most rules need the order itself, so a store first asks for it.
type OrderTarget struct {
	ID   uuid.UUID
	Read *post.OrderRead
	// OnlyAt is the location that the order must have, if the caller may touch no other.
	OnlyAt string
}

// Target makes the commands that embed it OrderCommands.
func (t *OrderTarget) Target() *OrderTarget { return t }

// weight cannot tell the size of a hold that has not been read. The script has a budget for those.
func (t *OrderTarget) weight() int {
	if t.Read == nil {
		return 1
	}
	_, refundLines := t.Read.Order.Refunded()
	return t.Read.Order.StockCount() + refundLines
}
