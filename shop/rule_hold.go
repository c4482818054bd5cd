package shop

import "github.com/google/uuid"

// withOrder runs a rule on an order. A hold that has run out expires first, so that no answer
// depends on how far expireDue has got.
func (v *View) withOrder(id uuid.UUID, rule func(*Order) Outcome) Outcome {
	order := v.Orders[id]
	if order == nil {
		return refuse(OrderNotFound, "")
	}
	if order.Status == Held && v.now() >= order.ExpiresAt {
		order = v.release(order, Expired, OrderExpired).Event.Order
	}
	return rule(order)
}

// expireDue expires a bounded number of holds, and reports whether more may be due.
func (v *View) expireDue() bool {
	budget := expiryLineBudget
	for _, id := range v.Due {
		if budget <= 0 {
			return true
		}
		budget -= len(v.Orders[id].Lines)
		v.release(v.Orders[id], Expired, OrderExpired)
	}
	return len(v.Due) == ExpiriesPerStep
}

func (v *View) release(hold *Order, status Status, event EventType) Outcome {
	order := hold.next()
	order.Status = status
	return v.emit(Event{Type: event, Order: order, Was: Held})
}

func (c *ConfirmOrder) decide(v *View) Outcome {
	return v.withOrder(c.ID, func(was *Order) Outcome {
		order := was.next()
		switch {
		case was.Status == Confirmed:
			return Outcome{Order: was}
		case was.Status == Expired && c.Late:
			if refusal := v.checkGoods(order); refusal.Refusal != nil {
				return refusal
			}
			if !v.canPay(order) {
				return refuse(InsufficientPoints, "")
			}
		case was.Status != Held:
			return wrongStatus(was)
		}
		order.Status, order.PaymentReference = Confirmed, c.PaymentReference
		order.ExpiresAt, order.ConfirmedAt, order.BusinessDate = 0, v.now(), v.Head.Day
		return v.emit(Event{Type: OrderConfirmed, Order: order, Was: was.Status})
	})
}

func (c *ExtendOrder) decide(v *View) Outcome {
	return v.withOrder(c.ID, func(was *Order) Outcome {
		if was.Status != Held {
			return wrongStatus(was)
		}
		order := was.next()
		order.ExpiresAt = min(v.now().plusSeconds(c.HoldSeconds), order.CreatedAt.plusSeconds(MaxHoldSeconds))
		return v.emit(Event{Type: OrderExtended, Order: order, Was: Held})
	})
}
