package plan

import (
	"cmp"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// An upkeep plans what one look has found. Each of its plans is taken whole or not at all: if the
// waitlist has changed since the look, it is still due, and gets another.
type upkeep struct {
	*planner
	// orders has those that no plan has yet taken out of their waitlist.
	orders map[shop.Waiter]*shop.Order
	room   int // For departures.
	paused bool
	clock  shop.Instant
}

func (p *planner) hasRunOut(waiting *shop.Order) bool {
	item := p.item(waiting.Lines[0].SKU)
	if item == nil { // This server has yet to learn of it.
		return false
	}
	p.goodUntil(new(item.WaitEnd(waiting)))
	return p.Now >= item.WaitEnd(waiting) || item.HasEnded(p.Now)
}

func (p *planner) departure(waiting *shop.Order) post.Draft {
	draft := post.Ended(waiting, event.OrderLeft)
	if draft.Order.Status = shop.Expired; waiting.Wait.Seconds > 0 {
		draft.Order.ExpiresAt = p.item(waiting.Lines[0].SKU).WaitEnd(waiting)
	}
	return draft
}

// take makes an order's next event part of a plan.
func (u *upkeep) take(made *plan, order *shop.Order, draft post.Draft) {
	made.Waiting = append(made.Waiting, order)
	made.Choices[0].Add(draft)
	if delete(u.orders, order.Waiter()); draft.Type == event.OrderLeft {
		u.room--
	}
}

// planDepartures ends the waits of those of some waiters who have run out.
func (u *upkeep) planDepartures(waiters []shop.Waiter) {
	made := oneOf(post.Choose())
	for _, waiter := range waiters {
		// The waiter may have left since it was listed, and joined again.
		if order := u.orders[waiter]; order != nil && (order.Wait.Seconds == 0 && u.Now >= order.ExpiresAt || u.hasRunOut(order)) {
			u.take(made, order, u.departure(order))
		}
	}
	if len(made.Waiting) > 0 {
		u.append(made)
	}
}

// planWaitlist plans a waitlist's departures and turns or, if it has none, when it is next due.
func (u *upkeep) planWaitlist(w *waitlist) {
	u.planDepartures(w.leaving)
	made := oneOf(post.Choose())
	choice := made.Choices[0]
	isHeldUp := u.giveTurns(w, made)
	isEnding := w.Definition.HasEnded(u.Now) || w.firstEarlyEnd != 0 && w.firstEarlyEnd <= u.Now
	switch {
	case len(made.Waiting) > 0:
	case w.mark == "", w.Stock.Waiting > 0 && (isHeldUp || isEnding):
		return
	default:
		next := nextChange(&w.Definition, u.Now)
		choice.Timer = &post.Timer{SKU: w.SKU, Mark: w.mark, At: min(cmp.Or(next, w.firstEarlyEnd), cmp.Or(w.firstEarlyEnd, next))}
	}
	if start := w.Definition.Start(); u.clock < start && start <= u.Now {
		// A server whose clock is behind could still add an order to the draw, ahead of these.
		choice.Bounds = append(choice.Bounds, post.Bound{Test: post.Within, Account: account.Waiting.Of(w.SKU), Most: w.Stock.Waiting})
	}
	u.append(made)
}

// giveTurns holds free units for the first orders that they are enough for. It reports whether something
// other than the waitlist's own state has kept an order from its turn.
func (u *upkeep) giveTurns(w *waitlist, made *plan) (isHeldUp bool) {
	choice, free, holdable, overtakes := made.Choices[0], w.Free(), w.holdable(), false
front:
	for _, member := range w.front {
		order := u.orders[member.Waiter]
		switch {
		case order == nil || order.Members()[0] != member: // It has left, which wakes the waitlist again, and may have joined anew.
		case u.paused, u.hasRunOut(order) && u.room <= 0:
			isHeldUp = true
			break front
		case u.hasRunOut(order):
			u.take(made, order, u.departure(order))
		case order.Lines[0].Quantity > free: // Only now may a smaller order overtake it.
		case order.Lines[0].Quantity > holdable:
			break front
		default:
			overtakes = overtakes || w.largestWant() > free
			free, holdable = free-order.Lines[0].Quantity, holdable-order.Lines[0].Quantity
			u.take(made, order, turn(order, &w.Definition))
		}
	}
	if free == w.Free() {
		return isHeldUp
	}
	if keepMaxHeld(choice, w.SKU, &w.Definition, shop.Refusal{}); !w.Definition.Unlimited {
		most := int64(post.None)
		if overtakes { // With any more units, an order that was passed over might fit.
			most = free
		}
		choice.Keep(0, most, shop.Refusal{}, account.Available.Of(w.SKU))
	}
	return isHeldUp
}

func (w *waitlist) largestWant() (quantity int64) {
	for place, orders := range w.lengths {
		if orders > 0 {
			quantity = int64(place + 1)
		}
	}
	return quantity
}

func turn(waiting *shop.Order, item *shop.Definition) post.Draft {
	order, line := waiting.Next(shop.Held), waiting.Lines[0]
	line.Taken.Stock = !item.Unlimited
	order.Lines, order.ExpiresAt = []shop.Line{line}, 0
	return post.Draft{Event: event.Event{Type: event.OrderHeld, Order: order, Was: shop.Waiting}, Lasts: order.Wait.HoldSeconds}
}

// nextChange returns when the item's sale next starts or ends, or zero.
func nextChange(item *shop.Definition, now shop.Instant) shop.Instant {
	if !item.HasStarted(now) {
		return item.Start()
	}
	return *cmp.Or(item.EndsAt, new(shop.Instant))
}
