package upgrade

import (
	"fmt"

	"till/shop"
	"till/shop/event"
)

// In format 1 an entry has whole events, and every value is an array.
type format1 struct{ *reader }

func readFormat1(from *reader) *event.Entry {
	r := format1{from}
	r.array()
	r.number() // The format.
	entry := &event.Entry{
		Position: shop.Position{Epoch: r.number(), Entry: r.number(), Seq: r.number(), Token: r.text()}, Previous: r.text(), At: r.instant(),
	}
	day := shop.Day(r.number())
	entry.Period, entry.Events = r.number(), listOf(from, r.event)
	for i := range entry.Events {
		e := &entry.Events[i]
		e.Seq, e.At, e.Day, e.Period = entry.Seq-int64(len(entry.Events)-1-i), entry.At, day, entry.Period
	}
	return entry
}

func (r format1) event() event.Event {
	r.array()
	e := event.Event{Type: event.Type(r.text()), Key: shop.Key{Digest: r.id(), Fingerprint: r.number()}}
	switch {
	case e.Type.IsOfAnOrder():
		e.Order, e.Was = r.order(), shop.Status(r.text())
	case e.Type == event.ItemSaved:
		e.Item, e.Created = r.item(), r.flag()
	case e.Type == event.StockAdjusted:
		e.Item, e.Delta, e.Reason = r.item(), r.number(), r.text()
	case e.Type == event.PointsAdjusted:
		e.Balance, e.Delta, e.Reason = &shop.Balance{Customer: r.text(), Points: r.number()}, r.number(), r.text()
	case e.Type == event.DayClosed:
		e.Ranking = listOf(r.reader, r.bestSeller)
		for i := range e.Ranking {
			e.Ranking[i].Rank = i + 1
		}
	default:
		r.fail(fmt.Errorf("format 1 has no event %q", e.Type))
	}
	return e
}

func (r format1) order() *shop.Order {
	r.array()
	order := &shop.Order{
		ID: r.id(), Private: shop.Private{Version: r.number()}, Customer: r.text(), Status: shop.Status(r.text()),
		Payment: shop.Payment(r.text()), Total: r.number(), Reference: r.text(), PaymentReference: r.text(),
		CreatedAt: r.instant(), ExpiresAt: r.instant(), ConfirmedAt: r.instant(), BusinessDate: shop.Day(r.number()),
		Lines: listOf(r.reader, r.line), Refunds: listOf(r.reader, r.refund),
	}
	if order.Payment == shop.Points {
		order.Points = order.Total
		for i := range order.Refunds {
			order.Refunds[i].Points = order.Refunds[i].Amount
		}
	}
	return order
}

func (r format1) line() shop.Line {
	r.array()
	return shop.Line{
		SKU: r.text(), Quantity: r.number(), UnitPrice: r.number(), Refunded: r.number(), Taken: shop.Taken{Stock: r.flag(), Group: r.text()},
	}
}

func (r format1) refund() shop.Refund {
	r.array()
	refund := shop.Refund{Lines: listOf(r.reader, r.quantity), Amount: r.number(), Restock: r.flag(), Reason: r.text(), At: r.instant()}
	refund.Total = refund.Amount
	return refund
}

func (r format1) quantity() shop.Quantity {
	r.array()
	return shop.Quantity{SKU: r.text(), Quantity: r.number()}
}

func (r format1) item() *shop.Item {
	r.array()
	item := &shop.Item{SKU: r.text()}
	r.array()
	item.Definition = shop.Definition{
		Name: r.text(), Price: r.number(), Product: new(r.text()), InitialStock: r.number(), Unlimited: r.flag(),
		Active: r.flag(), LimitPerCustomer: r.optional(), LimitGroup: r.text(),
		StartsAt: (*shop.Instant)(r.optional()), EndsAt: (*shop.Instant)(r.optional()), RestockTo: r.optional(),
	}
	if *item.Definition.Product == "" {
		item.Definition.Product = nil
	}
	r.array()
	item.Stock = shop.Stock{Available: r.number(), Held: r.number(), HeldUnlimited: r.number(), Sold: r.number()}
	return item
}

func (r format1) bestSeller() shop.BestSeller {
	r.array()
	return shop.BestSeller{SKU: r.text(), Name: r.text(), Units: r.number()}
}
