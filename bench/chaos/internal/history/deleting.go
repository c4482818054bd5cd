package history

import (
	"reflect"
	"slices"
)

func (r *replay) deleteItem(event *Event) {
	item := r.item(event.Data.SKU, event)
	units := item.at("")
	if units.held > 0 || item.awaited > 0 {
		r.problem("event %d deletes %q while it is in use", event.Seq, event.Data.SKU)
	}
	if event.Data.Delta != -units.available() {
		r.problem("units not conserved: event %d takes away %d of %q, of %d", event.Seq, -event.Data.Delta, event.Data.SKU, units.available())
	}
	item.deleted = true
	delete(r.items, event.Data.SKU)
}

// erase judges an erasure. Until then the alias is a customer like any other.
func (r *replay) erase(event *Event) {
	alias := event.Data.Alias
	inUse := r.points[alias] > 0
	for _, order := range r.orders {
		inUse = inUse || order.Customer == alias && order.isOpen()
	}
	if inUse {
		r.problem("event %d erases a customer who has points or an open order", event.Seq)
	}
	if first := r.firstSeqs[alias]; event.Data.FirstSeq != first {
		r.problem("not erased: event %d says that the customer began at event %d, and their alias begins at %d", event.Seq, event.Data.FirstSeq, first)
	}
	r.erased[alias], r.owedWhenErased[alias] = true, r.points[alias] < 0
}

// checkDebts finds a debt that an erasure wrote off unasked.
func (v *Verdict) checkDebts(erasures []Call, owed map[string]bool) {
	for _, call := range erasures {
		mayHaveForfeited := func(other Call) bool {
			inDoubt := other.Unknown() && other.Request.Customer == call.Request.Customer && other.Sent.Before(call.Answered)
			return other.Request.Forfeit && (inDoubt || other.Reply.Alias == call.Reply.Alias)
		}
		if owed[call.Reply.Alias] && !slices.ContainsFunc(erasures, mayHaveForfeited) {
			v.problem("%q erased a customer who owed points, without forfeit", call.Request.ID)
		}
	}
}

// checkItemDeletions can only count, since neither the answer nor the event names a request.
func (v *Verdict) checkItemDeletions(h *History, mayLose bool) {
	var confirmed, possible, held int
	for _, call := range h.callsOf(DeleteItem) {
		if call.Succeeded() {
			confirmed++
		}
		if !call.Refused() {
			possible++
		}
	}
	for _, event := range h.Books.Events {
		if event.Type == "item.deleted" {
			held++
		}
	}
	for range confirmed - held {
		v.lose(mayLose, "%d deletions of items were confirmed, and the ledger holds %d", confirmed, held)
	}
	if held > possible {
		v.problem("the ledger holds %d deletions of items, and at most %d were asked for", held, possible)
	}
}

// checkErasures looks for what should be gone. An id may be used again, so it may be in later events.
func (v *Verdict) checkErasures(h *History, erasures []Call, ledger ledgerIndex, mayLose bool) {
	for _, event := range h.Books.Events {
		data := event.Data
		data.Customer = ""
		if _, found := ledger.erasures[event.Data.Customer]; !found && event.Data.Erased() {
			v.problem("event %d has an alias that no erasure gave", event.Seq)
		} else if found && !reflect.DeepEqual(data, withoutNames(data)) {
			v.problem("not erased: event %d keeps a reference or a reason", event.Seq)
		}
	}
	for _, call := range erasures {
		erasure, found := ledger.erasures[call.Reply.Alias]
		switch {
		case !call.Succeeded():
		case found:
			v.checkGone(h, &call, &erasure, ledger)
		case call.Reply.Alias != "":
			v.lose(mayLose, "server %d erased %q at %s, and the ledger does not hold that", call.Server, call.Request.Customer, clock(call.Answered))
		case !mayLose:
			v.checkStranger(h, &call, ledger)
		}
	}
}

func (v *Verdict) checkGone(h *History, call *Call, erasure *Event, ledger ledgerIndex) {
	customer := call.Request.Customer
	for _, event := range h.Books.Events {
		if event.Data.Customer == customer && event.Seq < erasure.Seq {
			v.problem("not erased: event %d names %q, who was erased at event %d", event.Seq, customer, erasure.Seq)
		}
	}
	if slices.ContainsFunc(h.Books.Orphans, func(e Event) bool { return e.Data.Customer == customer && e.At.Before(erasure.At) }) {
		v.problem("not erased: an orphan names %q, who was erased at event %d", customer, erasure.Seq)
	}
	for _, later := range h.Calls {
		if later.Reply.Customer != customer || !later.Sent.After(call.Answered) || h.Restored { // A backup brings them back.
			continue
		}
		if versions := ledger.versions[later.Reply.ID]; len(versions) > 0 && versions[0].Seq < erasure.Seq {
			v.problem("not erased: server %d named %q at %s, in its answer to %q", later.Server, customer, clock(later.Answered), later.Request.ID)
		}
	}
}

// checkStranger judges an erasure that found nobody: no event confirmed before it may name them.
func (v *Verdict) checkStranger(h *History, call *Call, ledger ledgerIndex) {
	customer := call.Request.Customer
	for _, earlier := range h.Calls {
		if earlier.Request.Customer != customer || !earlier.Request.Kind.Keyed() || !earlier.Succeeded() || !earlier.Answered.Before(call.Sent) {
			continue
		}
		if event := ledger.find(&earlier); event != nil && event.Data.Customer == customer {
			v.problem("not erased: %q was called a stranger at %s, and event %d names them", customer, clock(call.Answered), event.Seq)
		}
	}
}
