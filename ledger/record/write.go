// Package record turns an event into a row of till.records, and back.
package record

import (
	"bytes"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"till/ledger/pg"
	"till/shop"
	"till/shop/event"
)

const (
	recordsTable = `till.records (shop, seq, at, day, period, type, actor, fingerprint, key_digest,
		order_id, version, payment, reference, payment_reference, location, lines, customer, data, detail)`
	recordWidth = 19
)

// A Writer encodes events as rows of till.records.
type Writer struct {
	rows pg.CopyRows
	// These are reused from row to row.
	lines, data []byte
	implied     shop.Order
}

var writers = sync.Pool{New: func() any { return new(Writer) }}

// NewWriter returns an empty one.
func NewWriter() *Writer {
	w := writers.Get().(*Writer)
	w.rows.Reset(recordsTable)
	return w
}

// Rows returns all that have been written. They last until Release.
func (w *Writer) Rows() *pg.CopyRows { return &w.rows }

// Release lets the next writer have this one's memory.
func (w *Writer) Release() { writers.Put(w) }

// Write adds an event of a shop.
func (w *Writer) Write(number int32, e *event.Event) error {
	detail, err := e.Detail()
	if err != nil {
		return err
	}
	w.rows.Start(recordWidth).Integer(number).Bigint(e.Seq).Timestamp(e.At).Date(e.Day).Integer(int32(e.Period)).Text(string(e.Type))
	if e.Actor == (shop.Actor{}) {
		w.rows.Null()
	} else {
		w.rows.Bytes(e.Actor[:])
	}
	if e.Key.IsZero() {
		w.rows.Null().Null()
	} else {
		w.rows.Bigint(e.Key.Fingerprint).Bytes(e.Key.Digest[:])
	}
	if e.Order != nil {
		w.writeOrder(e)
	} else if err := w.writeOther(e); err != nil {
		return err
	}
	w.rows.Bytes(detail)
	return nil
}

func (w *Writer) writeOrder(e *event.Event) {
	o := e.Order
	if len(o.Refunds) > 0 { // The earlier ones are in their own records.
		o = new(*o)
		if o.Refunds = o.Refunds[len(o.Refunds)-1:]; e.Type != event.OrderRefunded {
			o.Refunds = nil
		}
	}
	w.implied = impliedOrder(e, o.Lines, o.Payment)
	w.lines, w.data = appendLines(w.lines[:0], o.Lines), o.AppendDifference(w.data[:0], &w.implied)
	w.rows.Bytes(o.ID[:]).Integer(int32(o.Version)).Text(string(o.Payment)).Text(o.Reference).Text(o.PaymentReference).Text(o.Location)
	w.rows.Bytes(w.lines).Text(o.Customer).Bytes(w.data)
}

func (w *Writer) writeOther(e *event.Event) (err error) {
	if w.data, err = e.AppendData(w.data[:0]); err != nil {
		return err
	}
	data, customer := w.data, ""
	if e.Balance != nil {
		customer = e.Balance.Customer
		data = append([]byte("{"), bytes.TrimPrefix(data, customerMember(customer))...)
	}
	w.rows.Null().Null().Null().Null().Null().Null().Null().Text(customer).Bytes(data)
	return nil
}

// customerMember is how the data of an event about a customer begins. A record leaves it out.
func customerMember(customer string) []byte {
	return append(appendQuoted([]byte(`{"customer":`), customer), ',')
}

// impliedOrder has what a record's other columns say of its order. Its data has only what differs,
// which for a plain sale is nothing. The SQL function till.feed_data implies the same.
func impliedOrder(e *event.Event, lines []shop.Line, payment shop.Payment) shop.Order {
	order := shop.Order{Lines: lines, Total: shop.TotalOf(lines) - shop.DiscountOf(lines), Payment: payment, CreatedAt: e.At, BusinessDate: e.Day}
	if payment == shop.Points {
		order.Points = order.Total
	}
	switch e.Type {
	case event.OrderWaiting:
		order.Status = shop.Waiting
	case event.OrderHeld, event.OrderExtended:
		order.Status = shop.Held
	case event.OrderConfirmed:
		order.Status, order.ConfirmedAt = shop.Confirmed, e.At
	case event.OrderCancelled, event.OrderClosed:
		order.Status = shop.Cancelled
	case event.OrderExpired, event.OrderLeft:
		order.Status = shop.Expired
	case event.OrderRefunded:
		order.Status = shop.Refunded
	default:
	}
	return order
}

func appendLines(b []byte, lines []shop.Line) []byte {
	b = append(b, '[')
	for i := range lines {
		line := &lines[i]
		if i > 0 {
			b = append(b, ',')
		}
		b = appendQuoted(append(b, '['), line.SKU)
		b = strconv.AppendInt(append(b, ','), line.Quantity, 10)
		b = strconv.AppendInt(append(b, ','), line.UnitPrice, 10)
		if line.Refunded != 0 || line.Discount != 0 {
			b = strconv.AppendInt(append(b, ','), line.Refunded, 10)
		}
		if line.Discount != 0 {
			b = strconv.AppendInt(append(b, ','), line.Discount, 10)
		}
		b = append(b, ']')
	}
	return append(b, ']')
}

func appendQuoted(b []byte, text string) []byte {
	b, _ = jsontext.AppendQuote(b, text) // It fails only on invalid UTF-8, which the API refuses.
	return b
}
