package plan

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// Bounds on the work of one look.
const (
	DeparturesPerStep = 128
	turnsPerStep      = 128
	waitlistsPerStep  = 16
)

// A waitlist is one that is due, as far as a look has seen it.
type waitlist struct {
	shop.Item
	mark    string
	lengths []int64 // Of its queues, by their quantity less one.
	// front has the first orders that the free units are enough for, in the order of the waitlist.
	front []shop.Member
	// leaving has some whose early wait or whose sale has ended.
	leaving []shop.Waiter
	// firstEarlyEnd is zero unless it has an early order.
	firstEarlyEnd shop.Instant
}

// planWaitlists looks at what is due in the waitlists, in four round trips, and plans their turns and departures.
func (d *Desk) planWaitlists(ctx context.Context, store post.Reader, p *planner, o Occasion) error {
	room := min(o.Departures, DeparturesPerStep)
	if o.Paused.Turns && room <= 0 {
		return nil
	}
	overdue, err := store.Overdue(ctx, p.Now, waitlistsPerStep, max(room, 0))
	if err != nil {
		return err
	}
	lists, err := d.readWaitlists(ctx, store, p, overdue.Waitlists)
	if err == nil && len(lists) > 0 {
		err = readFronts(ctx, store, lists, p.Now, overdue.Head.Seq, room-len(overdue.Waiters))
	}
	if err != nil {
		return err
	}
	waiters := slices.Clone(overdue.Waiters)
	for _, list := range lists {
		waiters = slices.Concat(waiters, waitersOf(list.front, len(list.front)), list.leaving)
	}
	orders, err := store.Waiting(ctx, waiters)
	u := &upkeep{planner: p, orders: orders, room: room, paused: o.Paused.Turns, clock: overdue.Head.Clock}
	u.planDepartures(overdue.Waiters)
	for _, list := range lists {
		u.planWaitlist(list)
	}
	return err
}

func (d *Desk) readWaitlists(ctx context.Context, store post.Reader, p *planner, due []post.Timer) (lists []*waitlist, err error) {
	var (
		skus  []string
		names []account.Name
	)
	for _, timer := range due {
		skus, names = append(skus, timer.SKU), slices.Concat(names, account.StockOf(timer.SKU), account.LengthsOf(timer.SKU))
	}
	values, err := d.readItems(ctx, store, skus, names)
	for i, own := range slices.Collect(slices.Chunk(values, account.StockLength+shop.MaxWaitQuantity)) {
		item := shop.Item{SKU: skus[i], Definition: *cmp.Or(p.item(skus[i]), &shop.Definition{}), Stock: account.Stock(own)}
		lists = append(lists, &waitlist{Item: item, mark: due[i].Mark, lengths: own[account.StockLength:]})
	}
	return lists, err
}

// holdable returns how many more units max_held allows.
func (w *waitlist) holdable() int64 {
	if w.Definition.MaxHeld == nil {
		return post.None
	}
	return *w.Definition.MaxHeld - w.Held()
}

// readFronts finds who may have a turn in each waitlist, and up to so many in all who must leave. It passes
// over those who have joined since a seq, because others may have joined before them in a queue that it does not read.
func readFronts(ctx context.Context, store post.Reader, lists []*waitlist, now shop.Instant, seq int64, room int) error {
	lengths := map[shop.Queue]int{}
	turnsOf := func(w *waitlist) int { return int(max(0, min(int64(turnsPerStep/len(lists)), w.Free(), w.holdable()))) }
	for _, w := range lists {
		early := shop.Queue{SKU: w.SKU, Quantity: shop.EarlyWaits}
		if lengths[early] = 1; w.Definition.HasStarted(now) && !w.Definition.HasEnded(now) {
			lengths[early] = max(1, min(room, DeparturesPerStep/len(lists)))
		}
		for place, orders := range w.lengths {
			switch queue := (shop.Queue{SKU: w.SKU, Quantity: int64(place + 1)}); {
			case orders == 0:
			case w.Definition.HasEnded(now) && room > 0:
				lengths[queue] = room
			case w.Definition.OnSale(now) && queue.Quantity <= w.Free() && turnsOf(w) > 0:
				lengths[queue] = turnsOf(w)
			}
		}
	}
	fronts, err := store.Fronts(ctx, lengths)
	for _, w := range lists {
		var members []shop.Member
		for quantity := range int64(shop.MaxWaitQuantity) {
			members = append(members, fronts[shop.Queue{SKU: w.SKU, Quantity: quantity + 1}]...)
		}
		slices.SortFunc(members, func(a, b shop.Member) int {
			return cmp.Or(cmp.Compare(a.Rank, b.Rank), bytes.Compare(a.Waiter[:], b.Waiter[:]))
		})
		if w.Definition.HasEnded(now) {
			w.leaving = waitersOf(members, room)
		} else {
			early := fronts[shop.Queue{SKU: w.SKU, Quantity: shop.EarlyWaits}]
			endOf := func(member shop.Member) shop.Instant { return w.Definition.WaitsFrom().PlusSeconds(member.Rank) }
			if len(early) > 0 {
				w.firstEarlyEnd = endOf(early[0])
			}
			members = slices.DeleteFunc(members, func(member shop.Member) bool { return member.Rank > shop.LateRanks+seq })
			w.front = members[:min(len(members), turnsOf(w))]
			w.leaving = waitersOf(slices.DeleteFunc(early, func(member shop.Member) bool { return endOf(member) > now }), room)
		}
		room -= len(w.leaving)
	}
	return err
}

func waitersOf(members []shop.Member, most int) (waiters []shop.Waiter) {
	for _, member := range members[:max(0, min(most, len(members)))] {
		waiters = append(waiters, member.Waiter)
	}
	return waiters
}
