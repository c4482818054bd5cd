package history

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// checkAnswer judges an answer by its request alone.
func (v *Verdict) checkAnswer(call *Call, erasures []Call) {
	request := &call.Request
	switch {
	case call.Succeeded():
		if flaw := flawOf(request, &call.Reply); flaw != "" {
			v.problem("%s %q was answered with %s", request.Kind, request.ID, flaw)
		}
	case call.Refused() || call.Unknown():
	case call.Code == "key_reused" && slices.ContainsFunc(erasures, call.mayFollowErasure):
	default:
		v.problem("%s %q was answered %d %s", request.Kind, request.ID, call.Status, call.Code)
	}
}

func (c *Call) mayFollowErasure(erasure Call) bool {
	return erasure.Request.Customer == c.Request.Customer && !erasure.Refused() && erasure.Sent.Before(c.Answered)
}

// flawOf says how a success is not what was asked for, or returns "".
func flawOf(request *Request, reply *Data) string {
	switch kind := request.Kind; {
	case kind.places():
		return flawOfPlacing(request, reply)
	case kind == Refund && request.Amount > 0 && reply.lastRefund().Total != request.Amount:
		return "a refund of another total"
	case kind == Refund && !slices.EqualFunc(reply.lastRefund().Lines, request.Returned, areSameUnits):
		return "a refund of other lines"
	case kind == Refund && reply.lastRefund().Location != cmp.Or(request.Location, reply.Location):
		return "a refund at another location"
	case request.Exclusive && reply.PaymentReference != request.ID && !reply.Erased():
		return "an order that another payment confirmed"
	case request.Final && reply.Status != "cancelled" && reply.Status != "refunded":
		return "an order that is still " + reply.Status
	default:
		return ""
	}
}

func flawOfPlacing(request *Request, order *Data) string {
	switch {
	case order.Coupon != strings.ToUpper(request.Coupon):
		return "another coupon"
	case request.Payment == "external" && order.Points != min(request.Points, order.Total):
		return "another share in points"
	case order.Choice == 0 && order.Location != request.Location:
		return "another location"
	case order.Replaces != request.Order:
		return "an order that replaces another"
	case (order.Ticket != "") != (request.WaitSeconds > 0):
		return "a ticket missing, or not asked for"
	default:
		return ""
	}
}

// checkSecondPayments finds a payment that was turned away as a second one, and was not.
func (v *Verdict) checkSecondPayments(h *History, ledger ledgerIndex) {
	accepted := map[string]time.Time{} // When each payment was first shown as its order's.
	for _, call := range h.callsOf(Confirm) {
		if since, ok := accepted[call.Request.ID]; !ok && call.Reply.PaymentReference == call.Request.ID {
			accepted[call.Request.ID] = call.Answered
		} else if ok && call.Code == "already_paid" && since.Before(call.Sent) {
			v.problem("%q was refused as already_paid, and it is the payment that confirmed the order", call.Request.ID)
		}
		paidByAnother := func(order *Data) bool {
			return order.Status == "confirmed" && order.PaymentReference != call.Request.ID && (order.PaymentReference != "" || order.Erased())
		}
		if call.Code == "already_paid" && first(ledger.versions[call.Request.Order], paidByAnother) == nil {
			v.problem("%q was refused as already_paid, and no other payment confirmed the order", call.Request.ID)
		}
	}
}
