package shop

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
)

// A member is one field of an order as the API shows it. The JSON is written out by hand because
// every sale is rendered.
type member struct {
	prefix string
	append func(b []byte, o *Order) []byte
	// differs is nil for a member that the ledger has a column for, or that follows from the others.
	differs func(a, b *Order) bool
}

func shown[T any](name string, of func(*Order) T, appendValue func([]byte, T) []byte) member {
	return member{prefix: `,"` + name + `":`, append: func(b []byte, o *Order) []byte { return appendValue(b, of(o)) }}
}

func stored[T comparable](name string, of func(*Order) T, appendValue func([]byte, T) []byte) member {
	m := shown(name, of, appendValue)
	m.differs = func(a, b *Order) bool { return of(a) != of(b) }
	return m
}

// The members before and after an order's place and ticket, which only an answer has. The SQL function
// till.feed_data shows the same.
var (
	leadingMembers = []member{
		shown("id", func(o *Order) *uuid.UUID { return &o.ID }, appendID),
		shown("customer", func(o *Order) string { return o.Customer }, appendText),
		stored("status", func(o *Order) Status { return o.Status }, appendText),
		shown("payment", func(o *Order) Payment { return o.Payment }, appendText),
		shown("lines", func(o *Order) []Line { return o.Lines }, listOf(appendLine)),
		stored("total", func(o *Order) int64 { return o.Total }, appendNumber),
		{
			prefix:  `,"refunds":`,
			append:  func(b []byte, o *Order) []byte { return appendRefunds(b, o.Refunds) },
			differs: func(a, b *Order) bool { return len(a.Refunds) != len(b.Refunds) },
		},
		shown("reference", func(o *Order) string { return o.Reference }, appendText),
		shown("payment_reference", func(o *Order) string { return o.PaymentReference }, appendText),
		stored("created_at", func(o *Order) Instant { return o.CreatedAt }, appendInstant),
		stored("expires_at", func(o *Order) Instant { return o.ExpiresAt }, appendInstant),
		stored("confirmed_at", func(o *Order) Instant { return o.ConfirmedAt }, appendInstant),
		stored("business_date", func(o *Order) Day { return o.BusinessDate }, appendDay),
	}
	trailingMembers = []member{
		stored("coupon", func(o *Order) string { return o.Coupon }, appendText),
		shown("subtotal", func(o *Order) int64 { return o.Total + DiscountOf(o.Lines) }, appendNumber),
		shown("discount", func(o *Order) int64 { return DiscountOf(o.Lines) }, appendNumber),
		stored("points", func(o *Order) int64 { return o.Points }, appendNumber),
		shown("due", (*Order).Due, appendNumber),
		stored("earned", func(o *Order) int64 { return o.Earned }, appendNumber),
		stored("replaces", func(o *Order) *uuid.UUID { return o.Replaces }, appendID),
		{prefix: `,"choice":`, append: appendChoice},
		shown("waitlist", (*Order).Waitlist, appendText),
		shown("entry", func(o *Order) Bytes { return cmp.Or(o.Wait, &noWait).Entry }, AppendHex),
		shown("commitment", func(o *Order) Bytes { return cmp.Or(o.Wait, &noWait).Commitment }, AppendHex),
		shown("location", func(o *Order) string { return o.Location }, appendText),
	}
	allMembers    = slices.Concat(leadingMembers, trailingMembers)
	appendRefunds = listOf(appendRefund)
	noWait        Wait
)

// AppendJSON appends the order as an event shows it.
func (o *Order) AppendJSON(b []byte) []byte { return o.AppendAnswer(b, 0, "") }

// AppendAnswer appends the order with its place and ticket, if it has them.
func (o *Order) AppendAnswer(b []byte, place int64, ticket string) []byte {
	start := len(b)
	b = append(o.appendMembers(b, leadingMembers), `,"place":`...)
	if place == 0 {
		b = append(b, "null"...)
	} else {
		b = appendNumber(b, place)
	}
	b = o.appendMembers(appendText(append(b, `,"ticket":`...), ticket), trailingMembers)
	b[start] = '{'
	return append(b, '}')
}

func (o *Order) appendMembers(b []byte, members []member) []byte {
	for i := range members {
		b = members[i].append(append(b, members[i].prefix...), o)
	}
	return b
}

// AppendDifference appends an object of the stored members in which the order differs from another.
// If there are none, it appends nothing.
func (o *Order) AppendDifference(b []byte, from *Order) []byte {
	start := len(b)
	for i := range allMembers {
		if differs := allMembers[i].differs; differs != nil && differs(o, from) {
			b = o.appendMembers(b, allMembers[i:i+1])
		}
	}
	if len(b) == start {
		return b
	}
	b[start] = '{'
	return append(b, '}')
}

