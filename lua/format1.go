package lua

import (
	"github.com/tinylib/msgp/msgp"

	"till/shop"
)

// This is all that till still reads of format 1: enough to seal an epoch, drain its outbox and
// remove its keys. The rest of its state is rebuilt from the ledger.

var format1KeyNames = []string{
	"head", "outbox", anchorName, "items", "stock", "catalog", "low", "points", "counts", "holds", "expiry", "window",
	"dedup:0", "dedup:1",
}

// Format1Keyspace names every key that an epoch of format 1 may have had.
func Format1Keyspace(shopID string, epoch int64) Keyspace {
	return keyspaceAt(format1Prefix(shopID), format1KeyNames, epoch, shop.MaxRankingDays)
}

func format1Prefix(shopID string) string { return "till:{" + shopID + "}:" }

// A format1Reader takes apart an entry of format 1, in which every value is an array.
type format1Reader struct{ *reader }

func readFormat1Entry(packed string) (PackedEntry, error) {
	r := format1Reader{newReader(packed)}
	r.array()
	r.number() // The format.
	position := shop.Position{Epoch: r.number(), Entry: r.number(), Seq: r.number(), Token: r.text()}
	return PackedEntry{Position: position, label: label{Format: 1}, rest: packed[len(packed)-len(r.b):]}, r.err
}

func (p PackedEntry) unpackFormat1() (*shop.Entry, error) {
	r := format1Reader{newReader(p.rest)}
	entry := &shop.Entry{Position: p.Position, Previous: r.text(), At: r.instant()}
	day := shop.Day(r.number())
	entry.Period = r.number()
	entry.Events = make([]shop.Event, r.array())
	firstSeq := p.Seq - int64(len(entry.Events)) + 1
	for i := range entry.Events {
		entry.Events[i] = shop.Event{Seq: firstSeq + int64(i), At: entry.At, Day: day, Period: entry.Period}
		r.event(&entry.Events[i])
	}
	return entry, r.err
}

func (r format1Reader) optional() *int64 {
	if msgp.NextType(r.b) == msgp.BoolType {
		r.flag()
		return nil
	}
	return new(r.number())
}

func readList[T any](r format1Reader, readOne func() T) []T {
	list := make([]T, r.array())
	for i := range list {
		list[i] = readOne()
	}
	return list
}

func (r format1Reader) event(e *shop.Event) {
	r.array()
	e.Type, e.Key = shop.EventType(r.text()), shop.Key{Digest: r.id(), Fingerprint: r.number()}
	switch e.Type {
	case shop.ItemSaved:
		e.Item, e.Created = r.item(), r.flag()
	case shop.StockAdjusted:
		e.Item, e.Delta, e.Reason = r.item(), r.number(), r.text()
	case shop.PointsAdjusted:
		e.Balance, e.Delta, e.Reason = &shop.Balance{Customer: r.text(), Points: r.number()}, r.number(), r.text()
	case shop.DayClosed:
		e.Ranking = r.ranking()
	case shop.OrderHeld, shop.OrderExtended, shop.OrderConfirmed, shop.OrderCancelled, shop.OrderExpired, shop.OrderRefunded:
		e.Order, e.Was = r.order(), shop.Status(r.text())
	default: // Format 1 had no other.
	}
}

func (r format1Reader) order() *shop.Order {
	r.array()
	order := &shop.Order{
		ID: r.id(), Version: r.number(), Customer: r.text(), Status: shop.Status(r.text()),
		Payment: shop.Payment(r.text()), Total: r.number(), Reference: r.text(), PaymentReference: r.text(),
		CreatedAt: r.instant(), ExpiresAt: r.instant(), ConfirmedAt: r.instant(), BusinessDate: shop.Day(r.number()),
		Lines: readList(r, r.line), Refunds: readList(r, r.refund),
	}
	order.FillDefaults()
	return order
}

func (r format1Reader) line() shop.Line {
	r.array()
	return shop.Line{
		SKU: r.text(), Quantity: r.number(), UnitPrice: r.number(), Refunded: r.number(),
		Taken: shop.Taken{Stock: r.flag(), Group: r.text()},
	}
}

func (r format1Reader) refund() shop.Refund {
	r.array()
	return shop.Refund{Lines: readList(r, r.quantity), Amount: r.number(), Restock: r.flag(), Reason: r.text(), At: r.instant()}
}

func (r format1Reader) quantity() shop.Quantity {
	r.array()
	return shop.Quantity{SKU: r.text(), Quantity: r.number()}
}

func (r format1Reader) item() *shop.Item {
	r.array()
	return &shop.Item{SKU: r.text(), Definition: r.definition(), Stock: r.stock()}
}

func (r format1Reader) definition() shop.Definition {
	r.array()
	d := shop.Definition{
		Name: r.text(), Price: r.number(), Product: new(r.text()), InitialStock: r.number(), Unlimited: r.flag(),
		Active: r.flag(), LimitPerCustomer: r.optional(), LimitGroup: r.text(),
		StartsAt: (*shop.Instant)(r.optional()), EndsAt: (*shop.Instant)(r.optional()), RestockTo: r.optional(),
	}
	if *d.Product == "" {
		d.Product = nil
	}
	return d
}

func (r format1Reader) stock() shop.Stock {
	r.array()
	return shop.Stock{Available: r.number(), Held: r.number(), HeldUnlimited: r.number(), Sold: r.number()}
}

func (r format1Reader) ranking() []shop.Rank {
	rank := 0
	return readList(r, func() shop.Rank {
		r.array()
		rank++
		return shop.Rank{Rank: rank, SKU: r.text(), Name: r.text(), Units: r.number()}
	})
}
