package record

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"till/ledger/pg"
	"till/shop"
	"till/shop/event"
)

const (
	storedColumns = `e.seq, e.type::text, e.at, e.day, e.period, e.key_digest, e.fingerprint, e.data, e.detail,
		e.order_id, e.payment::text, e.customer, e.reference, e.payment_reference, e.location, e.lines, e.actor`
	recordColumns = storedColumns + `,
		CASE WHEN e.version > 2 AND e.type IN ('order.refunded', 'order.referenced') THEN till.refunds_of(e.order_id, e.version) END`
)

// Columns fills in what a Reader scans of a record e. A bare one has no refund but its own, which
// is all that its effects need. The last event is that of a row o, which has an order's shop and last_seq.
var Columns = strings.NewReplacer(
	"{record}", recordColumns, "{bare_record}", storedColumns+`, NULL::json`,
	"{last_event}", `LATERAL (SELECT `+recordColumns+` FROM till.records e WHERE shop = o.shop AND seq = o.last_seq ORDER BY seq LIMIT 1) e`,
).Replace

// A Reader scans the rows of one query. What it has scanned lasts until the next row.
type Reader struct {
	seq, period                                              int64
	fingerprint                                              pgtype.Int8
	at, day                                                  time.Time
	digest, orderID, actor                                   pgtype.UUID
	eventType                                                string
	payment, customer, reference, paymentReference, location pgtype.Text
	data, detail, lines, refunds                             pgtype.DriverBytes

	targets []any
	// A crowd buys the same cart, so the last one is kept.
	lastCart  []byte
	lastLines []shop.Line
}

// NewReader returns a reader of an event's columns, and then any further ones.
func NewReader(more ...any) *Reader {
	r := &Reader{}
	r.targets = append([]any{
		&r.seq, &r.eventType, &r.at, &r.day, &r.period, &r.digest, &r.fingerprint, &r.data, &r.detail,
		&r.orderID, &r.payment, &r.customer, &r.reference, &r.paymentReference, &r.location, &r.lines, &r.actor, &r.refunds,
	}, more...)
	return r
}

// Event reads a whole event.
func (r *Reader) Event(row pgx.Row) (*event.Event, error) {
	if err := row.Scan(r.targets...); err != nil {
		return nil, err
	}
	return r.restore()
}

// Order reads an order as an event left it.
func (r *Reader) Order(row pgx.Row) (*shop.Order, error) {
	e, err := r.Event(row)
	if err != nil {
		return nil, err
	}
	return e.Order, nil
}

// EachOrder returns a reader that visits the order of each record.
func EachOrder(visit func(*shop.Order)) func(pgx.Rows) error {
	reader := NewReader()
	return pg.EachRow(func(row pgx.Row) error {
		order, err := reader.Order(row)
		if err == nil {
			visit(order)
		}
		return err
	})
}

// FeedEvent reads an event as the feed shows it.
func (r *Reader) FeedEvent(row pgx.Row) (FeedEvent, error) {
	if err := row.Scan(r.targets...); err != nil {
		return FeedEvent{}, err
	}
	shown := FeedEvent{Seq: r.seq, Type: event.Type(r.eventType), At: shop.InstantOf(r.at), Actor: r.actor.Bytes}
	switch {
	case r.lines != nil:
		e, err := r.restore()
		if err != nil {
			return shown, err
		}
		const usualBytes = 560
		shown.Data = e.Order.AppendJSON(make([]byte, 0, usualBytes))
	case r.customer.Valid:
		shown.Data = r.dataWithCustomer()
	default:
		shown.Data = jsontext.Value(slices.Clone(r.data))
	}
	return shown, nil
}

func (r *Reader) dataWithCustomer() []byte {
	return append(customerMember(r.customer.String), bytes.TrimPrefix(r.data, []byte("{"))...)
}

func (r *Reader) restore() (*event.Event, error) {
	e := &event.Event{
		Seq: r.seq, Type: event.Type(r.eventType), At: shop.InstantOf(r.at), Day: shop.DayOf(r.day), Period: r.period,
		Key: shop.Key{Digest: r.digest.Bytes, Fingerprint: r.fingerprint.Int64}, Actor: r.actor.Bytes,
	}
	var err error
	data := []byte(r.data)
	if r.lines != nil {
		e.Order, err = r.orderInColumns(e)
	} else if r.customer.Valid {
		data = r.dataWithCustomer()
	}
	if err == nil {
		err = e.Restore(data, r.detail)
	}
	if err == nil && r.refunds != nil {
		err = json.Unmarshal(r.refunds, &e.Order.Refunds)
	}
	if err != nil {
		return nil, fmt.Errorf("event %d is unreadable: %w", e.Seq, err)
	}
	return e, nil
}

func (r *Reader) orderInColumns(e *event.Event) (*shop.Order, error) {
	if !bytes.Equal(r.lines, r.lastCart) {
		lines, err := parseLines(r.lines)
		if err != nil {
			return nil, err
		}
		r.lastCart, r.lastLines = append(r.lastCart[:0], r.lines...), lines
	}
	order := impliedOrder(e, slices.Clone(r.lastLines), shop.Payment(r.payment.String))
	order.ID, order.Customer, order.Location = r.orderID.Bytes, r.customer.String, r.location.String
	order.Reference, order.PaymentReference = r.reference.String, r.paymentReference.String
	return &order, nil
}

// parseLines skips what a line has after the values that it knows.
func parseLines(cart []byte) ([]shop.Line, error) {
	var stored [][]jsontext.Value
	if err := json.Unmarshal(cart, &stored); err != nil {
		return nil, err
	}
	lines := make([]shop.Line, len(stored))
	for i, values := range stored {
		line := &lines[i]
		targets := []any{&line.SKU, &line.Quantity, &line.UnitPrice, &line.Refunded, &line.Discount}
		for place := range min(len(values), len(targets)) {
			if err := json.Unmarshal(values[place], targets[place]); err != nil {
				return nil, err
			}
		}
	}
	return lines, nil
}
