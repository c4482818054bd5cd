package plan

import (
	"slices"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// ConfirmOrder turns a hold into a sale.
type ConfirmOrder struct {
	OrderTarget
	PaymentReference string
	// Mark is a keyed hash of the reference, which is all that an erased order has of its own.
	Mark string
	Late bool
	// Exclusive refuses an order that another payment has confirmed.
	Exclusive bool
}

// Describe is part of Command.
func (c *ConfirmOrder) Describe() Description {
	return Description{Weight: c.weight(), Writes: true}
}

func (c *ConfirmOrder) identify(_ *plan, buyer *post.Buyer) {
	if c.mayBeHeld() || !c.Read.Order.Erased {
		buyer.PaymentReference = c.PaymentReference
	}
}

func (c *ConfirmOrder) plan(p *planner) *plan {
	if c.mayBeHeld() {
		return p.endHold(post.Confirm, event.OrderConfirmed)
	}
	return c.withOrder(p, func(order *shop.Order) *plan {
		switch {
		case order.Status == shop.Confirmed, order.Status == shop.Refunded && order.PaymentMark != "":
			return c.planRepeat(order)
		case order.Status == shop.Expired && c.Late && order.HeldAt() != 0:
			return planLate(p, order)
		default:
			return wrongStatus(order)
		}
	})
}

// planRepeat is for an order that has been paid.
func (c *ConfirmOrder) planRepeat(was *shop.Order) *plan {
	order := was.Next(was.Status)
	has, given := &order.PaymentReference, c.PaymentReference
	if order.Erased {
		has, given = &order.PaymentMark, c.Mark
	}
	switch {
	case *has == "" && given != "":
		*has = given
		return oneOf(post.Choose(draftOf(event.Event{Type: event.OrderReferenced, Order: order, Was: was.Status})))
	case *has != given && c.Exclusive:
		return refuse(shop.Refusal{Code: shop.AlreadyPaid})
	default:
		return leave(Outcome{Order: was})
	}
}

// planLate takes an expired order's goods again, by what its items are now, at its own prices.
func planLate(p *planner, order *shop.Order) *plan {
	if order.Erased {
		return erasedStatus(order)
	}
	c := &cart{planner: p, terms: &PlaceOrder{}, order: *order}
	c.order.Lines = slices.Clone(order.Lines)
	if refusal := c.findItems(isOfItsLife, func(item *shop.Definition) bool { return item.Active }); refusal != nil {
		return refuse(*refusal)
	}
	choice := post.Choose(post.Ended(&c.order, event.OrderConfirmed))
	c.keepAllowances(choice)
	c.keepStock(choice)
	c.keepUses(choice)
	c.keepPoints(choice)
	return oneOf(choice)
}

// isOfItsLife reports whether an item is the line's own, and not another that has its SKU since a deletion.
func isOfItsLife(line *shop.Line, item *shop.Definition) bool {
	return item != nil && item.Life == line.Taken.Life
}
