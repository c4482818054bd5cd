package history

import (
	"cmp"
	"reflect"
	"slices"
)

// ledgerIndex finds requests, orders and erasures among a shop's events.
type ledgerIndex struct {
	caused       map[string][]Event // By the ID of the request that caused them.
	versions     map[string][]Event // Every state that each order has been in.
	erasures     map[string]Event   // By alias.
	erasedTopUps []Event
}

func indexLedger(events []Event) ledgerIndex {
	ledger := ledgerIndex{caused: map[string][]Event{}, versions: map[string][]Event{}, erasures: map[string]Event{}}
	for _, event := range events {
		if id := event.cause(len(ledger.versions[event.Data.ID]) == 0); id != "" {
			ledger.caused[id] = append(ledger.caused[id], event)
		}
		switch {
		case event.changesOrder():
			ledger.versions[event.Data.ID] = append(ledger.versions[event.Data.ID], event)
		case event.Type == "customer.erased":
			ledger.erasures[event.Data.Alias] = event
		case event.Data.Erased():
			ledger.erasedTopUps = append(ledger.erasedTopUps, event)
		}
	}
	return ledger
}

// cause returns the ID of the request behind the event, or "" if it needed none or has lost it to an
// erasure.
func (e *Event) cause(isNew bool) string {
	switch data := &e.Data; {
	case e.Type == "item.saved" || e.Type == "location.saved":
		return data.Name
	case e.Type == "stock.adjusted" && (data.Reason == refilled || data.Delta < 0): // A move is known by its arrival.
		return ""
	case !e.changesOrder():
		return data.Reason
	case isNew:
		return data.Reference
	case e.Type == "order.confirmed" || e.Type == "order.referenced":
		return data.PaymentReference
	case data.Status == "cancelled":
		return ChangeID(Cancel, data.ID)
	case e.Type != "order.refunded" || data.lastRefund().Reason == Exchanged:
		return ""
	case data.Erased():
		return data.lastRefund().Reason
	default:
		return cmp.Or(data.lastRefund().Reason, ChangeID(Cancel, data.ID))
	}
}

// bearsOut reports whether the ledger holds what a successful call was told. Deletions name no
// request, so they have checks of their own.
func (l ledgerIndex) bearsOut(call *Call) bool {
	return call.Request.Kind == Erase || call.Request.Kind == DeleteItem || l.find(call) != nil
}

// find returns the event that a successful write was answered with, or nil.
func (l ledgerIndex) find(call *Call) *Event {
	request, reply := &call.Request, &call.Reply
	own := l.caused[request.ID]
	switch request.Kind {
	case TopUp:
		return first(slices.Concat(own, l.erasedTopUps), func(data *Data) bool {
			named := data.Customer == request.Customer || data.Erased()
			return named && data.Amount == request.Amount && data.Points == reply.Points && data.Owed == reply.Owed
		})
	case Restock, SaveItem, RenameItem:
		return first(own, func(data *Data) bool {
			return data.SKU == request.SKU && data.Delta == request.Amount && data.Available == reply.Available && data.Location == request.Location
		})
	case SaveLocation:
		return first(own, func(data *Data) bool { return data.ID == request.Location && data.Active != request.Closes })
	case Confirm, Cancel: // They are answered with the order as it stands, changed or not.
		return first(l.versions[request.Order], reply.isOrder)
	default:
		return cmp.Or(first(own, reply.isOrder), first(l.versions[reply.ID], func(data *Data) bool { return data.Erased() && reply.isOrder(data) }))
	}
}

// applications returns the events that are known to be of the one request behind some calls.
func (l ledgerIndex) applications(calls []Call) (seqs []int64) {
	for _, event := range l.caused[calls[0].Request.ID] {
		seqs = append(seqs, event.Seq)
	}
	// An erased event has no reference left, but its order still has the id that the answer gave.
	for _, call := range calls {
		if call.Succeeded() && call.Request.Kind.Keyed() && call.Reply.ID != "" {
			if event := l.find(&call); event != nil {
				seqs = append(seqs, event.Seq)
			}
		}
	}
	slices.Sort(seqs)
	return slices.Compact(seqs)
}

func first(events []Event, matches func(*Data) bool) *Event {
	for i := range events {
		if matches(&events[i].Data) {
			return &events[i]
		}
	}
	return nil
}

// isOrder reports whether an answer shows the order that an event does.
func (d *Data) isOrder(stored *Data) bool {
	shown := *d
	shown.Place, shown.Ticket = 0, ""
	if stored.Erased() {
		return reflect.DeepEqual(withoutNames(shown), withoutNames(*stored))
	}
	return reflect.DeepEqual(shown, *stored)
}

// withoutNames returns an order or an adjustment without all that an erasure takes from it.
func withoutNames(data Data) Data {
	data.Customer, data.Reference, data.PaymentReference, data.Reason, data.Entry = "", "", "", "", ""
	data.Refunds = slices.Clone(data.Refunds)
	for i := range data.Refunds {
		data.Refunds[i].Reason = ""
	}
	return data
}
