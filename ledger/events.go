package ledger

import (
	"context"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/shop"
	"till/shop/event"
)

// MaxPageBytes ends a page early: a thousand of the largest orders would take 300 MB.
const MaxPageBytes = 4 << 20

// An Event is an event as the feed shows it.
type Event struct {
	Seq   int64          `json:"seq"`
	Type  event.Type     `json:"type"`
	At    shop.Instant   `json:"at"`
	Data  jsontext.Value `json:"data"`
	Actor shop.Actor     `json:"actor"`
}

// AppendJSON appends the event without parsing its data again, which every reader would pay for.
func (e *Event) AppendJSON(b []byte) []byte {
	b = strconv.AppendInt(append(b, `{"seq":`...), e.Seq, 10)
	b = append(append(b, `,"type":"`...), e.Type...)
	b = e.At.Time().AppendFormat(append(b, `","at":"`...), time.RFC3339Nano)
	b = append(append(b, `","data":`...), e.Data...)
	return append(e.Actor.AppendJSON(append(b, `,"actor":`...)), '}')
}

const between = ` FROM till.records e WHERE shop = $1 AND seq > $2 AND seq <= $3 ORDER BY seq`

var (
	eventsBetween     = withColumns(`SELECT {record}` + between)
	bareEventsBetween = withColumns(`SELECT {bare_record}` + between)
	orderHistory      = sqlFile("order_history")
)

// Events returns a shop's events after the given seq: up to limit, and fewer if they are large.
func (l *Ledger) Events(ctx context.Context, number int32, after int64, limit int) ([]Event, error) {
	events, _, err := l.eventPage(ctx, limit, eventsBetween, number, after, after+int64(limit))
	return events, err
}

// OrderEvents returns an order's events after the given seq, and whether it has more.
func (l *Ledger) OrderEvents(ctx context.Context, number int32, id uuid.UUID, after int64, limit int) ([]Event, bool, error) {
	return l.eventPage(ctx, limit, orderHistory, number, [16]byte(id), after, limit+1)
}

func (l *Ledger) eventPage(ctx context.Context, limit int, sql string, args ...any) (events []Event, more bool, err error) {
	err = l.reads.query(ctx, func(rows pgx.Rows) error {
		reader := newRecordReader()
		for size := 0; rows.Next(); {
			if more = len(events) == limit || size >= MaxPageBytes; more {
				return nil
			}
			event, err := reader.feedEvent(rows)
			if err != nil {
				return err
			}
			events, size = append(events, event), size+len(event.Data)
		}
		return rows.Err()
	}, sql, args...)
	return events, more, err
}

// Replay visits the shop's events after one seq and up to another, in order. Each has no refund but its own.
func (t *Tx) Replay(ctx context.Context, after, upTo int64, visit func(*event.Event) error) error {
	const page = 10_000 // Sorting a page is cheap, whatever plan Postgres picks.
	reader := newRecordReader()
	for ; after < upTo; after += page {
		err := t.each(ctx, func(row pgx.Row) error {
			event, err := reader.event(row)
			if err != nil {
				return err
			}
			return visit(event)
		}, bareEventsBetween, after, min(after+page, upTo))
		if err != nil {
			return err
		}
	}
	return nil
}
