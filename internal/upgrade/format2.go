package upgrade

import (
	"errors"
	"slices"

	"github.com/google/uuid"

	"till/shop"
	"till/shop/event"
)

var errMisfit = errors.New("an entry of format 2 does not fit together")

// In format 2 an entry has a label, the verdicts of a step, and its requests. Its events follow from those.
type format2 struct {
	*reader
	minutes
	// orders are as they stand after the events so far.
	orders map[uuid.UUID]*shop.Order
	events []event.Event
}

type request struct {
	Name   string `json:"name"`
	Actor  string `json:"actor"`
	Fields fields `json:"fields"`
	key    shop.Key
}

func readFormat2(r *reader) *event.Entry {
	var l label
	f := &format2{reader: r, orders: map[uuid.UUID]*shop.Order{}}
	if r.value(&l); l.Format != 2 {
		r.fail(errMisfit)
	}
	r.value(&f.minutes)
	f.readOrders(f.Orders, readOrder)
	f.readOrders(f.Waits, readWait)
	requests := f.requests()
	for _, place := range f.Sequence {
		if v := at(r, f.Verdicts, place); v.Unasked {
			f.upkeep(&v)
		} else if asked := shift(r, &requests); v.Event != "" {
			f.answer(&asked, &v)
		}
	}
	for i := range f.events {
		e := &f.events[i]
		e.Seq, e.At, e.Day, e.Period = l.Seq-int64(len(f.events)-1-i), f.At, f.Day, f.Period
	}
	return &event.Entry{Position: l.Position, Previous: l.Previous, At: f.At, Period: f.Period, EarnRate: &f.EarnRate, Events: f.events}
}

// at returns the value at a place, from 1.
func at[T any](r *reader, values []T, place int) (value T) {
	if place < 1 || place > len(values) {
		r.fail(errMisfit)
		return value
	}
	return values[place-1]
}

// shift takes the first of some values.
func shift[T any](r *reader, values *[]T) T {
	first := at(r, *values, 1)
	*values = (*values)[min(1, len(*values)):]
	return first
}

func (f *format2) readOrders(packed []string, read func(*reader) *shop.Order) {
	for _, each := range packed {
		f.nested(each, func(r *reader) {
			order := read(r)
			f.orders[order.ID] = order
		})
	}
}

func (f *format2) requests() (requests []request) {
	var (
		c        columns
		commands []request
	)
	f.value(&c)
	f.nested(c.Commands, func(r *reader) {
		for len(r.b) > 0 {
			commands = append(commands, request{})
			r.value(&commands[len(commands)-1])
		}
	})
	f.nested(c.Picks, func(r *reader) {
		for len(r.b) > 0 {
			requests = append(requests, at(r, commands, int(r.number())))
		}
	})
	digests, fingerprints := newReader(c.Digests), newReader(c.Fingerprints)
	ids, customers, references := newReader(c.IDs), newReader(c.Customers), newReader(c.References)
	for i := range requests {
		requests[i].key = shop.Key{Digest: digests.id(), Fingerprint: fingerprints.number()}
		if own := (buyer{ids.id(), customers.text(), references.text(), c.PaymentReferences[i]}); requests[i].Name == "place" {
			requests[i].Fields.Buyer = own
		}
	}
	f.fail(errors.Join(digests.err, fingerprints.err, ids.err, customers.err, references.err))
	return requests
}

func (f *format2) add(e event.Event) {
	if f.events = append(f.events, e); e.Order != nil {
		f.orders[e.Order.ID] = e.Order
	}
}

func (f *format2) order(id uuid.UUID) *shop.Order {
	if f.orders[id] == nil {
		f.fail(errMisfit)
		return &shop.Order{}
	}
	return f.orders[id]
}

// change adds an order's next event, and returns the order in it.
func (f *format2) change(id uuid.UUID, v *verdict, status shop.Status) *shop.Order {
	was := f.order(id)
	order := was.Next(status)
	if v.Lines != nil {
		order.Lines = v.Lines.today()
	}
	f.add(event.Event{Type: event.Type(v.Event), Order: order, Was: was.Status})
	return order
}

func (f *format2) upkeep(v *verdict) {
	switch told := event.Type(v.Event); {
	case told == event.DayClosed:
		f.add(event.Event{Type: told, Ranking: v.Ranking})
	case v.Item != nil:
		f.add(event.Event{Type: told, Item: v.Item.today(), Delta: v.Delta, Reason: "restock"})
	case told == event.OrderHeld && f.order(v.Order).Wait != nil:
		order := f.change(v.Order, v, shop.Held)
		order.Wait = new(*order.Wait)
		order.Wait.TurnAt, order.ExpiresAt = f.At, f.At.PlusSeconds(order.Wait.HoldSeconds)
	default:
		f.change(v.Order, v, shop.Expired)
	}
}

