package ledger

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"till/shop"
)

// MaxPageBytes ends a page early: a thousand of the largest orders would take 300 MB.
const MaxPageBytes = 4 << 20

// An Event is an event as the feed shows it.
type Event struct {
	Seq  int64          `json:"seq"`
	Type shop.EventType `json:"type"`
	At   shop.Instant   `json:"at"`
	Data jsontext.Value `json:"data"`
}

// AppendJSON appends the event without parsing its data again, which every reader would pay for.
func (e *Event) AppendJSON(b []byte) []byte {
	b = strconv.AppendInt(append(b, `{"seq":`...), e.Seq, 10)
	b = append(append(b, `,"type":"`...), e.Type...)
	b = e.At.Time().AppendFormat(append(b, `","at":"`...), time.RFC3339Nano)
	return append(append(append(b, `","data":`...), e.Data...), '}')
}

// Events returns a shop's events after the given seq: up to limit, and fewer if they are large.
func (l *Ledger) Events(ctx context.Context, number int32, after int64, limit int) ([]Event, error) {
	rows, _ := l.reads.Query(ctx, `
		SELECT seq, type, at, data FROM till.events WHERE shop = $1 AND seq > $2 AND seq <= $3 ORDER BY seq`,
		number, after, after+int64(limit))
	defer rows.Close()
	var events []Event
	for size := 0; size < MaxPageBytes && rows.Next(); {
		var (
			e  Event
			at time.Time
		)
		if err := rows.Scan(&e.Seq, (*string)(&e.Type), &at, (*[]byte)(&e.Data)); err != nil {
			return nil, err
		}
		e.At, size = shop.InstantOf(at), size+len(e.Data)
		events = append(events, e)
	}
	return events, rows.Err()
}

const eventColumns = `e.seq, e.type, e.at, e.day, e.period, e.key_digest, coalesce(e.fingerprint, 0), e.data, e.detail`

// scanEvent reads a whole event, and then any further columns.
func scanEvent(row pgx.Row, more ...any) (*shop.Event, error) {
	var (
		e            shop.Event
		at, day      time.Time
		digest       pgtype.UUID
		data, detail []byte
	)
	columns := []any{&e.Seq, (*string)(&e.Type), &at, &day, &e.Period, &digest, &e.Key.Fingerprint, &data, &detail}
	if err := row.Scan(append(columns, more...)...); err != nil {
		return nil, orNotFound(err)
	}
	e.At, e.Day, e.Key.Digest = shop.InstantOf(at), shop.DayOf(day), digest.Bytes
	if err := e.Restore(data, detail); err != nil {
		return nil, fmt.Errorf("event %d is unreadable: %w", e.Seq, err)
	}
	return &e, nil
}

// EventByKey returns the event of the last request to succeed under an idempotency key.
func (l *Ledger) EventByKey(ctx context.Context, number int32, digest shop.Digest) (*shop.Event, error) {
	return scanEvent(l.reads.QueryRow(ctx, `
		SELECT `+eventColumns+` FROM till.events e WHERE shop = $1 AND key_digest = $2 ORDER BY period DESC LIMIT 1`,
		number, [16]byte(digest)))
}

// Replay visits the shop's events after one seq and up to another, in order.
func (t *Tx) Replay(ctx context.Context, after, upTo int64, visit func(*shop.Event) error) error {
	const page = 10_000 // Sorting a page is cheap, whatever plan Postgres picks.
	for ; after < upTo; after += page {
		err := t.eachEvent(ctx, visit, `
			SELECT `+eventColumns+` FROM till.events e WHERE shop = $1 AND seq > $2 AND seq <= $3 ORDER BY seq`,
			after, min(after+page, upTo))
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Tx) eachEvent(ctx context.Context, visit func(*shop.Event) error, sql string, args ...any) error {
	return t.each(ctx, func(rows pgx.Rows) error {
		event, err := scanEvent(rows)
		if err != nil {
			return err
		}
		return visit(event)
	}, sql, args...)
}

// each streams the rows of a query whose first parameter is the shop.
func (t *Tx) each(ctx context.Context, visit func(pgx.Rows) error, sql string, args ...any) error {
	rows, _ := t.tx.Query(ctx, sql, append([]any{t.Shop.Number}, args...)...)
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
