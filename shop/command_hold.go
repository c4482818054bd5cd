package shop

import (
	"cmp"
	"slices"
)

// ConfirmOrder turns a hold into a sale.
type ConfirmOrder struct {
	OrderTarget
	PaymentReference string `msgpack:"payment_reference,omitempty"`
	Late             bool   `msgpack:"late,omitempty"`
	// Mark is a keyed hash of the reference, which is all that an erased order has of its own.
	Mark string `msgpack:"mark,omitempty"`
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
	case order.Status == Confirmed, order.Status == Refunded && order.PaymentMark != "":
		return c.judgeRepeat(order)
	case order.Status == Held:
		return Verdict{Event: OrderConfirmed, Earned: v.earning(order.Customer, 0, order.due(), order.EarnRate)}
	case order.Status == Expired && c.Late && order.heldAt() != 0:
		return v.judgeLate(order)
	default:
		return wrongStatus(order)
	}
}

// judgeRepeat decides for an order that has been paid.
func (c *ConfirmOrder) judgeRepeat(order *Order) Verdict {
	has, given := order.PaymentReference, c.PaymentReference
	if order.Erased {
		has, given = order.PaymentMark, c.Mark
	}
	switch {
	case has == "" && given != "":
		return Verdict{Event: OrderReferenced}
	case has != given && c.Exclusive:
		return refuse(AlreadyPaid, "")
	default:
		return Verdict{}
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
	if verdict.Event == OrderReferenced {
		if order.Erased {
			order.PaymentMark = c.Mark
		} else {
			order.PaymentReference = c.PaymentReference
		}
		return n.emit(Event{Type: OrderReferenced, Order: order, Was: Confirmed})
	}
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
	latest := max(order.heldAt().plusSeconds(MaxHoldSeconds), order.ExpiresAt) // A grace may have passed the limit.
	return Verdict{Event: OrderExtended, ExpiresAt: min(v.now().plusSeconds(c.HoldSeconds), latest), HoldSeconds: c.HoldSeconds}
}

func (c *ExtendOrder) narrate(n *narrator, verdict *Verdict) Outcome {
	order := n.order(c.ID).next()
	order.ExpiresAt, order.HoldSeconds = verdict.ExpiresAt, cmp.Or(verdict.HoldSeconds, order.HoldSeconds)
	return n.emit(Event{Type: OrderExtended, Order: order, Was: Held})
}

// GiveGrace extends a hold that an outage has kept from being confirmed, if it has run out.
type GiveGrace struct {
	OrderTarget
	// Long also extends one that has less than its grace left.
	Long bool `msgpack:"long,omitempty"`
}

// Describe is part of Command.
func (c *GiveGrace) Describe() Description {
	return Description{Name: "give_grace", Weight: c.weight(), Writes: true}
}

func (c *GiveGrace) judge(v *View) Verdict {
	const worthwhile = 1000 // A smaller gain means that another server has just given it.
	order := v.Orders[c.ID]
	if order.Status != Held {
		return Verdict{}
	}
	grace := min(cmp.Or(order.HoldSeconds, int64(order.ExpiresAt-order.heldAt())/1000), MaxGraceSeconds)
	end := v.now().plusSeconds(grace)
	if v.now() < order.ExpiresAt && (!c.Long || end < order.ExpiresAt+worthwhile) {
		return Verdict{}
	}
	return Verdict{Event: OrderExtended, ExpiresAt: end, HoldSeconds: grace}
}

func (c *GiveGrace) narrate(n *narrator, verdict *Verdict) Outcome {
	if verdict.Event == "" {
		return Outcome{}
	}
	return (&ExtendOrder{OrderTarget: c.OrderTarget}).narrate(n, verdict)
}
