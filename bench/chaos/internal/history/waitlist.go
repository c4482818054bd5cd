package history

import (
	"cmp"
	"math"
	"slices"
	"time"
)

const shortestWait = time.Second

// A waitlist is the orders that wait under one name.
type waitlist struct {
	name  string
	stays []*stay // From the front.
	past  []*stay // All that it has ever had.
	draw  *draw   // Its latest.
	// served is the event of its last turn, or 0 if the shop may not remember one.
	served int64
	idle   time.Duration // For which a turn has been due.
}

// A stay is an order's time in a waitlist.
type stay struct {
	order   *Data
	list    *waitlist
	choices []cart
	// lot is the hash by which it was drawn, or empty if it joined at the back.
	lot          string
	opens        time.Time // From when its place is shown.
	joined, left int64     // The events.
	place        int       // As told on joining.
	hadTurn      bool
}

func (s *stay) isAheadOf(other *stay) bool {
	const afterAnyLot = "z"
	return cmp.Or(cmp.Compare(cmp.Or(s.lot, afterAnyLot), cmp.Or(other.lot, afterAnyLot)), cmp.Compare(s.joined, other.joined)) < 0
}

func (s *stay) hasRunOut(now time.Time) bool {
	return !now.Before(s.order.ExpiresAt) || !slices.ContainsFunc(s.choices, func(c cart) bool { return !c.isBarred && !c.hasEnded(now) })
}

// count adds to the orders that wait for each of the stay's items.
func (s *stay) count(orders int, now time.Time) {
	for _, item := range s.choices[0].items {
		item.waiting += orders
	}
	for _, choice := range s.choices {
		for _, need := range choice.needs {
			need.item.awaited, need.item.lastAwaited = need.item.awaited+orders, now
		}
	}
}

func (r *replay) waitlistOf(item *Data) *waitlist {
	name := cmp.Or(item.Waitlist, item.SKU)
	if i := slices.IndexFunc(r.waitlists, func(list *waitlist) bool { return list.name == name }); i >= 0 {
		return r.waitlists[i]
	}
	r.waitlists = append(r.waitlists, &waitlist{name: name})
	return r.waitlists[len(r.waitlists)-1]
}

// moveInWaitlist judges an event by the waitlists as it found them.
func (r *replay) moveInWaitlist(before *order, event *Event) {
	after, waiter := &event.Data, r.stays[event.Data.ID]
	switch {
	case event.Type == "order.waiting":
		r.join(event)
	case before.Status == "waiting" && waiter != nil:
		if after.holdsGoods() {
			r.takeTurn(waiter, event)
		} else if after.Status == "expired" && !waiter.hasRunOut(event.At) {
			r.problem("event %d ends a wait before its time", event.Seq)
		}
		waiter.left = event.Seq
		waiter.list.stays = slices.DeleteFunc(waiter.list.stays, func(other *stay) bool { return other == waiter })
		waiter.count(-1, event.At)
	case after.holdsGoods() && !before.holdsGoods():
		if waiter != nil && !waiter.hadTurn {
			r.problem("passed the waitlist: event %d confirms an order that never had its turn", event.Seq)
		}
		if after.Replaces == "" {
			r.checkWalkIn(event)
		}
	}
}

func (r *replay) join(event *Event) {
	joiner := &stay{order: &event.Data, joined: event.Seq, left: math.MaxInt64}
	for _, choice := range r.choicesOf(&event.Data) {
		joiner.choices = append(joiner.choices, r.cart(choice, event))
	}
	list := r.waitlistOf(&joiner.choices[0].items[0].saved)
	if event.Data.Waitlist != list.name {
		r.problem("event %d puts an order in the waitlist %q, not %q", event.Seq, event.Data.Waitlist, list.name)
	}
	if slices.ContainsFunc(list.stays, func(other *stay) bool { return other.order.Customer == event.Data.Customer }) {
		r.problem("event %d puts %q in a waitlist twice", event.Seq, event.Data.Customer)
	}
	joiner.list, joiner.opens = list, slices.MinFunc(joiner.choices, func(a, b cart) int { return a.start().Compare(b.start()) }).start()
	if event.Data.ExpiresAt.Before(joiner.opens.Add(shortestWait)) {
		r.problem("event %d counts a wait from before the sale starts", event.Seq)
	}
	r.enterDraw(joiner, event)

	ahead := len(list.stays)
	for ahead > 0 && joiner.isAheadOf(list.stays[ahead-1]) {
		ahead--
	}
	if !event.At.Before(joiner.opens) {
		joiner.place = ahead + 1
	}
	list.stays, list.past = slices.Insert(list.stays, ahead, joiner), append(list.past, joiner)
	for _, choice := range joiner.choices {
		for _, need := range choice.needs {
			if need.item.lastAwaited.IsZero() {
				need.gained = event.At
			}
		}
	}
	joiner.count(+1, event.At)
	r.stays[event.Data.ID] = joiner
}

func (r *replay) takeTurn(waiter *stay, event *Event) {
	if choice := event.Data.Choice; choice < len(waiter.choices) {
		r.checkTurn(waiter, choice, event)
		r.checkMaxHeld(waiter.choices[choice], event)
	}
	for _, item := range waiter.choices[0].items {
		item.turns++
	}
	waiter.hadTurn, waiter.list.served, waiter.list.idle = true, event.Seq, 0
	r.turns = append(r.turns, event)
}

func (r *replay) checkMaxHeld(taken cart, event *Event) {
	if i := slices.IndexFunc(taken.needs, need.isPastMaxHeld); i >= 0 && event.Type == "order.held" {
		r.problem("event %d holds %v past its max_held", event.Seq, taken.needs[i].stock)
	}
}