// RoughBytes is about the length of the order's JSON, and seldom less.
func (o *Order) RoughBytes() int {
	size := 636 + len(o.Location) + len(o.Customer) + len(o.Reference) + len(o.PaymentReference)
	if o.Wait != nil {
		size += 168 + len(o.Waitlist())
	}
	for i := range o.Lines {
		size += 84 + len(o.Lines[i].SKU)
		for _, part := range o.Lines[i].Parts {
			size += 26 + len(part.SKU)
		}
	}
	for i := range o.Refunds {
		size += 212 + len(o.Refunds[i].Location) + len(o.Refunds[i].Reason)
		for _, line := range o.Refunds[i].Lines {
			size += 26 + len(line.SKU)
		}
	}
	return size
}

// MarshalJSON is AppendJSON, for an order inside something else.
func (o *Order) MarshalJSON() ([]byte, error) { return o.AppendJSON(nil), nil }

func appendLine(b []byte, line *Line) []byte {
	b = appendText(append(b, `{"sku":`...), line.SKU)
	b = appendNumber(append(b, `,"quantity":`...), line.Quantity)
	b = appendNumber(append(b, `,"unit_price":`...), line.UnitPrice)
	b = appendNumber(append(b, `,"refunded":`...), line.Refunded)
	b = appendNumber(append(b, `,"discount":`...), line.Discount)
	if line.Parts == nil {
		return append(b, `,"uses":null}`...)
	}
	b = listOf(func(b []byte, part *TakenPart) []byte {
		return appendQuantity(b, &Quantity{part.SKU, part.Quantity})
	})(append(b, `,"uses":`...), line.Parts)
	return append(b, '}')
}

func appendChoice(b []byte, o *Order) []byte {
	if o.Wait != nil && o.Wait.TurnAt == 0 {
		return append(b, "null"...)
	}
	return appendNumber(b, o.Choice)
}

func appendRefund(b []byte, refund *Refund) []byte {
	b = listOf(appendQuantity)(append(b, `{"lines":`...), refund.Lines)
	b = appendNumber(append(b, `,"amount":`...), refund.Amount)
	b = strconv.AppendBool(append(b, `,"restock":`...), refund.Restock)
	b = appendText(append(b, `,"reason":`...), refund.Reason)
	b = appendInstant(append(b, `,"at":`...), refund.At)
	b = appendNumber(append(b, `,"total":`...), refund.Total)
	b = appendNumber(append(b, `,"points":`...), refund.Points)
	b = appendNumber(append(b, `,"unearned":`...), refund.Unearned)
	b = appendID(append(b, `,"replaced_by":`...), refund.ReplacedBy)
	b = appendText(append(b, `,"location":`...), refund.Location)
	return append(b, '}')
}

func appendQuantity(b []byte, line *Quantity) []byte {
	b = appendText(append(b, `{"sku":`...), line.SKU)
	b = appendNumber(append(b, `,"quantity":`...), line.Quantity)
	return append(b, '}')
}

func listOf[T any](appendOne func([]byte, *T) []byte) func([]byte, []T) []byte {
	return func(b []byte, list []T) []byte {
		b = append(b, '[')
		for i := range list {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendOne(b, &list[i])
		}
		return append(b, ']')
	}
}

func appendNumber(b []byte, n int64) []byte { return strconv.AppendInt(b, n, 10) }

func appendText[T ~string](b []byte, text T) []byte {
	if text == "" {
		return append(b, "null"...)
	}
	b, _ = jsontext.AppendQuote(b, text) // It fails only on invalid UTF-8, which the API refuses.
	return b
}

// AppendHex appends bytes as JSON, or null for none.
func AppendHex(b []byte, value Bytes) []byte {
	if value == "" {
		return append(b, "null"...)
	}
	return append(hex.AppendEncode(append(b, '"'), []byte(value)), '"')
}

func appendInstant(b []byte, at Instant) []byte {
	if at == 0 {
		return append(b, "null"...)
	}
	return append(at.Time().AppendFormat(append(b, '"'), time.RFC3339Nano), '"')
}

func appendDay(b []byte, day Day) []byte {
	b = day.Date().AppendFormat(append(b, '"'), time.RFC3339) // Go has a fast path for this layout, and none for a date.
	return append(b[:len(b)-len("T00:00:00Z")], '"')
}

func appendID(b []byte, id *uuid.UUID) []byte {
	if id == nil || *id == uuid.Nil {
		return append(b, "null"...)
	}
	b = hex.AppendEncode(append(b, '"'), id[:4])
	for _, part := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
		b = hex.AppendEncode(append(b, '-'), part)
	}
	return append(b, '"')
}
