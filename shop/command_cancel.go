package shop

// CancelOrder ends a wait or a hold, or with an IfStatus of Confirmed refunds what is left of a sale.
type CancelOrder struct {
	OrderTarget
	IfStatus Status `msgpack:"if_status,omitempty"`
	// Final also closes an expired order to a late confirmation, and never refunds.
	Final bool `msgpack:"final,omitempty"`
}

// Describe is part of Command.
func (c *CancelOrder) Describe() Description {
	return Description{Name: "cancel", Weight: c.weight(), Writes: true}
}

func (c *CancelOrder) need(n *Needs) { n.orderWithItems(c.ID) }

func (c *CancelOrder) judge(v *View) Verdict {
	switch order := v.Orders[c.ID]; {
	case order.Status == Expired && c.Final:
		return Verdict{Event: OrderClosed}
	case !order.Status.IsOpen() && order.Status != Confirmed:
		return Verdict{}
	case c.IfStatus != "" && c.IfStatus != order.Status:
		return wrongStatus(order)
	case order.Status == Waiting:
		return Verdict{Event: OrderLeft}
	case order.Status == Held:
		return Verdict{Event: OrderCancelled}
	case c.Final, c.IfStatus != Confirmed:
		return wrongStatus(order)
	default:
		return v.judgeRefund(order, order.unrefunded(), 0)
	}
}

func (c *CancelOrder) narrate(n *narrator, verdict *Verdict) Outcome {
	order := n.order(c.ID)
	if verdict.Event == "" {
		return Outcome{Order: order}
	}
	if verdict.Event == OrderRefunded {
		return n.refund(order, Refund{Lines: order.unrefunded(), Restock: true}, verdict)
	}
	return n.end(order, Cancelled, verdict.Event)
}

// end finishes an order without a sale.
func (n *narrator) end(was *Order, status Status, event EventType) Outcome {
	order := was.next()
	order.Status = status
	return n.emit(Event{Type: event, Order: order, Was: was.Status})
}
