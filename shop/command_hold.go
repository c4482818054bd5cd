package shop

import "slices"

// ConfirmOrder turns a hold into a sale.
type ConfirmOrder struct {
	OrderTarget
	PaymentReference string `msgpack:"payment_reference,omitempty"`
	Late             bool   `msgpack:"late,omitempty"`
	// Exclusive refuses an order that another payment has confirmed.
	Exclusive bool `msgpack:"exclusive,omitempty"`
}

// Describe is part of Command.
func (c *ConfirmOrder) Describe() Description {
	return Description{Name: "confirm", Weight: c.weight(), Writes: true, Repeat: MayBeRefused}
}

func (c *ConfirmOrder) need(n *Needs) {
	n.order(c.ID)
	if c.Late {
		n.retake(c.ID)
	}
}

func (c *ConfirmOrder) judge(v *View) Verdict {
	switch order := v.Orders[c.ID]; {
	case order.Status == Confirmed && c.Exclusive && order.PaymentReference != c.PaymentReference:
		return refuse(AlreadyPaid, "")
	case order.Status == Confirmed:
		return Verdict{}
	case order.Status == Held:
		return Verdict{Event: OrderConfirmed, Earned: v.earning(order.Customer, 0, order.due(), order.EarnRate)}
	case order.Status == Expired && c.Late && order.heldAt() != 0:
		return v.judgeLate(order)
	default:
		return wrongStatus(order)
	}
}

// judgeLate takes an expired order's goods again, by what its items are now, at its own prices.
func (v *View) judgeLate(order *Order) Verdict {
	if order.Erased {
		return erasedStatus(order)
	}
	lines := slices.Clone(order.Lines)
	for i := range lines {
		if v.isGone(&lines[i]) {
			return refuse(ItemNotFound, lines[i].SKU)
		}
	}
	for i, line := range lines {
		definition := v.State.Definitions[line.SKU]
		if !definition.Active {
			return refuse(NotOnSale, line.SKU)
		}
		lines[i].Taken = definition.takes()
	}
	for _, verdict := range []Verdict{
		v.checkAllowance(order.Customer, lines), v.checkStock(lines, false), v.checkUses(order.Customer, order.Coupon),
	} {
		if verdict.Refusal != nil {
			return verdict
		}
	}
	if !v.canPay(order.Customer, order.Points) {
		return refuse(InsufficientPoints, "")
	}
	return Verdict{Event: OrderConfirmed, Lines: lines, Earned: v.earning(order.Customer, order.Points, order.due(), order.EarnRate)}
}

func (c *ConfirmOrder) narrate(n *narrator, verdict *Verdict) Outcome {
	was := n.order(c.ID)
	if verdict.Event == "" {
		return Outcome{Order: was}
	}
	order := was.next()
	if verdict.Lines != nil {
		order.Lines = verdict.Lines
	}
	order.Status, order.PaymentReference, order.Earned = Confirmed, c.PaymentReference, verdict.Earned
	order.ExpiresAt, order.ConfirmedAt, order.BusinessDate = 0, n.at, n.day
	return n.emit(Event{Type: OrderConfirmed, Order: order, Was: was.Status})
}

// ExtendOrder gives a hold a new end.
type ExtendOrder struct {
	OrderTarget
	HoldSeconds int64 `msgpack:"hold_seconds"`
}

// Describe is part of Command.
func (c *ExtendOrder) Describe() Description {
	return Description{Name: "extend", Weight: c.weight(), Writes: true, Repeat: NeedsKey}
}

func (c *ExtendOrder) judge(v *View) Verdict {
	order := v.Orders[c.ID]
	if order.Status != Held {
		return wrongStatus(order)
	}
	latest := order.heldAt().plusSeconds(MaxHoldSeconds)
	return Verdict{Event: OrderExtended, ExpiresAt: min(v.now().plusSeconds(c.HoldSeconds), latest)}
}

func (c *ExtendOrder) narrate(n *narrator, verdict *Verdict) Outcome {
	order := n.order(c.ID).next()
	order.ExpiresAt = verdict.ExpiresAt
	return n.emit(Event{Type: OrderExtended, Order: order, Was: Held})
}
