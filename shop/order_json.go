package shop

import (
	"encoding/hex"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
)

// AppendJSON appends the order as an event shows it. The SQL function till.feed_data writes the same bytes.
func (o *Order) AppendJSON(b []byte) []byte { return o.AppendAnswer(b, 0, "") }

// AppendAnswer appends the order with its place and ticket, if it has them. It is written out by
// hand because every sale is rendered.
func (o *Order) AppendAnswer(b []byte, place int64, ticket string) []byte {
	b = appendID(append(b, `{"id":`...), o.ID)
	b = appendText(b, `,"customer":`, o.Customer)
	b = appendText(b, `,"status":`, string(o.Status))
	b = appendText(b, `,"payment":`, string(o.Payment))
	b = appendList(b, `,"lines":`, o.Lines, appendLine)
	b = appendNumber(b, `,"total":`, o.Total)
	b = appendList(b, `,"refunds":`, o.Refunds, appendRefund)
	b = appendText(b, `,"reference":`, o.Reference)
	b = appendText(b, `,"payment_reference":`, o.PaymentReference)
	b = appendInstant(b, `,"created_at":`, o.CreatedAt)
	b = appendInstant(b, `,"expires_at":`, o.ExpiresAt)
	b = appendInstant(b, `,"confirmed_at":`, o.ConfirmedAt)
	b = appendDay(b, `,"business_date":`, o.BusinessDate)
	if place == 0 {
		b = append(b, `,"place":null`...)
	} else {
		b = appendNumber(b, `,"place":`, place)
	}
	b = appendText(b, `,"ticket":`, ticket)
	b = appendText(b, `,"coupon":`, o.Coupon)
	discount := DiscountOf(o.Lines)
	b = appendNumber(b, `,"subtotal":`, o.Total+discount)
	b = appendNumber(b, `,"discount":`, discount)
	b = appendNumber(b, `,"points":`, o.Points)
	b = appendNumber(b, `,"due":`, o.due())
	b = appendNumber(b, `,"earned":`, o.Earned)
	return append(o.appendReplaces(b), '}')
}

func (o *Order) appendReplaces(b []byte) []byte {
	if o.Replaces == nil {
		return append(b, `,"replaces":null`...)
	}
	return appendID(append(b, `,"replaces":`...), *o.Replaces)
}

// RoughBytes is about the length of the order's JSON, and seldom less.
func (o *Order) RoughBytes() int {
	size := 560 + len(o.Customer) + len(o.Reference) + len(o.PaymentReference)
	for i := range o.Lines {
		size += 72 + len(o.Lines[i].SKU)
	}
	for i := range o.Refunds {
		size += 140 + len(o.Refunds[i].Reason)
		for _, line := range o.Refunds[i].Lines {
			size += 26 + len(line.SKU)
		}
	}
	return size
}

// AppendDifference appends an object of those members in which the order differs from another
// that has the same id, customer, payment, lines and references. If there are none, it appends nothing.
func (o *Order) AppendDifference(b []byte, from *Order) []byte {
	start := len(b)
	if o.Status != from.Status {
		b = appendText(b, `,"status":`, string(o.Status))
	}
	if o.Total != from.Total {
		b = appendNumber(b, `,"total":`, o.Total)
	}
	if len(o.Refunds) != len(from.Refunds) {
		b = appendList(b, `,"refunds":`, o.Refunds, appendRefund)
	}
	if o.CreatedAt != from.CreatedAt {
		b = appendInstant(b, `,"created_at":`, o.CreatedAt)
	}
	if o.ExpiresAt != from.ExpiresAt {
		b = appendInstant(b, `,"expires_at":`, o.ExpiresAt)
	}
	if o.ConfirmedAt != from.ConfirmedAt {
		b = appendInstant(b, `,"confirmed_at":`, o.ConfirmedAt)
	}
	if o.BusinessDate != from.BusinessDate {
		b = appendDay(b, `,"business_date":`, o.BusinessDate)
	}
	if o.Coupon != from.Coupon {
		b = appendText(b, `,"coupon":`, o.Coupon)
	}
	if o.Points != from.Points {
		b = appendNumber(b, `,"points":`, o.Points)
	}
	if o.Earned != from.Earned {
		b = appendNumber(b, `,"earned":`, o.Earned)
	}
	if o.Replaces != from.Replaces {
		b = o.appendReplaces(b)
	}
	if len(b) == start {
		return b
	}
	b[start] = '{'
	return append(b, '}')
}

// MarshalJSON is AppendJSON, for an order inside something else.
func (o *Order) MarshalJSON() ([]byte, error) { return o.AppendJSON(nil), nil }

func appendLine(b []byte, line *Line) []byte {
	b = appendText(b, `{"sku":`, line.SKU)
	b = appendNumber(b, `,"quantity":`, line.Quantity)
	b = appendNumber(b, `,"unit_price":`, line.UnitPrice)
	b = appendNumber(b, `,"refunded":`, line.Refunded)
	b = appendNumber(b, `,"discount":`, line.Discount)
	return append(b, '}')
}

func appendRefund(b []byte, refund *Refund) []byte {
	b = appendList(b, `{"lines":`, refund.Lines, appendQuantity)
	b = appendNumber(b, `,"amount":`, refund.Amount)
	b = strconv.AppendBool(append(b, `,"restock":`...), refund.Restock)
	b = appendText(b, `,"reason":`, refund.Reason)
	b = appendInstant(b, `,"at":`, refund.At)
	b = appendNumber(b, `,"total":`, refund.Total)
	b = appendNumber(b, `,"points":`, refund.Points)
	b = appendNumber(b, `,"unearned":`, refund.Unearned)
	return append(b, '}')
}

func appendQuantity(b []byte, line *Quantity) []byte {
	b = appendText(b, `{"sku":`, line.SKU)
	b = appendNumber(b, `,"quantity":`, line.Quantity)
	return append(b, '}')
}

func appendList[T any](b []byte, prefix string, list []T, appendOne func([]byte, *T) []byte) []byte {
	b = append(append(b, prefix...), '[')
	for i := range list {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendOne(b, &list[i])
	}
	return append(b, ']')
}

func appendNumber(b []byte, prefix string, n int64) []byte {
	return strconv.AppendInt(append(b, prefix...), n, 10)
}

func appendText(b []byte, prefix, text string) []byte {
	b = append(b, prefix...)
	if text == "" {
		return append(b, "null"...)
	}
	b, _ = jsontext.AppendQuote(b, text) // It fails only on invalid UTF-8, which the API refuses.
	return b
}

func appendInstant(b []byte, prefix string, at Instant) []byte {
	b = append(b, prefix...)
	if at == 0 {
		return append(b, "null"...)
	}
	return append(at.Time().AppendFormat(append(b, '"'), time.RFC3339Nano), '"')
}

func appendDay(b []byte, prefix string, day Day) []byte {
	b = append(append(b, prefix...), '"')
	b = day.Date().AppendFormat(b, time.RFC3339) // Go has a fast path for this layout, and none for a date.
	return append(b[:len(b)-len("T00:00:00Z")], '"')
}

func appendID(b []byte, id uuid.UUID) []byte {
	if id == uuid.Nil {
		return append(b, "null"...)
	}
	b = hex.AppendEncode(append(b, '"'), id[:4])
	for _, part := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
		b = hex.AppendEncode(append(b, '-'), part)
	}
	return append(b, '"')
}
