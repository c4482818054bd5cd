package lua

import (
	"encoding/binary"

	"github.com/tinylib/msgp/msgp"

	"till/shop"
)

// waitRest is what few waiting orders have. lib/wait_record.lua describes the record.
type waitRest struct {
	Reference string `msgpack:"reference,omitempty"`
	Coupon    string `msgpack:"coupon,omitempty"`
	Discount  int64  `msgpack:"discount,omitempty"`
	Life      int64  `msgpack:"life,omitempty"`
	Points    int64  `msgpack:"points,omitempty"` // Of an external order.
	EarnRate  int64  `msgpack:"earn_rate,omitempty"`
	Seconds   int64  `msgpack:"seconds,omitempty"`
}

func packWait(order *shop.Order) (string, error) {
	line, inPoints := &order.Lines[0], order.Payment == shop.Points
	b := msgp.AppendStringFromBytes(make([]byte, 0, 128), order.ID[:])
	b = msgp.AppendString(msgp.AppendString(b, order.Customer), line.SKU)
	b = msgp.AppendInt64(msgp.AppendInt64(b, line.Quantity), line.UnitPrice)
	b = msgp.AppendBool(msgp.AppendString(b, line.Taken.Group), inPoints)
	b = msgp.AppendInt64(msgp.AppendInt64(b, int64(order.CreatedAt)), int64(order.ExpiresAt-order.CreatedAt))
	b = msgp.AppendInt64(b, int64(order.BusinessDate))
	b = msgp.AppendInt64(msgp.AppendInt64(b, order.Wait.HoldSeconds), order.Wait.Lot)

	rest := waitRest{Reference: order.Reference, Coupon: order.Coupon, Discount: line.Discount, Life: line.Taken.Life, EarnRate: order.EarnRate}
	if rest.Seconds = order.Wait.Seconds; !inPoints {
		rest.Points = order.Points
	}
	if rest == (waitRest{}) {
		return string(b), nil
	}
	packed, err := pack(&rest)
	return string(b) + packed, err
}

func unpackWait(record string) (*shop.Order, error) {
	r := newReader(record)
	order := &shop.Order{ID: r.id(), Customer: r.text(), Status: shop.Waiting, Payment: shop.External, Version: 1}
	line := shop.Line{SKU: r.text(), Quantity: r.number(), UnitPrice: r.number(), Taken: shop.Taken{Group: r.text()}}
	if r.flag() {
		order.Payment = shop.Points
	}
	order.CreatedAt = r.instant()
	order.ExpiresAt, order.BusinessDate = order.CreatedAt+r.instant(), shop.Day(r.number())
	order.Wait = &shop.Wait{HoldSeconds: r.number(), Lot: r.number()}

	var rest waitRest
	if len(r.b) > 0 {
		r.err = unpack(msgp.UnsafeString(r.b), &rest)
	}
	line.Discount, line.Taken.Life, order.Wait.Seconds = rest.Discount, rest.Life, rest.Seconds
	order.Lines, order.Total = []shop.Line{line}, line.Quantity*line.UnitPrice-line.Discount
	order.Reference, order.Coupon, order.Points, order.EarnRate = rest.Reference, rest.Coupon, rest.Points, rest.EarnRate
	order.FillDefaults()
	return order, r.err
}

func membersOf(order *shop.Order, spot shop.Spot) []shop.LineMember {
	line := &order.Lines[0]
	members := []shop.LineMember{{SKU: line.SKU, Quantity: line.Quantity, Lot: order.Wait.Lot, Spot: spot}}
	if order.Wait.Seconds > 0 {
		members = append(members, shop.LineMember{SKU: line.SKU, Quantity: shop.EarlyWaits, Lot: order.Wait.Seconds, Spot: spot})
	}
	return members
}

// packMember returns a member as the line's zset has it.
func packMember(member shop.LineMember) string {
	b := append(append(make([]byte, 0, 64), member.SKU...), 0)
	b = binary.BigEndian.AppendUint64(b, uint64(member.Quantity)<<56|uint64(member.Lot))
	return string(append(b, member.Spot[:]...))
}
