package history

import (
	"sort"
	"time"
)

// A sighting is a ticket's answer, and the events that it may have been the last to see.
type sighting struct {
	*Call
	from         time.Time
	first, final int64
}

// checkPlaces holds what those who wait were told against the events.
func (v *Verdict) checkPlaces(h *History, ledger ledgerIndex, stays map[string]*stay) {
	for _, call := range h.callsOf(Order) {
		if joiner := stays[call.Reply.ID]; joiner != nil && call.Reply.Place != joiner.place {
			v.problem("wrong place: %q was told %d on joining; the events give %d", call.Request.ID, call.Reply.Place, joiner.place)
		}
	}
	for _, seen := range h.sightings(ledger) {
		v.checkStatus(seen, ledger.versions[seen.Request.Order])
		if waiter := stays[seen.Request.Order]; waiter != nil && seen.Reply.Status == "waiting" && v.checkSecrecy(seen, waiter) {
			v.checkPlace(seen, waiter)
		}
	}
}

// sightings bounds each poll: it saw all that was confirmed before it, and nothing dated after it.
func (h *History) sightings(ledger ledgerIndex) (sightings []sighting) {
	events := h.Books.Events
	confirmed := make([]int64, len(h.Calls)+1) // The last event that the calls before each one were told of.
	for i := range h.Calls {
		confirmed[i+1] = confirmed[i]
		if call := &h.Calls[i]; call.Succeeded() && call.Request.Kind.Repeatable() && call.Reply.ID != "" {
			if event := ledger.find(call); event != nil {
				confirmed[i+1] = max(confirmed[i], event.Seq)
			}
		}
	}
	for _, call := range h.callsOf(Poll) {
		if call.Succeeded() && !call.Stale {
			from := h.earliestView(&call)
			before := sort.Search(len(h.Calls), func(i int) bool { return !h.Calls[i].Answered.Before(from) })
			dated := sort.Search(len(events), func(i int) bool { return events[i].At.After(call.Answered) })
			sightings = append(sightings, sighting{&call, from, confirmed[before], int64(dated)})
		}
	}
	return sightings
}

// checkStatus finds a ticket that shows a status which its order did not have at the time.
func (v *Verdict) checkStatus(seen sighting, versions []Event) {
	for i, version := range versions {
		current := version.Seq <= seen.final && (i+1 == len(versions) || versions[i+1].Seq > seen.first)
		runOut := version.Data.isOpen() && seen.Reply.Status == "expired" // A ticket need not wait for the event.
		if current && (version.Data.Status == seen.Reply.Status || runOut) {
			return
		}
	}
	v.problem("the ticket of order %s said %q at %s, which the events do not", seen.Request.Order, seen.Reply.Status, clock(seen.Answered))
}

// checkSecrecy reports whether a place was shown. It must be from the start of the sale, and not before.
func (v *Verdict) checkSecrecy(seen sighting, waiter *stay) bool {
	shown, start := seen.Reply.Place > 0, waiter.opens
	if shown && seen.Answered.Before(start) || !shown && seen.from.After(start) {
		v.problem("wrong place: order %s was told %d at %s, in a sale that starts at %s", waiter.order.ID, seen.Reply.Place, clock(seen.Answered), clock(start))
	}
	return shown
}

// checkPlace counts those who were surely ahead during a poll, and those who may have been.
func (v *Verdict) checkPlace(seen sighting, waiter *stay) {
	best, worst := 1, 1
	first := max(seen.first, waiter.joined)
	for _, other := range waiter.list.past {
		if other.isAheadOf(waiter) && other.joined <= first && other.left > seen.final {
			best++
		}
		if other.isAheadOf(waiter) && other.joined <= seen.final && other.left > first {
			worst++
		}
	}
	if place := seen.Reply.Place; place < best || place > worst {
		v.problem("wrong place: order %s was told %d at %s; the events give %d to %d", waiter.order.ID, place, clock(seen.Answered), best, worst)
	}
}
