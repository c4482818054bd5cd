package history

import (
	"slices"
	"time"
)

// What till promises about outages.
const (
	greatestLag   = 2 * time.Second // Of the ledger, when a turn is given.
	longOutage    = 5 * time.Second
	greatestGrace = time.Minute
	oldestCall    = 2 * time.Second // That Redis still decides.
)

// Clients and servers do not see an outage begin and end at the same moments, least of all on a
// busy machine. The checks leave out what lies within these margins.
const (
	startMargin = 500 * time.Millisecond
	endMargin   = 2 * time.Second
	// noticing is how long a server may take to learn that its ledger has stopped.
	noticing = greatestLag + time.Second
	// statusDelay is how long a commit may take to show in a status.
	statusDelay = 500 * time.Millisecond
	// longestBacklog is how long after a shop has given grace its clients may still see no success.
	longestBacklog = 4 * time.Second
	// longestLull between two attempts still shows that clients kept trying.
	longestLull = time.Second
)

// A hold is an order's time with stock that it has yet to pay for.
type hold struct {
	began, expires time.Time
	grace          time.Duration
	expiry         *Event
	ended          bool // In any other way.
}

// followHold judges an event by the order's hold. The traffic never asks for an extension.
func (r *replay) followHold(before *Data, event *Event) {
	after, held := &event.Data, r.holds[event.Data.ID]
	switch {
	case event.Type == "order.held":
		r.holds[after.ID] = &hold{began: event.At, expires: after.ExpiresAt, grace: min(after.ExpiresAt.Sub(event.At), greatestGrace)}
	case held == nil || before.Status != "held":
	case event.Type == "order.extended":
		if event.Actor != "" {
			r.problem("event %d extends a hold for %q, who did not ask", event.Seq, event.Actor)
		}
		if after.ExpiresAt.Before(held.expires) || after.ExpiresAt.After(event.At.Add(held.grace)) {
			r.problem("wrong grace: event %d at %s moves a hold's end from %s to %s, and its grace is %v",
				event.Seq, clock(event.At), clock(held.expires), clock(after.ExpiresAt), held.grace)
		}
		held.expires, r.graces = after.ExpiresAt, append(r.graces, event.At)
	case event.Type == "order.expired":
		if held.expiry = event; event.At.Before(held.expires) {
			r.problem("event %d ends a hold before its time", event.Seq)
		}
	default:
		held.ended = true
	}
}

// Outages returns the times in which clients kept sending writes and no new one was confirmed, if
// they were long enough to be noticed.
func (h *History) Outages() (outages []Span) {
	var tried []time.Time
	for _, call := range h.Calls {
		if call.Request.Kind.Writes() {
			tried = append(tried, call.Sent)
		}
	}
	slices.SortFunc(tried, time.Time.Compare)
	confirmed := h.confirmations()
	for i := 1; i < len(confirmed); i++ {
		gap := Span{confirmed[i-1], confirmed[i]}
		if gap.To.Sub(gap.From) > noticing && longestGap(tried, gap) <= longestLull {
			outages = append(outages, gap)
		}
	}
	return outages
}

// checkGrace finds holds that an outage cut short. A hold that ran out in it, or any after a long one,
// must last for its grace from the outage's end.
func (v *Verdict) checkGrace(outage Span, holds map[string]*hold, graces []time.Time) {
	if i := slices.IndexFunc(graces, Span{outage.To.Add(-longestBacklog), outage.To}.Holds); i >= 0 {
		outage.To = graces[i]
	}
	surely := Span{outage.From.Add(startMargin), outage.To.Add(-endMargin)}
	isLong := surely.To.Sub(surely.From) > longOutage
	var robbed []string
	for id, held := range holds {
		mayBeLater := held.began.After(outage.To.Add(-longestBacklog)) // The shop may have been selling again, unheard.
		if held.ended || mayBeLater || held.expiry != nil && held.expiry.At.Before(outage.From.Add(noticing)) {
			continue
		}
		cutShort := held.expires.After(surely.From) && held.expires.Before(surely.To.Add(held.grace))
		if cutShort && (isLong || surely.Holds(held.expires)) {
			robbed = append(robbed, id)
		}
	}
	if len(robbed) > 0 {
		id := slices.Min(robbed)
		v.problem("no grace: nobody could pay from %s to %s, which cut %d holds short, such as %s, of %v until %s",
			clock(outage.From), clock(outage.To), len(robbed), id, holds[id].grace, clock(holds[id].expires))
	}
}

// checkTurnsAwaitLedger finds turns that were given while the ledger was far behind.
func (v *Verdict) checkTurnsAwaitLedger(h *History, turns []*Event) {
	confirmed := h.confirmations()
	for _, turn := range turns {
		seq, known := h.committedAtMost(turn.At.Add(statusDelay))
		if !known || seq >= turn.Seq {
			continue
		}
		// An event has the time at which it was sent, and a Redis that was frozen has decided it later.
		decided := h.Books.Events[seq].At
		if next, _ := slices.BinarySearchFunc(confirmed, decided, time.Time.Compare); next < len(confirmed) && confirmed[next].Sub(decided) < oldestCall {
			decided = confirmed[next]
		}
		if lag := turn.At.Sub(decided); lag > noticing {
			v.problem("a turn in an outage: event %d gives one while the ledger is at event %d, %.1f s behind", turn.Seq, seq, lag.Seconds())
		}
	}
}

// committedAtMost returns a seq that no server knew the ledger to be past at that moment. It takes
// the next word of each, since one that is cut off knows less than the others.
func (h *History) committedAtMost(moment time.Time) (seq int64, known bool) {
	heard := map[int]bool{}
	for _, look := range h.Looks {
		if !heard[look.Server] {
			if heard[look.Server] = look.From.After(moment); heard[look.Server] {
				seq = max(seq, look.Seq)
			}
		}
	}
	for _, since := range heard {
		if !since {
			return 0, false
		}
	}
	return seq, len(heard) > 0
}

// lagAt returns the age of the first event that a ledger at this seq lacks.
func (b *Books) lagAt(moment time.Time, seq int64) time.Duration {
	if seq >= int64(len(b.Events)) {
		return 0
	}
	return moment.Sub(b.Events[seq].At)
}

// mayLag reports whether the ledger may have been too far behind for turns at that moment.
func (h *History) mayLag(moment time.Time) bool {
	next, _ := slices.BinarySearchFunc(h.Looks, moment, func(look Look, moment time.Time) int { return look.To.Compare(moment) })
	if h.WrongClocks || slices.ContainsFunc(h.Astray, func(s Span) bool { return s.Holds(moment) }) {
		return true
	}
	return next > 0 && next < len(h.Looks) && h.Books.lagAt(moment, h.Looks[next-1].Seq) > greatestLag/2
}