func (f *format2) answer(r *request, v *verdict) {
	first, c := len(f.events), &r.Fields
	switch told := event.Type(v.Event); {
	case r.Name == "place":
		f.place(c, c.Buyer, v)
	case r.Name == "exchange" && c.Terms != nil:
		f.refund(c.Order, shop.Refund{Lines: c.Returned, Restock: c.Restock, Reason: c.Reason, ReplacedBy: &c.Buyer.ID}, v)
		f.place(c.Terms, c.Buyer, v).Replaces = &c.Order
	case r.Name == "refund":
		f.refund(c.Order, shop.Refund{Lines: c.Lines, Total: c.Total, Restock: c.Restock, Reason: c.Reason}, v)
	case r.Name == "cancel" && told == event.OrderRefunded:
		f.refund(c.Order, shop.Refund{Lines: f.order(c.Order).Unrefunded(), Restock: true}, v)
	case r.Name == "cancel":
		f.change(c.Order, v, shop.Cancelled)
	case r.Name == "extend":
		f.change(c.Order, v, shop.Held).ExpiresAt = v.ExpiresAt
	case r.Name == "confirm":
		order := f.change(c.Order, v, shop.Confirmed)
		order.PaymentReference, order.Earned, order.ExpiresAt, order.ConfirmedAt, order.BusinessDate = c.PaymentReference, v.Earned, 0, f.At, f.Day
	case r.Name == "adjust_points":
		f.add(event.Event{Type: told, Balance: shop.NewBalance(c.Customer, v.Points), Delta: c.Amount, Reason: c.Reason})
	case r.Name == "save_coupon":
		f.add(event.Event{Type: told, Coupon: &shop.CouponListing{Code: c.Code, Coupon: c.Coupon.terms, Uses: v.Uses}, Created: v.Created})
	case r.Name == "erase":
		if v.Delta != 0 {
			f.add(event.Event{Type: event.PointsAdjusted, Balance: shop.NewBalance(c.Customer, 0), Delta: v.Delta})
		}
		f.add(event.Event{Type: told, Erasure: &event.Erasure{Alias: c.Alias, FirstSeq: v.FirstSeq, Customer: c.Customer}})
	case r.Name == "delete_item":
		f.add(event.Event{Type: told, Item: &shop.Item{SKU: c.SKU}, Delta: v.Delta})
	case v.Item != nil:
		f.add(event.Event{Type: told, Item: v.Item.today(), Created: v.Created, Delta: v.Delta, Reason: c.Reason})
	default:
		f.fail(errMisfit)
	}
	for i := first; i < len(f.events); i++ {
		if copy(f.events[i].Actor[:], r.Actor); i == len(f.events)-1 {
			f.events[i].Key = r.key
		}
	}
}

func (f *format2) place(terms *fields, b buyer, v *verdict) *shop.Order {
	lines := v.Lines.today()
	total := shop.TotalOf(lines) - shop.DiscountOf(lines)
	order := &shop.Order{
		Private: shop.Private{Version: 1, EarnRate: v.EarnRate}, Status: shop.Held,
		ID: b.ID, Customer: b.Customer, Reference: b.Reference, PaymentReference: b.PaymentReference,
		Lines: lines, Coupon: terms.Coupon.code, Total: total, Payment: terms.Payment, Points: total,
		Earned: v.Earned, CreatedAt: f.At, ExpiresAt: v.ExpiresAt, BusinessDate: f.Day,
	}
	if terms.Payment == shop.External {
		order.Points = min(terms.Points, total)
	}
	e := event.Event{Type: event.Type(v.Event), Order: order}
	switch {
	case e.Type == event.OrderConfirmed:
		order.Status, order.ConfirmedAt = shop.Confirmed, f.At
	case e.Type == event.OrderWaiting:
		order.Status, order.Wait = shop.Waiting, &shop.Wait{HoldSeconds: terms.HoldSeconds, Rank: shift(f.reader, &f.Lots)}
		e.Place = shift(f.reader, &f.Places)
	case terms.WaitSeconds > 0:
		order.Wait = &shop.Wait{HoldSeconds: terms.HoldSeconds, TurnAt: f.At}
	}
	f.add(e)
	return order
}

func (f *format2) refund(id uuid.UUID, refund shop.Refund, v *verdict) {
	was := f.order(id)
	if slices.ContainsFunc(refund.Lines, func(returned shop.Quantity) bool { return was.Line(returned.SKU) == nil }) {
		f.fail(errMisfit)
		return
	}
	refund.At = f.At
	f.add(event.Event{Type: event.OrderRefunded, Order: was.WithRefund(refund, func(sku string, _ int64) bool { return !slices.Contains(v.Gone, sku) }), Was: shop.Confirmed})
}
