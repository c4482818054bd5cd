package plan

import (
	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// planIfAllowed plans a command, unless it is about an order that its caller may not touch.
func (p *planner) planIfAllowed(command Command) *plan {
	switch about, _ := command.(OrderCommand); {
	case about == nil || about.Target().OnlyAt == "":
	case about.Target().Read == nil:
		return &plan{Plan: post.Plan{Target: &post.Target{}}}
	case about.Target().Read.Order.Location != about.Target().OnlyAt:
		return refuse(shop.Refusal{Code: shop.Forbidden})
	}
	return command.plan(p)
}

// withOrder plans a command by a rule that needs its order. Until that has been read, the plan only asks for it.
func (t *OrderTarget) withOrder(p *planner, rule func(*shop.Order) *plan) *plan {
	if t.Read == nil {
		return &plan{Plan: post.Plan{Target: &post.Target{}}}
	}
	order := t.Read.Order
	var made *plan
	if order.Status == shop.Waiting && p.hasRunOut(order) {
		// It leaves first, so that no answer depends on how far upkeep has got.
		made = oneOf(post.Choose(departure(order, p.itemOrNone, p.drawIsOpenTo(order))))
		made.unasked, made.amend = true, func(outcome *Outcome, _ *post.Verdict) { *outcome = Outcome{Ask: post.ForOrder} }
	} else {
		made = rule(order)
	}
	if made.Target, made.customer = (&post.Target{Read: t.Read}), order.Customer; order.Status == shop.Waiting {
		made.Waiting = order
	}
	return made
}

func (p *planner) hasRunOut(waiting *shop.Order) bool {
	end := waiting.RunsOut(p.itemOrNone) // If this server has yet to learn of an item, the step stops before the plan.
	p.goodUntil(&end)
	return p.Now >= end
}

// mayBeHeld reports whether the order is a hold, for all that is known.
func (t *OrderTarget) mayBeHeld() bool { return t.Read == nil || t.Read.Order.Status == shop.Held }

// endHold returns the plan that ends any hold, without reading it.
func (p *planner) endHold(ending post.Ending, how event.Type) *plan {
	return p.share(func(v values) values { return v.text(string(ending)) }, func() *plan {
		made := &plan{Plan: post.Plan{Target: &post.Target{Ends: ending}}}
		made.Choices = []*post.Choice{{Drafts: []post.Draft{draftOf(event.Event{Type: how})}}}
		return made
	})
}

func wrongStatus(order *shop.Order) *plan {
	return refuse(shop.Refusal{Code: shop.WrongStatus, Status: order.Status})
}

// erasedStatus refuses what would give an erased customer goods again.
func erasedStatus(order *shop.Order) *plan {
	return refuse(shop.Refusal{Code: shop.WrongStatus, Status: order.Status, Cause: shop.CustomerIsErased})
}
