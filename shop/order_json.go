package shop

import (
	"encoding/hex"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
)

// AppendJSON appends the order as the API shows it. It is written out by hand because every
// sale is rendered. The SQL function till.feed_data writes the same bytes.
func (o *Order) AppendJSON(b []byte) []byte {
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
	return append(b, '}')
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
	return append(b, '}')
}

func appendRefund(b []byte, refund *Refund) []byte {
	b = appendList(b, `{"lines":`, refund.Lines, appendQuantity)
	b = appendNumber(b, `,"amount":`, refund.Amount)
	b = strconv.AppendBool(append(b, `,"restock":`...), refund.Restock)
	b = appendText(b, `,"reason":`, refund.Reason)
	b = appendInstant(b, `,"at":`, refund.At)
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
	b = hex.AppendEncode(append(b, '"'), id[:4])
	for _, part := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
		b = hex.AppendEncode(append(b, '-'), part)
	}
	return append(b, '"')
}
