package shop

import "fmt"

// RefundOrder gives back some units of a sale, or else a total. Its lines have distinct SKUs.
type RefundOrder struct {
	OrderTarget
	Lines   []Quantity `msgpack:"lines,omitempty"`
	Total   int64      `msgpack:"total,omitempty"`
	Restock bool       `msgpack:"restock"`
	Reason  string     `msgpack:"reason,omitempty"`
}

// Describe is part of Command.
func (c *RefundOrder) Describe() Description {
	return Description{Name: "refund", Weight: max(len(c.Lines), c.weight()), Writes: true}
}

func (c *RefundOrder) values(v values) values {
	return v.text("refund").text(string(c.ID[:])).lines(c.Lines).flag(c.Restock).text(c.Reason).namedNumber("total", c.Total)
}

func (c *RefundOrder) need(n *Needs) { n.orderWithItems(c.ID) }

func (c *RefundOrder) judge(v *View) Verdict { return v.judgeRefund(v.Orders[c.ID], c.Lines, c.Total) }

func (c *RefundOrder) narrate(n *narrator, verdict *Verdict) Outcome {
	return n.refund(n.order(c.ID), Refund{Lines: c.Lines, Total: c.Total, Restock: c.Restock, Reason: c.Reason}, verdict)
}

func (n *narrator) refund(was *Order, refund Refund, verdict *Verdict) Outcome {
	if refund.At = n.at; was.Erased {
		refund.Reason = ""
	}
	order := was.withRefund(refund, verdict.Gone)
	if order == nil {
		n.err = fmt.Errorf("%w: order %s has no line to refund", errBadMinutes, was.ID)
		return Outcome{}
	}
	return n.emit(Event{Type: OrderRefunded, Order: order, Was: Confirmed})
}
