package shop

// ExchangeOrder refunds lines of one order and places another, or does neither.
type ExchangeOrder struct {
	OrderTarget
	Returned []Quantity `msgpack:"returned"`
	Restock  bool       `msgpack:"restock"`
	Reason   string     `msgpack:"reason,omitempty"`

	Buyer Buyer `msgpack:"buyer"`
	// Terms have no hold, and no buyer of their own.
	Terms PlaceOrder `msgpack:"terms"`
}

// Describe is part of Command.
func (c *ExchangeOrder) Describe() Description {
	return Description{Name: "exchange", Weight: len(c.Terms.Lines) + max(len(c.Returned), c.weight()), Writes: true}
}

func (c *ExchangeOrder) refund() *RefundOrder {
	return &RefundOrder{OrderTarget: c.OrderTarget, Lines: c.Returned, Restock: c.Restock, Reason: c.Reason}
}

func (c *ExchangeOrder) place() *PlaceOrder {
	place := c.Terms
	place.Buyer = c.Buyer
	return &place
}

func (c *ExchangeOrder) values(v values) values {
	return c.place().values(c.refund().values(v.text("exchange")))
}

func (c *ExchangeOrder) need(n *Needs) {
	c.refund().need(n)
	c.place().need(n)
}

func (c *ExchangeOrder) judge(v *View) Verdict {
	old := v.Orders[c.ID]
	if old.Erased {
		return erasedStatus(old)
	}
	if old.Customer != c.Buyer.Customer {
		return refuseBecause(InvalidRequest, OtherCustomer)
	}
	refund := c.refund().judge(v)
	if refund.Refusal != nil {
		return refund
	}

	freed := NewTally()
	freed.refund(old.withRefund(Refund{Lines: c.Returned, Restock: c.Restock}, refund.Gone), v.Head.Day)
	v.State.addCounts(freed, 1)
	defer v.State.addCounts(freed, -1)
	verdict := c.place().judgeWhile(v, func(d *Definition, now Instant) bool { return d.Active && d.hasStarted(now) })
	if verdict.Refusal == nil {
		verdict.Gone = refund.Gone
	}
	return verdict
}

func (c *ExchangeOrder) narrate(n *narrator, verdict *Verdict) Outcome {
	n.withoutKey(func() { c.refund().narrate(n, verdict) })
	order := c.place().order(n, verdict)
	order.Replaces = new(c.ID)
	return n.emit(Event{Type: OrderConfirmed, Order: order})
}
