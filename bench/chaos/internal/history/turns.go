package history

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// turnDelay is how long a shop that is deciding may leave a turn due.
const turnDelay = time.Second

// longestStep is the most that counts of the time between two events. Traffic never stops, so the rest is time in
// which a fault, or the wait for a core, kept the shop from deciding.
func (h *History) longestStep() time.Duration {
	if h.Simulated {
		return 100 * time.Millisecond
	}
	return 20 * time.Millisecond
}

// objection returns what is wrong by the likeliest reading, or "" if nothing is by some reading.
func (r *replay) objection(now time.Time, object func(outcome) string) (first string) {
	for reading := range r.readings(now) {
		flaw := object(reading.scan())
		if flaw == "" {
			return ""
		}
		first = cmp.Or(first, flaw)
	}
	return first
}

// checkTurn finds a turn that was another order's, another choice's or nobody's.
func (r *replay) checkTurn(waiter *stay, choice int, event *Event) {
	taken := waiter.choices[choice]
	if !taken.isOnSale(event.At) || waiter.hasRunOut(event.At) {
		r.problem("event %d gives a turn to an order that has run out, or is not on sale", event.Seq)
		return
	}
	flaw := r.objection(event.At, func(o outcome) string {
		for _, due := range o.due {
			competes := slices.ContainsFunc(due.choices[due.choice].needs, func(n need) bool { return o.owed[n.stock] != nil && taken.takesFrom(n.stock) })
			switch {
			case due == turn{waiter, choice}:
				return ""
			case due.stay == waiter:
				return fmt.Sprintf("with choice %d, and choice %d was due", choice, due.choice)
			case due.list == waiter.list && due.isAheadOf(waiter):
				return fmt.Sprintf("and %s was ahead of it", due.order.ID)
			case due.list != waiter.list && competes:
				return fmt.Sprintf("and it was the turn of the waitlist %q", due.list.name)
			}
		}
		return "from stock that was kept for an earlier one, or barred by max_held"
	})
	if flaw != "" {
		r.problem("overtaken: event %d gives a turn to order %s, %s", event.Seq, waiter.order.ID, flaw)
	}
}

// checkWalkIn judges an order that takes stock without a turn.
func (r *replay) checkWalkIn(event *Event) {
	taken := r.cart(event.Data.taken(), event)
	r.checkMaxHeld(taken, event)
	if taken.at.isClosed {
		r.problem("event %d takes stock in %s, which is closed", event.Seq, event.Data.Location)
	}
	if !slices.ContainsFunc(taken.needs, func(n need) bool { return n.item.awaited > 0 }) {
		return
	}
	flaw := r.objection(event.At, func(o outcome) string {
		for _, n := range taken.needs {
			if waiter := o.owed[n.stock]; waiter != nil {
				return fmt.Sprintf("%v, which was owed to order %s", n.stock, waiter.order.ID)
			} else if o.kept[n.stock] > 0 && o.isShort(n) {
				return fmt.Sprintf("%v, which was kept for order %s", n.stock, o.keeper[n.stock].order.ID)
			}
		}
		return ""
	})
	if flaw != "" {
		r.problem("passed the waitlist: event %d takes %s", event.Seq, flaw)
	}
}

// dueLists returns the waitlists that have a turn due by every reading.
func (r *replay) dueLists(now time.Time) []*waitlist {
	lists := slices.Clone(r.waitlists)
	for reading := range r.readings(now) {
		if reading.withRunOut { // Those must leave as promptly as a turn must come.
			continue
		}
		reading.eachAlone = true
		due := reading.scan().due
		lists = slices.DeleteFunc(lists, func(list *waitlist) bool {
			return !slices.ContainsFunc(due, func(t turn) bool { return t.list == list })
		})
		if len(lists) == 0 {
			break
		}
	}
	return lists
}

// passTime finds units that sit free while their turn is due, from one moment of the shop's to the next.
func (r *replay) passTime(now time.Time) {
	passed, mayLag := min(now.Sub(r.now), r.history.longestStep()), r.history.mayLag(now)
	mayRestart := r.history.mayChangeOver(Span{r.now, now})
	r.now = now
	wanted := r.wanted(now)
	for _, item := range r.items {
		for _, units := range item.stocks {
			if mayRestart || !wanted[units] {
				units.sinceKeeping = 0
			} else if !mayLag {
				units.sinceKeeping += passed
			}
		}
	}
	for _, list := range r.waitlists {
		if mayRestart {
			list.served = 0
		}
		list.closeDraw(now)
	}
	due := r.dueLists(now)
	for _, list := range r.waitlists {
		was := list.idle
		if list.idle += passed; mayLag || !slices.Contains(due, list) {
			list.idle = 0
		}
		if was <= turnDelay && list.idle > turnDelay {
			r.problem("idle: after event %d, units have been free for over %v with a turn due in %q", r.previous.Seq, turnDelay, list.name)
		}
	}
}

// wanted returns the stocks that a choice which is on sale waits for. Only for those does the time of keeping pass.
func (r *replay) wanted(now time.Time) map[*stock]bool {
	wanted := map[*stock]bool{}
	for _, list := range r.waitlists {
		for _, waiter := range list.stays {
			for _, choice := range waiter.choices {
				for _, n := range choice.needs {
					wanted[n.stock] = wanted[n.stock] || !choice.isBarred && choice.isOnSale(now) && !waiter.hasRunOut(now)
				}
			}
		}
	}
	return wanted
}

// mayChangeOver reports whether the deciding store may have changed in a stretch of the shop's time.
func (h *History) mayChangeOver(during Span) bool {
	unwatched := len(h.Looks) > 0 && (during.From.Before(h.Looks[0].To) || during.To.After(h.Looks[len(h.Looks)-1].From))
	return unwatched || h.WrongClocks || h.Restored || slices.ContainsFunc(h.Changeovers, func(s Span) bool {
		return during.To.After(s.From.Add(-staleness)) && during.From.Before(s.To.Add(staleness))
	})
}

// miskept says how the books differ from the rules in the units that are kept, or returns "".
func (r *replay) miskept() string {
	books := &r.history.Books
	return r.objection(books.At, func(o outcome) string {
		kept := map[string]int64{}
		for units, count := range o.kept {
			kept[units.item.saved.SKU] += count
			if shown, isRead := books.Branches[units.location][units.item.saved.SKU]; isRead && len(o.due) == 0 && shown.Kept != count {
				return fmt.Sprintf("%v has %d kept; the events give %d", units, shown.Kept, count)
			}
		}
		for sku, shown := range books.Items {
			if len(o.due) == 0 && shown.Kept != kept[sku] {
				return fmt.Sprintf("%q has %d kept; the events give %d", sku, shown.Kept, kept[sku])
			}
		}
		return ""
	})
}
