package history

import (
	"maps"
	"math"
	"slices"
	"time"
)

const (
	// turnDelay is how long a shop that is deciding may leave a turn due.
	turnDelay = time.Second
	// longestStep is the most that counts of the time between two events. Traffic never stops, so
	// the rest is time in which a fault kept the shop from deciding.
	longestStep  = 100 * time.Millisecond
	shortestWait = time.Second
)

// A stay is an order's time in a line.
type stay struct {
	order        *Data
	item         *stock
	startsAt     time.Time // Of its item, which may be edited once nobody waits.
	early        bool      // Its place among the other early ones was drawn, and is in no event.
	joined, left int64     // The events.
	place        int       // On joining, or 0 if it was early.
	hadTurn      bool
	// followers are early stays that have been shown to be behind this one.
	followers map[*stay]bool
}

func (s *stay) quantity() int64 { return s.order.Lines[0].Quantity }

// isAheadOf reports whether the stay is known to come before another in its line.
func (s *stay) isAheadOf(other *stay) bool {
	if s.early && other.early {
		return s.followers[other]
	}
	return s.joined < other.joined
}

func (s *stock) onSale(now time.Time) bool { return !now.Before(s.saved.StartsAt) && !s.hasEnded(now) }

func (s *stock) hasEnded(now time.Time) bool {
	return !s.saved.EndsAt.IsZero() && !now.Before(s.saved.EndsAt)
}

func (s *stock) mayHold(units int64) bool {
	return s.saved.MaxHeld == 0 || s.held+units <= s.saved.MaxHeld
}

// owed returns those in line whom the free units are enough for, as they joined.
func (s *stock) owed(now time.Time) []*stay {
	return slices.DeleteFunc(slices.Clone(s.line), func(waiter *stay) bool {
		return !s.onSale(now) || waiter.quantity() > s.available() || !now.Before(waiter.order.ExpiresAt)
	})
}

// turnIsDue reports whether somebody must get a turn, whichever of the early joiners is first.
func (s *stock) turnIsDue(now time.Time) bool {
	owed := s.owed(now)
	for i, waiter := range owed {
		if (i == 0 || waiter.early) && !s.mayHold(waiter.quantity()) {
			return false
		}
	}
	return len(owed) > 0
}

// TurnIsDue reports whether the books were read with units free for somebody in line.
func (b *Books) TurnIsDue() bool {
	items := new(Verdict).replay(&History{Books: *b}).items
	return slices.ContainsFunc(slices.Collect(maps.Values(items)), func(item *stock) bool { return item.turnIsDue(b.At) })
}

// passTime finds units that sit free while their turn is due, from the last event until now.
func (r *replay) passTime(now time.Time, atMost time.Duration) {
	for sku, item := range r.items {
		if !item.turnIsDue(now) || r.mayLag(now) {
			item.idle = 0
			continue
		}
		was := item.idle
		item.idle += min(now.Sub(r.previous.At), now.Sub(item.saved.StartsAt), atMost)
		if was <= turnDelay && item.idle > turnDelay {
			r.problem("idle: after event %d, %d of %q have been free for over %v with a turn due", r.previous.Seq, item.available(), sku, turnDelay)
		}
	}
}

// moveInLine judges an event by the lines as it found them.
func (r *replay) moveInLine(before *order, event *Event) {
	after, waiter := &event.Data, r.stays[event.Data.ID]
	switch {
	case event.Type == "order.waiting":
		r.join(before.items[after.Lines[0].SKU], event)
	case before.Status == "waiting" && waiter != nil:
		waiter.left = event.Seq
		waiter.item.line = slices.DeleteFunc(waiter.item.line, func(other *stay) bool { return other == waiter })
		if after.holdsGoods() {
			r.takeTurn(waiter, event)
		} else if after.Status == "expired" && event.At.Before(before.ExpiresAt) && !waiter.item.hasEnded(event.At) {
			r.problem("event %d ends a wait before its time", event.Seq)
		}
	case after.holdsGoods() && !before.holdsGoods():
		if waiter != nil && !waiter.hadTurn {
			r.problem("passed the line: event %d confirms an order that never had its turn", event.Seq)
		}
		for _, line := range after.withParts(after.Lines) {
			item := before.items[line.SKU]
			if owed := item.owed(event.At); len(owed) > 0 {
				r.problem("passed the line: event %d takes %q, which was owed to order %s", event.Seq, line.SKU, owed[0].order.ID)
			}
			r.checkMaxHeld(item, line.Quantity, event)
		}
	}
}

func (r *replay) join(item *stock, event *Event) {
	if slices.ContainsFunc(item.line, func(other *stay) bool { return other.order.Customer == event.Data.Customer }) {
		r.problem("event %d puts %q in a line twice", event.Seq, event.Data.Customer)
	}
	joiner := &stay{
		order: new(event.Data), item: item, startsAt: item.saved.StartsAt, early: event.At.Before(item.saved.StartsAt),
		joined: event.Seq, left: math.MaxInt64, followers: map[*stay]bool{},
	}
	if item.line = append(item.line, joiner); !joiner.early {
		joiner.place = len(item.line)
	}
	if joiner.early && event.Data.ExpiresAt.Before(item.saved.StartsAt.Add(shortestWait)) {
		r.problem("event %d counts a wait from before the sale starts", event.Seq)
	}
	r.stays[event.Data.ID] = joiner
}

// takeTurn finds who was overtaken. One whom the free units were not enough for wants more than
// this order, and may be.
func (r *replay) takeTurn(waiter *stay, event *Event) {
	item := waiter.item
	if !item.onSale(event.At) {
		r.problem("event %d gives a turn while %q is not on sale", event.Seq, item.saved.SKU)
	}
	for _, other := range item.owed(event.At) {
		if other.isAheadOf(waiter) {
			r.problem("overtaken: event %d gives a turn to order %s, and %s was ahead of it", event.Seq, waiter.order.ID, other.order.ID)
		} else if other.early {
			waiter.followers[other] = true
		}
	}
	r.checkMaxHeld(item, waiter.quantity(), event)
	waiter.hadTurn, item.turns, item.idle = true, item.turns+1, 0
	r.turns = append(r.turns, event)
}

func (r *replay) checkMaxHeld(item *stock, units int64, event *Event) {
	if event.Type == "order.held" && !item.mayHold(units) {
		r.problem("event %d holds %q past its max_held", event.Seq, item.saved.SKU)
	}
}
