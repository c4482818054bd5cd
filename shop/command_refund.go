package shop

import (
	"fmt"
	"slices"
)

// CancelOrder releases a hold, or refunds what is left of a sale.
type CancelOrder struct {
	OrderTarget
	IfStatus Status `msgpack:"if_status,omitempty"`
}

// Describe is part of Command.
func (c *CancelOrder) Describe() Description {
	return Description{Name: "cancel", Weight: c.weight(), Writes: true}
}

func (c *CancelOrder) judge(v *View) Verdict {
	switch order := v.Orders[c.ID]; {
	case order.Status != Held && order.Status != Confirmed:
		return Verdict{}
	case c.IfStatus != "" && c.IfStatus != order.Status:
		return wrongStatus(order)
	case order.Status == Held:
		return Verdict{Event: OrderCancelled}
	default:
		return Verdict{Event: OrderRefunded}
	}
}

func (c *CancelOrder) narrate(n *narrator, verdict *Verdict) Outcome {
	order := n.order(c.ID)
	if verdict.Event == "" {
		return Outcome{Order: order}
	}
	if verdict.Event == OrderCancelled {
		return n.release(order, Cancelled, OrderCancelled)
	}
	return n.refund(order, Refund{Lines: order.unrefunded(), Restock: true})
}

// RefundOrder gives back some units of a sale. Its lines have distinct SKUs.
type RefundOrder struct {
	OrderTarget
	Lines   []Quantity `msgpack:"lines"`
	Restock bool       `msgpack:"restock"`
	Reason  string     `msgpack:"reason,omitempty"`
}

// Describe is part of Command.
func (c *RefundOrder) Describe() Description {
	return Description{Name: "refund", Weight: max(len(c.Lines), c.weight()), Writes: true}
}

func (c *RefundOrder) values(v values) values {
	return v.text("refund").text(string(c.ID[:])).lines(c.Lines).flag(c.Restock).text(c.Reason)
}

func (c *RefundOrder) judge(v *View) Verdict {
	order := v.Orders[c.ID]
	if order.Status != Confirmed {
		return wrongStatus(order)
	}
	var unitsLeft int64
	for _, line := range order.unrefunded() {
		unitsLeft += line.Quantity
	}
	for _, returned := range c.Lines {
		line := order.line(returned.SKU)
		if line == nil || line.Refunded+returned.Quantity > line.Quantity {
			return refuse(RefundExceedsOrder, returned.SKU)
		}
		unitsLeft -= returned.Quantity
	}
	refundLines := len(c.Lines)
	for _, earlier := range order.Refunds {
		refundLines += len(earlier.Lines)
	}
	if unitsLeft > 0 && refundLines > maxRefundLines {
		return refuse(OutOfRange, "")
	}
	return Verdict{Event: OrderRefunded}
}

func (c *RefundOrder) narrate(n *narrator, _ *Verdict) Outcome {
	return n.refund(n.order(c.ID), Refund{Lines: c.Lines, Restock: c.Restock, Reason: c.Reason})
}

// refund prices a refund, and adds it to the order.
func (n *narrator) refund(was *Order, refund Refund) Outcome {
	order := was.next()
	order.Lines = slices.Clone(was.Lines)
	for _, returned := range refund.Lines {
		line := order.line(returned.SKU)
		if line == nil {
			n.err = fmt.Errorf("%w: order %s has no line to refund", errBadMinutes, order.ID)
			return Outcome{}
		}
		line.Refunded += returned.Quantity
		refund.Amount += returned.Quantity * line.UnitPrice
	}
	refund.At = n.at
	order.Refunds = append(slices.Clip(was.Refunds), refund)
	if order.unrefunded() == nil {
		order.Status = Refunded
	}
	return n.emit(Event{Type: OrderRefunded, Order: order, Was: Confirmed})
}
