package history

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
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

	for _, id := range slices.Sorted(maps.Keys(requests)) {
		v.checkRequest(id, requests[id], ledger, mayLose)
	}
	for _, id := range slices.Sorted(maps.Keys(ledger.caused)) {
		if requests[id] == nil && id != Opening {
			v.problem("the ledger holds %q at event %d, which nobody asked for", id, ledger.caused[id][0].Seq)
		}
	}
	for _, call := range h.Calls {
		if !call.Succeeded() && !call.Refused() && !call.Unknown() {
			v.problem("%s %q was answered %d %s", call.Request.Kind, call.Request.ID, call.Status, call.Code)
		}
	}
	if v.Confirmed == 0 {
		v.problem("no request was confirmed, so the run shows nothing")
	}

	v.checkConservation(&h.Books)
	for _, difference := range h.Books.Differences {
		v.problem("audit: %s", difference)
	}
	if !mayLose {
		v.checkMemory(h)
		v.checkLinearizable(h, ledger)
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

func (v *Verdict) checkRequest(id string, calls []Call, ledger ledgerIndex, mayLose bool) {
	events := ledger.caused[id]
	if len(events) > 1 {
		v.Doubled++
		v.problem("doubled: %q was applied at events %d and %d", id, events[0].Seq, events[1].Seq)
	}
	if len(events) > 0 && !slices.ContainsFunc(calls, func(c Call) bool { return !c.Refused() }) {
		v.problem("%q was refused with %s, yet applied at event %d", id, calls[0].Code, events[0].Seq)
	}
	if slices.ContainsFunc(calls, func(c Call) bool { return c.Succeeded() }) {
		v.Confirmed++
	}
	if i := slices.IndexFunc(calls, func(c Call) bool { return c.Succeeded() && !ledger.bearsOut(&c) }); i >= 0 {
		v.Lost++
		if !mayLose {
			v.problem("lost: server %d confirmed %q at %s, and the ledger does not hold that answer",
				calls[i].Server, id, clock(calls[i].Answered))
		}
	}
}

// checkMemory finds refusals that forget an earlier success: of a repeat, which must get that
// success again, or of a change to an order, as not found.
func (v *Verdict) checkMemory(h *History) {
	known := map[string]time.Time{} // When a client first learned of each request and order.
	for _, call := range h.Calls {
		subject := call.Request.ID
		if call.Code == "order_not_found" {
			subject = call.Request.Order
		}
		if since, ok := known[subject]; ok && call.Refused() && since.Before(h.earliestView(&call)) {
			v.problem("server %d refused %q with %s at %s, though %q was confirmed at %s",
				call.Server, call.Request.ID, call.Code, clock(call.Answered), subject, clock(since))
		}
		if _, repeat := known[subject]; call.Succeeded() && call.Request.Kind.Keyed() && !repeat {
			known[subject] = call.Answered
			if call.Request.Kind == Order {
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

// ledgerIndex finds requests and orders among a shop's events.
type ledgerIndex struct {
	caused   map[string][]Event // By the ID of the request that caused them.
	versions map[string][]Data  // Every state that each order has been in.
}

func indexLedger(events []Event) ledgerIndex {
	ledger := ledgerIndex{caused: map[string][]Event{}, versions: map[string][]Data{}}
	for _, event := range events {
		if id := event.cause(); id != "" {
			ledger.caused[id] = append(ledger.caused[id], event)
		}
		if strings.HasPrefix(event.Type, "order.") {
			ledger.versions[event.Data.ID] = append(ledger.versions[event.Data.ID], event.Data)
		}
	}
	return ledger
}

// cause returns the ID of the request behind the event, or "" if it needed none.
func (e *Event) cause() string {
	data := &e.Data
	switch e.Type {
	case "points.adjusted", "stock.adjusted":
		return data.Reason
	case "order.held":
		return data.Reference
	case "order.confirmed":
		if data.PaymentReference != "" {
			return data.PaymentReference
		}
		return data.Reference
	case "order.refunded":
		if n := len(data.Refunds); n > 0 && data.Refunds[n-1].Reason != "" {
			return data.Refunds[n-1].Reason
		}
		return ChangeID(Cancel, data.ID)
	case "order.cancelled":
		return ChangeID(Cancel, data.ID)
	}
	return ""
}

// bearsOut reports whether the ledger holds what a successful call was told.
func (l ledgerIndex) bearsOut(call *Call) bool {
	request, reply := &call.Request, call.Reply
	if !request.Kind.Keyed() { // It is answered with the order as it stands, changed or not.
		return slices.ContainsFunc(l.versions[request.Order], func(order Data) bool { return reflect.DeepEqual(order, reply) })
	}
	return slices.ContainsFunc(l.caused[request.ID], func(event Event) bool {
		switch data := event.Data; request.Kind {
		case TopUp:
			return data.Customer == request.Customer && data.Amount == request.Amount && data.Points == reply.Points
		case Restock:
			return data.SKU == request.SKU && data.Delta == request.Amount && data.Available == reply.Available
		default:
			return reflect.DeepEqual(data, reply)
		}
	})
}
