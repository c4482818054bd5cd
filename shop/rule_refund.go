package shop

func (c *CancelOrder) decide(v *View) Outcome {
	return v.withOrder(c.ID, func(order *Order) Outcome {
		switch {
		case order.Status != Held && order.Status != Confirmed:
			return Outcome{Order: order}
		case c.IfStatus != "" && c.IfStatus != order.Status:
			return wrongStatus(order)
		case order.Status == Held:
			return v.release(order, Cancelled, OrderCancelled)
		default:
			return v.refund(order, Refund{Lines: order.unrefunded(), Restock: true})
		}
	})
}

func (c *RefundOrder) decide(v *View) Outcome {
	return v.withOrder(c.ID, func(order *Order) Outcome {
		if order.Status != Confirmed {
			return wrongStatus(order)
		}
		return v.refund(order, Refund{Lines: c.Lines, Restock: c.Restock, Reason: c.Reason})
	})
}

func (v *View) refund(was *Order, refund Refund) Outcome {
	order := was.next()
	for _, returned := range refund.Lines {
		line := order.line(returned.SKU)
		if line == nil || line.Refunded+returned.Quantity > line.Quantity {
			return refuse(RefundExceedsOrder, returned.SKU)
		}
		line.Refunded += returned.Quantity
		refund.Amount += returned.Quantity * line.UnitPrice
	}
	refund.At = v.now()
	order.Refunds = append(order.Refunds, refund)

	refundLines := 0
	for _, each := range order.Refunds {
		refundLines += len(each.Lines)
	}
	if order.unrefunded() == nil {
		order.Status = Refunded
	} else if refundLines > maxRefundLines {
		return refuse(OutOfRange, "")
	}
	return v.emit(Event{Type: OrderRefunded, Order: order, Was: Confirmed})
}
