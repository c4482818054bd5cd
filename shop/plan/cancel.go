package plan

import (
	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// CancelOrder ends a wait or a hold, or with an IfStatus of Confirmed refunds what is left of a sale.
type CancelOrder struct {
	OrderTarget
	IfStatus shop.Status
	// Final also closes an expired order to a late confirmation, and never refunds.
	Final bool
}

// Describe is part of Command.
func (c *CancelOrder) Describe() Description { return Description{Weight: c.weight(), Writes: true} }

func (c *CancelOrder) plan(p *planner) *plan {
	if c.mayBeHeld() && (c.IfStatus == "" || c.IfStatus == shop.Held) {
		return p.endHold(post.Release, event.OrderCancelled)
	}
	return c.withOrder(p, func(order *shop.Order) *plan {
		switch {
		case order.Status == shop.Expired && c.Final:
			return oneOf(post.Choose(post.Ended(order, event.OrderClosed)))
		case !order.Status.IsOpen() && order.Status != shop.Confirmed:
			return leave(Outcome{Order: order})
		case order.Status == shop.Waiting && (c.IfStatus == "" || c.IfStatus == shop.Waiting):
			return oneOf(post.Choose(leaving(order, p.drawIsOpenTo(order))))
		case order.Status == shop.Confirmed && c.IfStatus == shop.Confirmed && !c.Final:
			return (&RefundOrder{Lines: order.Unrefunded(), Restock: true}).planFor(p, order)
		default:
			return wrongStatus(order)
		}
	})
}
