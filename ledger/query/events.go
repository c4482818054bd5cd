package query

import (
	"context"

	"till/ledger/record"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// MaxPageBytes ends a page early: a thousand of the largest orders would take 300 MB.
const MaxPageBytes = 4 << 20

var (
	eventsBetween   = record.Columns(`SELECT {record} FROM till.records e WHERE shop = $1 AND seq > $2 AND seq <= $3 ORDER BY seq`)
	eventsInHistory = `SELECT * FROM (` + eventsBetween + `) e WHERE (SELECT history::text FROM till.shops WHERE number = $1) = $4 ORDER BY seq`
	adjustments     = record.Columns(`SELECT {record} FROM till.records e
		WHERE shop = $1 AND type = 'stock.adjusted' AND data ->> 'sku' = $2 AND seq < $3 AND $5 IN ('', data ->> 'location')
			ORDER BY seq DESC LIMIT $4`)
	orderHistory = sqlFile("order_history")
)

// Events returns a shop's events after the given seq: up to limit, and fewer if they are large.
func (q *Queries) Events(ctx context.Context, number int32, after int64, limit int) ([]record.FeedEvent, error) {
	events, _, err := q.eventPage(ctx, limit, eventsBetween, number, after, after+int64(limit))
	return events, err
}

// OrderEvents returns an order's events after the given seq, and whether it has more.
func (q *Queries) OrderEvents(ctx context.Context, number int32, id uuid.UUID, after int64, limit int) ([]record.FeedEvent, bool, error) {
	return q.eventPage(ctx, limit, orderHistory, number, [16]byte(id), after, limit+1)
}

// Adjustments returns the stock.adjusted events of a SKU before the given seq, newest first, at a location or at any.
func (q *Queries) Adjustments(ctx context.Context, number int32, sku, location string, before int64, limit int) ([]record.FeedEvent, error) {
	events, _, err := q.eventPage(ctx, limit, adjustments, number, sku, before, limit, location)
	return events, err
}

func (q *Queries) eventPage(ctx context.Context, limit int, sql string, args ...any) (events []record.FeedEvent, more bool, err error) {
	err = q.pools.Reads.Query(ctx, func(rows pgx.Rows) error {
		reader := record.NewReader()
		for size := 0; rows.Next(); {
			if more = len(events) == limit || size >= MaxPageBytes; more {
				return nil
			}
			event, err := reader.FeedEvent(rows)
			if err != nil {
				return err
			}
			events, size = append(events, event), size+len(event.Data)
		}
		return rows.Err()
	}, sql, args...)
	return events, more, err
}

// FeedEvents is Events, but returns none if the shop's history is no longer the given one.
func (q *Queries) FeedEvents(ctx context.Context, number int32, history string, after int64, limit int) ([]record.FeedEvent, error) {
	events, _, err := q.eventPage(ctx, limit, eventsInHistory, number, after, after+int64(limit), history)
	return events, err
}
