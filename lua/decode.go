package lua

import (
	"fmt"

	"github.com/tinylib/msgp/msgp"

	"till/shop"
)

// A reader takes apart the MessagePack that the scripts write. After an error it returns zeros.
// The strings that it returns share the memory of its input.
type reader struct {
	b   []byte
	err error
}

func newReader(packed string) *reader { return &reader{b: msgp.UnsafeBytes(packed)} }

func (r *reader) advance(rest []byte, err error) {
	if r.b = rest; err != nil {
		r.fail(err)
	}
}

func (r *reader) fail(err error) {
	if r.b = nil; r.err == nil {
		r.err = fmt.Errorf("%w: unreadable data: %w", ErrBroken, err)
	}
}

func (r *reader) array() int {
	length, rest, err := msgp.ReadArrayHeaderBytes(r.b)
	r.advance(rest, err)
	return min(int(length), len(r.b))
}

func (r *reader) number() int64 {
	n, rest, err := msgp.ReadInt64Bytes(r.b)
	r.advance(rest, err)
	return n
}

func (r *reader) instant() shop.Instant { return shop.Instant(r.number()) }

func (r *reader) text() string {
	text, rest, err := msgp.ReadStringZC(r.b)
	r.advance(rest, err)
	return msgp.UnsafeString(text)
}

func (r *reader) id() (id [16]byte) {
	copy(id[:], r.text())
	return id
}

func (r *reader) flag() bool {
	set, rest, err := msgp.ReadBoolBytes(r.b)
	r.advance(rest, err)
	return set
}

func (r *reader) optional() *int64 {
	if msgp.NextType(r.b) == msgp.BoolType {
		r.flag()
		return nil
	}
	return new(r.number())
}

func readList[T any](r *reader, readOne func() T) []T {
	list := make([]T, r.array())
	for i := range list {
		list[i] = readOne()
	}
	return list
}

func (r *reader) outcome(events []shop.Event) (outcome shop.Outcome) {
	if msgp.NextType(r.b) != msgp.ArrayType {
		if index := r.number(); index >= 1 && index <= int64(len(events)) {
			return shop.Outcome{Event: &events[index-1]}
		}
		r.fail(msgp.ErrShortBytes)
	}
	r.array()
	switch r.text() {
	case "refused":
		outcome.Refusal = &shop.Refusal{Code: shop.Code(r.text()), SKU: r.text(), Status: shop.Status(r.text())}
	case "ask":
		outcome.AskLedger = shop.Question(r.text())
	case "order":
		outcome.Order = r.order()
	case "item":
		outcome.Item = r.item()
	case "points":
		outcome.Points = r.number()
	case "ranking":
		outcome.Ranking = r.ranking()
	}
	return outcome
}

func (r *reader) event(e *shop.Event) {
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
	default:
		e.Order, e.Was = r.order(), shop.Status(r.text())
	}
}

func (r *reader) order() *shop.Order {
	r.array()
	return &shop.Order{
		ID: r.id(), Version: r.number(), Customer: r.text(), Status: shop.Status(r.text()),
		Payment: shop.Payment(r.text()), Total: r.number(), Reference: r.text(), PaymentReference: r.text(),
		CreatedAt: r.instant(), ExpiresAt: r.instant(), ConfirmedAt: r.instant(), BusinessDate: shop.Day(r.number()),
		Lines: readList(r, r.line), Refunds: readList(r, r.refund),
	}
}

func (r *reader) line() shop.Line {
	r.array()
	return shop.Line{
		SKU: r.text(), Quantity: r.number(), UnitPrice: r.number(), Refunded: r.number(),
		Taken: shop.Taken{Stock: r.flag(), Group: r.text()},
	}
}

func (r *reader) refund() shop.Refund {
	r.array()
	return shop.Refund{Lines: readList(r, r.quantity), Amount: r.number(), Restock: r.flag(), Reason: r.text(), At: r.instant()}
}

func (r *reader) quantity() shop.Quantity {
	r.array()
	return shop.Quantity{SKU: r.text(), Quantity: r.number()}
}

func (r *reader) item() *shop.Item {
	r.array()
	return &shop.Item{SKU: r.text(), Definition: r.definition(), Stock: r.stock()}
}

func (r *reader) definition() shop.Definition {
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

func (r *reader) stock() shop.Stock {
	r.array()
	return shop.Stock{Available: r.number(), Held: r.number(), HeldUnlimited: r.number(), Sold: r.number()}
}

func (r *reader) ranking() []shop.Rank {
	rank := 0
	return readList(r, func() shop.Rank {
		r.array()
		rank++
		return shop.Rank{Rank: rank, SKU: r.text(), Name: r.text(), Units: r.number()}
	})
}
