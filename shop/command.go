package shop

import "github.com/google/uuid"

// A Command is something asked of a shop. Its values have been checked against the limits.
type Command interface {
	decide(*View) Outcome
}

// A Request is a command on its way to a decider.
type Request struct {
	Command Command
	Key     Key
}

// Weight estimates the work that a request causes, so that a batch can be bounded.
func (r Request) Weight() int {
	const unknownOrder = 8 // A hold's lines are known only in Redis.
	switch c := r.Command.(type) {
	case *PlaceOrder:
		return len(c.Lines)
	case *ReadRanking:
		return c.Limit
	case OrderCommand:
		if read := c.Target().Read; read != nil {
			return len(read.Order.Lines) + 4*len(read.Order.Refunds)
		}
		return unknownOrder
	default:
		return 1
	}
}

// PlaceOrder buys a cart, or holds it if HoldSeconds is set. Its lines have distinct SKUs.
type PlaceOrder struct {
	ID            uuid.UUID
	Customer      string
	Lines         []Quantity
	Payment       Payment
	HoldSeconds   int64
	ExpectedTotal *int64
	Reference     string
}

// An OrderCommand is about an order that was placed earlier.
type OrderCommand interface {
	Command
	Target() *OrderTarget
}

// An OrderTarget names an order. Redis holds no finished order, so to change one there the
// command must bring it along.
type OrderTarget struct {
	ID   uuid.UUID
	Read *OrderRead
}

// Target makes the commands that embed it OrderCommands.
func (t *OrderTarget) Target() *OrderTarget { return t }

// An OrderRead is a finished order as the ledger had it, in the given epoch and period.
type OrderRead struct {
	Order  *Order
	Epoch  int64
	Period int64
}

// ConfirmOrder turns a hold into a sale.
type ConfirmOrder struct {
	OrderTarget
	PaymentReference string
	Late             bool
}

// ExtendOrder gives a hold a new end.
type ExtendOrder struct {
	OrderTarget
	HoldSeconds int64
}

// CancelOrder releases a hold, or refunds what is left of a sale.
type CancelOrder struct {
	OrderTarget
	IfStatus Status
}

// RefundOrder gives back some units of a sale. Its lines have distinct SKUs.
type RefundOrder struct {
	OrderTarget
	Lines   []Quantity
	Restock bool
	Reason  string
}

// SaveItem creates an item or replaces its definition.
type SaveItem struct {
	SKU        string
	Definition Definition
}

// AdjustStock sets the shelf count if Set is given, and otherwise adds to it.
type AdjustStock struct {
	SKU    string
	Add    int64
	Set    *int64
	Expect *int64
	Reason string
}

// AdjustPoints tops a balance up, or deducts from it.
type AdjustPoints struct {
	Customer string
	Amount   int64
	Reason   string
}

// ReadOrder asks for an order.
type ReadOrder struct{ OrderTarget }

// ReadItem asks for an item.
type ReadItem struct{ SKU string }

// ReadPoints asks for a balance.
type ReadPoints struct{ Customer string }

// ReadRanking asks for the best sellers of today or of the rolling window.
type ReadRanking struct {
	Rolling bool
	Limit   int
}

// Tick asks for nothing. Like any command it makes the shop do what is due, and learns its head.
type Tick struct{}
