package shop

import "github.com/google/uuid"

// An OrderCommand is about an order that was placed earlier. Its rule runs only if there is one.
type OrderCommand interface {
	Command
	Target() *OrderTarget
}

// An OrderTarget names an order. Redis finds only a hold by its id, so to change any other there the
// command must bring it along.
type OrderTarget struct {
	ID   uuid.UUID  `msgpack:"order"`
	Read *OrderRead `msgpack:"-"`
}

// An OrderRead is an order as the ledger had it, and where the shop was then.
type OrderRead struct {
	Order       *Order
	Epoch       int64
	Period      int64
	LastErasure int64
}

// Target makes the commands that embed it OrderCommands.
func (t *OrderTarget) Target() *OrderTarget { return t }

// weight cannot tell the size of a hold, which only Redis knows. The script has a budget for those.
func (t *OrderTarget) weight() int {
	if t.Read == nil {
		return 1
	}
	weight := len(t.Read.Order.Lines)
	for _, refund := range t.Read.Order.Refunds {
		weight += len(refund.Lines)
	}
	return weight
}

func (t *OrderTarget) need(n *Needs) { n.order(t.ID) }
