package history

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// staleness is how old a read or a refusal may be during a changeover.
const staleness = time.Second

// A Verdict is what the checks found.
type Verdict struct {
	Confirmed int   // Requests that changed the shop and were answered with a success.
	Lost      int   // Those of them whose answer the ledger does not bear out.
	Doubled   int   // Requests that the ledger holds more than once.
	Oversold  int64 // Units sold that were not there, or past a customer's limit.
	Problems  []string
}

func (v *Verdict) problem(format string, args ...any) {
	v.Problems = append(v.Problems, fmt.Sprintf(format, args...))
}

// Check judges the history. With mayLose, as for an async shop whose Redis lost data, losses are
// counted but are no problem, and neither are the answers that were given on top of them.
func (h *History) Check(mayLose bool) Verdict {
	var v Verdict
	ledger := indexLedger(h.Books.Events)
	requests := h.byRequest()
	erasures := h.callsOf(Erase)

	for _, id := range slices.Sorted(maps.Keys(requests)) {
		v.checkRequest(id, requests[id], ledger, mayLose, h.Restored)
	}
	for _, id := range slices.Sorted(maps.Keys(ledger.caused)) {
		if requests[id] == nil && id != Opening {
			v.problem("the ledger holds %q at event %d, which nobody asked for", id, ledger.caused[id][0].Seq)
		}
	}
	for _, call := range h.Calls {
		v.checkAnswer(&call, erasures)
	}
	if v.Confirmed == 0 {
		v.problem("no request was confirmed, so the run shows nothing")
	}

	replayed := v.replay(h)
	v.checkErasures(h, erasures, ledger, mayLose)
	v.checkDebts(erasures, replayed.owedWhenErased)
	v.checkItemDeletions(h, mayLose)
	for _, difference := range h.Books.Differences {
		v.problem("audit: %s", difference)
	}
	if !mayLose {
		v.checkMemory(h)
		v.checkSecondPayments(h, ledger)
		v.checkLinearizable(h, ledger)
	}
	if !mayLose && !h.WrongClocks {
		v.checkPlaces(h, ledger, replayed.stays)
		v.checkTurnsAwaitLedger(h, replayed.turns)
		for _, outage := range h.Outages() {
			v.checkGrace(outage, replayed.holds, replayed.graces)
		}
	}
	return v
}

// byRequest groups the calls that write.
func (h *History) byRequest() map[string][]Call {
	requests := map[string][]Call{}
	for _, call := range h.Calls {
		if call.Request.Kind.Writes() {
			requests[call.Request.ID] = append(requests[call.Request.ID], call)
		}
	}
	return requests
}

func (h *History) callsOf(kind Kind) (calls []Call) {
	for _, call := range h.Calls {
		if call.Request.Kind == kind {
			calls = append(calls, call)
		}
	}
	return calls
}

func (v *Verdict) checkRequest(id string, calls []Call, ledger ledgerIndex, mayLose, restored bool) {
	if seqs := ledger.applications(calls); len(seqs) > 1 {
		v.Doubled++
		v.problem("doubled: %q was applied at events %d and %d", id, seqs[0], seqs[1])
	}
	if events := ledger.caused[id]; len(events) > 0 && !restored && !slices.ContainsFunc(calls, func(c Call) bool { return c.mayCause(&events[0]) }) {
		v.problem("%q was refused or asked for something else, yet applied at event %d", id, events[0].Seq)
	}
	if slices.ContainsFunc(calls, func(c Call) bool { return c.Succeeded() }) {
		v.Confirmed++
	}
	if i := slices.IndexFunc(calls, func(c Call) bool { return c.Succeeded() && !ledger.bearsOut(&c) }); i >= 0 {
		v.lose(mayLose, "server %d confirmed %q at %s, and the ledger does not hold that answer", calls[i].Server, id, clock(calls[i].Answered))
	}
}

func (v *Verdict) lose(mayLose bool, format string, args ...any) {
	if v.Lost++; !mayLose {
		v.problem("lost: "+format, args...)
	}
}

// mayCause reports whether the call can be behind an event of its request. Only a cancel with
// if_status confirmed refunds, and only a final one closes an order.
func (c *Call) mayCause(event *Event) bool {
	if c.Request.Kind == Cancel && (event.Type == "order.refunded") != (c.Request.IfStatus == "confirmed") {
		return false
	}
	return !c.Refused() && (c.Request.Final || event.Type != "order.closed")
}

// checkMemory finds refusals that forget an earlier success: of a repeat, which must get that
// success again, or of a change to an order, as not found.
func (v *Verdict) checkMemory(h *History) {
	known := map[string]time.Time{} // When a client first learned of each request and order.
	for _, call := range h.Calls {
		subject := call.Request.ID
		if call.Code == "order_not_found" || call.Request.Kind == Poll {
			subject = call.Request.Order
		}
		if since, ok := known[subject]; ok && call.Refused() && since.Before(h.earliestView(&call)) {
			v.problem("server %d refused %q with %s at %s, though %q was confirmed at %s",
				call.Server, call.Request.ID, call.Code, clock(call.Answered), subject, clock(since))
		}
		if _, repeat := known[subject]; call.Succeeded() && call.Request.Kind.Keyed() && !repeat {
			known[subject] = call.Answered
			if call.Request.Kind.places() {
				known[call.Reply.ID] = call.Answered
			}
		}
	}
}

// earliestView returns the earliest moment whose state a read or a refusal may reflect. A
// changeover is noticed up to a second after it begins, and by some servers a second after others.
func (h *History) earliestView(call *Call) time.Time {
	for _, changeover := range h.Changeovers {
		if call.Answered.After(changeover.From.Add(-staleness)) && call.Sent.Before(changeover.To.Add(staleness)) {
			return call.Sent.Add(-staleness)
		}
	}
	return call.Sent
}

func clock(t time.Time) string { return t.Format("15:04:05.000") }
