package plan

import (
	"cmp"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// ExtendOrder gives a hold a new end.
type ExtendOrder struct {
	OrderTarget
	HoldSeconds int64
}

// Describe is part of Command.
func (c *ExtendOrder) Describe() Description {
	return Description{Weight: c.weight(), Writes: true, NeedsKey: true}
}

func (c *ExtendOrder) plan(p *planner) *plan {
	return c.withOrder(p, func(order *shop.Order) *plan {
		if order.Status != shop.Held {
			return wrongStatus(order)
		}
		// A grace may have passed the limit.
		return extend(order, c.HoldSeconds, max(order.HeldAt().PlusSeconds(shop.MaxHoldSeconds), order.ExpiresAt))
	})
}

func extend(hold *shop.Order, seconds int64, latest shop.Instant) *plan {
	order := hold.Next(shop.Held)
	order.HoldSeconds, order.ExpiresAt = seconds, latest
	return oneOf(post.Choose(post.Draft{Event: event.Event{Type: event.OrderExtended, Order: order, Was: shop.Held}, Lasts: seconds}))
}

// GiveGrace extends a hold that an outage has kept from being confirmed, if it has run out.
type GiveGrace struct {
	OrderTarget
	// Long also extends one that has less than its grace left.
	Long bool
}

// Describe is part of Command.
func (c *GiveGrace) Describe() Description { return Description{Weight: c.weight(), Writes: true} }

func (c *GiveGrace) plan(p *planner) *plan {
	const worthwhile = 1000 // A smaller gain means that another server has just given it.
	made := c.withOrder(p, func(order *shop.Order) *plan {
		grace := min(cmp.Or(order.HoldSeconds, int64(order.ExpiresAt-order.HeldAt())/1000), shop.MaxGraceSeconds)
		isOwed := p.Now >= order.ExpiresAt || c.Long && p.Now.PlusSeconds(grace) >= order.ExpiresAt+worthwhile
		if order.Status != shop.Held || !isOwed {
			return leave(Outcome{})
		}
		return extend(order, grace, 0)
	})
	made.Target.MayBeOverdue = true
	return made
}
