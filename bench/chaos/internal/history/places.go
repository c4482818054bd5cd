package history

import (
	"maps"
	"slices"
	"sort"
	"time"
)

// A sighting is a ticket's answer, and the events that it may have been the last to see.
type sighting struct {
	*Call
	from         time.Time
	first, final int64
}

// checkPlaces holds what those in line were told against the events. That also tests the order of
// early joiners, which the events do not give: one order must explain every place and every turn.
func (v *Verdict) checkPlaces(h *History, ledger ledgerIndex, stays map[string]*stay) {
	for _, call := range h.callsOf(Order) {
		if joiner := stays[call.Reply.ID]; joiner != nil && call.Reply.Place != joiner.place {
			v.problem("wrong place: %q was told %d on joining; the events give %d", call.Request.ID, call.Reply.Place, joiner.place)
		}
	}

	placed := map[*stock][]sighting{}
	for _, seen := range h.sightings(ledger) {
		v.checkStatus(seen, ledger.versions[seen.Request.Order])
		if waiter := stays[seen.Request.Order]; waiter != nil && seen.Reply.Status == "waiting" && v.checkSecrecy(seen, waiter) {
			placed[waiter.item] = append(placed[waiter.item], seen)
		}
	}
	lines := map[*stock][]*stay{}
	for _, id := range slices.Sorted(maps.Keys(stays)) {
		lines[stays[id].item] = append(lines[stays[id].item], stays[id])
	}
	for item, sightings := range placed {
		early := slices.DeleteFunc(slices.Clone(lines[item]), func(waiter *stay) bool { return !waiter.early })
		v.learnDraw(sightings, early, stays)
		v.completeDraw(early)
		for _, seen := range sightings {
			v.checkPlace(seen, stays[seen.Request.Order], lines[item])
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
	shown, start := seen.Reply.Place > 0, waiter.startsAt
	if shown && seen.Answered.Before(start) || !shown && seen.from.After(start) {
		v.problem("wrong place: order %s was told %d at %s, in a sale that starts at %s", waiter.order.ID, seen.Reply.Place, clock(seen.Answered), clock(start))
	}
	return shown
}

// learnDraw compares early joiners' places. Once all have joined those only fall, so whoever is later
// told a place that is no better than another's is behind that one.
func (v *Verdict) learnDraw(sightings []sighting, early []*stay, stays map[string]*stay) {
	var lastJoined int64
	for _, waiter := range early {
		lastJoined = max(lastJoined, waiter.joined)
	}
	drawn := slices.DeleteFunc(slices.Clone(sightings), func(seen sighting) bool {
		return !stays[seen.Request.Order].early || seen.first < lastJoined
	})
	for _, earlier := range drawn {
		for _, later := range drawn {
			ahead, behind := stays[earlier.Request.Order], stays[later.Request.Order]
			switch {
			case !earlier.Answered.Before(later.from) || later.Reply.Place < earlier.Reply.Place:
			case ahead != behind:
				ahead.followers[behind] = true
			case later.Reply.Place > earlier.Reply.Place:
				v.problem("overtaken: order %s went from place %d back to %d", ahead.order.ID, earlier.Reply.Place, later.Reply.Place)
			}
		}
	}
}

// completeDraw puts the followers of each stay's followers behind it too. None may be behind itself.
func (v *Verdict) completeDraw(early []*stay) {
	for _, middle := range early {
		for _, ahead := range early {
			if ahead.followers[middle] {
				maps.Copy(ahead.followers, middle.followers)
			}
		}
	}
	if i := slices.IndexFunc(early, func(waiter *stay) bool { return waiter.followers[waiter] }); i >= 0 {
		v.problem("overtaken: no draw for %q explains the places and turns around order %s", early[i].item.saved.SKU, early[i].order.ID)
	}
}

// checkPlace counts those who were surely ahead during a poll, and those who may have been.
func (v *Verdict) checkPlace(seen sighting, waiter *stay, line []*stay) {
	best, worst := 1, 1
	first := max(seen.first, waiter.joined)
	for _, other := range line {
		if other.isAheadOf(waiter) && other.joined <= first && other.left > seen.final {
			best++
		}
		if other != waiter && !waiter.isAheadOf(other) && other.joined <= seen.final && other.left > first {
			worst++
		}
	}
	if place := seen.Reply.Place; place < best || place > worst {
		v.problem("wrong place: order %s was told %d at %s; the events and turns give %d to %d", waiter.order.ID, place, clock(seen.Answered), best, worst)
	}
}
