package plan

import (
	"context"
	"maps"
	"slices"
	"strings"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// Bounds on the work of one look.
const (
	DeparturesPerStep = 128
	turnsPerStep      = 128
	stocksPerStep     = 1024    // In the lines of its turns.
	wantsPerStep      = 500_000 // In all its passes.
)

// An upkeep plans what a look has found.
type upkeep struct {
	*look
	choice *post.Choice
	room   int // For departures.
	paused bool
	turns  int
	taken  int // Stocks, by the turns.
	gone   map[shop.Waiter]bool
	// due has when some items next need a look, apart from the times in their definitions.
	due map[string]shop.Instant
}

func (u *upkeep) plan(ctx context.Context, overdue []shop.Waiter) error {
	for _, waiter := range overdue {
		if order := u.orders[waiter]; order != nil && u.now >= order.RunsOut(u.item) {
			u.depart(order)
		}
	}
	lists := slices.SortedFunc(maps.Values(u.waitlists), func(a, b *waitlist) int { return strings.Compare(a.name, b.name) })
	err := u.endEarlyWaits(ctx)
	for i := 0; i < len(lists) && err == nil; i++ {
		err = u.endSales(ctx, lists[i])
	}
	if err != nil {
		return err
	}
	last, err := u.giveTurns(ctx, lists)
	u.choice.Outlook = u.outlook(lists, last)
	u.choice.Wakes = nil // It has seen to all that its own events would wake.
	return err
}

func (u *upkeep) hasWorkFor(sku string) { u.due[sku] = account.Pending }

func (u *upkeep) drawIsOpenTo(order *shop.Order) bool {
	draw, _ := u.defined[shop.DrawTopic.Of(order.Waitlist())].Value.(*shop.Draw)
	return u.now < draw.ClosesFor(order.Wait)
}

// depart ends a wait that has run out, if there is room.
func (u *upkeep) depart(order *shop.Order) {
	if u.room > 0 && !u.gone[order.Waiter()] {
		u.room, u.gone[order.Waiter()] = u.room-1, true
		u.choice.Add(departure(order, u.item, u.drawIsOpenTo(order)))
	}
}

// endEarlyWaits ends those that have run out, and notes when the next will.
func (u *upkeep) endEarlyWaits(ctx context.Context) error {
	lengths := map[shop.Queue]int{}
	for sku := range u.followed {
		if item := u.item(sku); item.WaitsFrom() != 0 && u.now >= item.WaitsFrom() {
			lengths[shop.Queue{Kind: shop.ByLength, Name: sku}] = 1
		}
	}
	if len(lengths) == 0 {
		return nil
	}
	firsts, err := u.store.Fronts(ctx, lengths)
	if err != nil {
		return err
	}
	for _, queue := range slices.SortedFunc(maps.Keys(firsts), func(a, b shop.Queue) int { return strings.Compare(a.Name, b.Name) }) {
		front, endOf := firsts[queue], u.item(queue.Name).WaitsFrom().PlusSeconds
		if len(front) > 0 && endOf(front[0].Seconds()) <= u.now && u.room > 0 {
			if front, _, err = u.readFront(ctx, queue, u.room+1); err != nil {
				return err
			}
		}
		for _, member := range front {
			if end := endOf(member.Seconds()); end > u.now {
				u.due[queue.Name] = end
				break
			} else if u.hasWorkFor(queue.Name); u.room > 0 {
				u.depart(u.orders[member.Waiter])
			}
		}
	}
	return nil
}

// endSales ends the waits of the wants whose sale is over, and leaves a waitlist with first orders that still wait.
func (u *upkeep) endSales(ctx context.Context, list *waitlist) error {
	for _, w := range slices.Clone(list.wants) {
		if !slices.ContainsFunc(w.choices, func(choice wish) bool { return u.now < choice.endsAt }) {
			u.hasWorkFor(w.anItem())
			for len(w.front) > 0 && u.room > 0 {
				if order, err := u.first(ctx, list, w, u.room); err != nil {
					return err
				} else if order != nil {
					u.depart(order)
				}
				if err := u.advance(ctx, list, w, u.room+1); err != nil {
					return err
				}
			}
		} else if err := u.advance(ctx, list, w, 1); err != nil {
			return err
		}
	}
	return nil
}

func (w *want) anItem() string {
	return w.choices[slices.IndexFunc(w.choices, func(choice wish) bool { return choice.needs != nil })].needs[0].sku
}

// first returns a want's first order, or nil if that is not as the look had it. It may read so many at once.
func (u *upkeep) first(ctx context.Context, list *waitlist, w *want, likely int) (*shop.Order, error) {
	if head := w.front[0]; u.isOf(head, u.orders[head.Waiter]) {
		return u.orders[head.Waiter], nil
	}
	head := w.front[0]
	w.front = nil
	if err := u.advance(ctx, list, w, likely); err != nil || len(w.front) == 0 || w.front[0] != head {
		return nil, err
	}
	return u.orders[head.Waiter], nil
}

// advance moves a want on to its first order that has not gone, and to its place in its waitlist.
func (u *upkeep) advance(ctx context.Context, list *waitlist, w *want, likely int) (err error) {
	isGone := func(member shop.Member) bool { return u.gone[member.Waiter] }
	if len(w.front) > 0 && !isGone(w.front[0]) {
		return nil
	}
	for w.front = slices.DeleteFunc(w.front, isGone); len(w.front) == 0 && w.read > 0 && err == nil; {
		var isAll bool
		w.read = max(2*w.read, likely+1)
		if w.front, isAll, err = u.readFront(ctx, w.Queue, w.read); isAll {
			w.read = 0
		}
		w.front = slices.DeleteFunc(w.front, isGone)
	}
	if list.wants = slices.DeleteFunc(list.wants, func(other *want) bool { return other == w }); len(w.front) > 0 {
		place, _ := slices.BinarySearchFunc(list.wants, w, func(a, b *want) int { return a.front[0].Compare(b.front[0]) })
		list.wants = slices.Insert(list.wants, place, w)
	}
	return err
}

// giveTurns serves orders until none can be, and returns the pass that found so.
func (u *upkeep) giveTurns(ctx context.Context, lists []*waitlist) (*pass, error) {
	p, isHeldUp := &pass{now: u.now}, u.paused
	pleases := func(_ *want, choice *wish) bool {
		isLong := u.turns >= turnsPerStep || u.taken >= stocksPerStep || u.turns > 0 && p.seen >= wantsPerStep
		if isHeldUp = isHeldUp || isLong; isHeldUp {
			u.hasWorkFor(choice.needs[0].sku)
		}
		return !isHeldUp
	}
	for {
		list, w, choice := p.next(lists, pleases)
		if w == nil {
			return p, nil
		}
		likely := u.likelyTurns(list, &w.choices[choice])
		order, err := u.first(ctx, list, w, likely)
		switch {
		case err != nil:
			return p, err
		case order == nil:
		case u.now < order.RunsOut(u.item):
			u.giveTurn(list, order, choice, w.choices[choice].needs)
		case u.room > 0:
			u.depart(order)
		default:
			isHeldUp = true
		}
		if err := u.advance(ctx, list, w, likely); err != nil {
			return p, err
		}
	}
}

// likelyTurns guesses how many more a want is about to get.
func (u *upkeep) likelyTurns(list *waitlist, choice *wish) int {
	turns := int64((turnsPerStep - u.turns) / len(list.wants))
	for _, n := range choice.needs {
		if turns = min(turns, n.available/n.units); n.item.MaxHeld != nil {
			turns = min(turns, (*n.item.MaxHeld-n.held)/n.units)
		}
	}
	return int(turns)
}

func (u *upkeep) giveTurn(list *waitlist, waiting *shop.Order, choice int, needs []need) {
	order := waiting.Next(shop.Held)
	order.Lines = withStocks(waiting.Choices()[choice].Lines, func(sku string) bool { return !u.item(sku).Unlimited })
	order.Choice, order.Location, order.ExpiresAt = int64(choice), waiting.Choices()[choice].Location, 0
	withdraw(order, u.drawIsOpenTo(waiting))
	u.choice.Add(post.Draft{Event: event.Event{Type: event.OrderHeld, Order: order, Was: shop.Waiting}, Lasts: order.Wait.HoldSeconds})
	for _, n := range needs {
		n.available, n.held = n.available-n.units, n.held+n.units
	}
	u.turns, u.taken, u.gone[waiting.Waiter()] = u.turns+1, u.taken+order.StockCount(), true
	list.served = u.head.Seq + int64(len(u.choice.Drafts))
}

// leaving returns the event of an order that is taken out of its waitlist.
func leaving(waiting *shop.Order, drawIsOpen bool) post.Draft {
	draft := post.Ended(waiting, event.OrderLeft)
	withdraw(draft.Order, drawIsOpen)
	return draft
}

// departure returns that of one which has run out.
func departure(waiting *shop.Order, item shop.Lookup, drawIsOpen bool) post.Draft {
	draft := leaving(waiting, drawIsOpen)
	draft.Order.Status, draft.Order.ExpiresAt = shop.Expired, waiting.WaitEnd(item)
	return draft
}

func withdraw(order *shop.Order, drawIsOpen bool) {
	if drawIsOpen {
		order.Wait = new(*order.Wait)
		order.Wait.Withdrew = true
	}
}
