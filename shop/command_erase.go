package shop

import "slices"

// EraseCustomer makes a customer a stranger: it drops their counters, and names the alias that the
// ledger then puts in place of their id. It is the last request of its step.
type EraseCustomer struct {
	Customer string `msgpack:"customer"`
	Alias    string `msgpack:"alias"`
	Forfeit  bool   `msgpack:"forfeit,omitempty"`
	Expect   *int64 `msgpack:"expect,omitempty"`
	// Read is for Redis, which cannot find things by their customer.
	Read *CustomerRead `msgpack:"-"`
}

// A CustomerRead is what the ledger knows of a customer.
type CustomerRead struct {
	FirstSeq   int64 // Of the events that name them, or zero for a stranger.
	OpenOrders int64
	Counters   []Counter
	// The shop was here at that moment.
	Epoch, Seq int64
}

// An Erasure is what a customer.erased event says.
type Erasure struct {
	Alias    string `json:"alias"`
	FirstSeq int64  `json:"first_seq"`
	// Customer is known only on the event's way to the ledger.
	Customer string `json:"-"`
}

// Describe is part of Command.
func (*EraseCustomer) Describe() Description {
	return Description{Name: "erase", Weight: 2, Writes: true, Repeat: NeedsKey}
}

// values has too little of the id to test a guess against, since the fingerprint outlives the erasure.
func (c *EraseCustomer) values(v values) values {
	hint := DigestOf(c.Customer)
	return v.text("erase").text(string(hint[:2])).flag(c.Forfeit).optional(c.Expect)
}

func (c *EraseCustomer) need(n *Needs) {
	n.customer(c.Customer)
	n.counter(BalanceOf(c.Customer))
}

func (c *EraseCustomer) judge(v *View) Verdict {
	known, points := v.customerNow(c.Customer), v.State.Counters[BalanceOf(c.Customer)]
	switch {
	case c.Expect != nil && *c.Expect != max(points, 0):
		return refuse(PointsChanged, "")
	case known.FirstSeq == 0:
		return Verdict{}
	case known.OpenOrders > 0:
		return refuseBecause(InUse, HasOpenOrders)
	case points > 0 && !c.Forfeit:
		return refuseBecause(InUse, HasPoints)
	case points < 0 && !c.Forfeit:
		return refuseBecause(InUse, OwesPoints)
	default:
		return Verdict{Event: CustomerErased, FirstSeq: known.FirstSeq, Delta: -max(points, 0)}
	}
}

// customerNow adds the step's own events to what was read before it.
func (v *View) customerNow(customer string) CustomerRead {
	known := v.Customers[customer]
	for i := range v.narrator.events {
		event := &v.narrator.events[i]
		if event.Customer() != customer {
			continue
		}
		if known.FirstSeq == 0 {
			known.FirstSeq = event.Seq
		}
		if event.Order != nil && event.Order.Status.IsOpen() {
			known.OpenOrders++
		}
		if event.Was.IsOpen() {
			known.OpenOrders--
		}
	}
	return known
}

func (c *EraseCustomer) narrate(n *narrator, verdict *Verdict) Outcome {
	if verdict.Event == "" {
		return Outcome{}
	}
	if verdict.Delta != 0 {
		n.withoutKey(func() { n.emit(Event{Type: PointsAdjusted, Balance: NewBalance(c.Customer, 0), Delta: verdict.Delta}) })
	}
	return n.emit(Event{Type: CustomerErased, Erasure: &Erasure{c.Alias, verdict.FirstSeq, c.Customer}})
}

// Under returns the order as an erasure leaves it. The SQL function till.without_names does the same.
func (o *Order) Under(alias, paymentMark string) *Order {
	erased := *o
	erased.PaymentMark = paymentMark
	erased.Customer, erased.Reference, erased.PaymentReference, erased.Erased = alias, "", "", true
	erased.Refunds = slices.Clone(o.Refunds)
	for i := range erased.Refunds {
		erased.Refunds[i].Reason = ""
	}
	if o.Wait != nil { // A drawn lot follows from the id.
		erased.Wait = &Wait{HoldSeconds: o.Wait.HoldSeconds, Seconds: o.Wait.Seconds, TurnAt: o.Wait.TurnAt}
	}
	return &erased
}
