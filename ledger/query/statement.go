package query

import (
	"context"
	"slices"

	"till/ledger/pg"
	"till/ledger/record"
	"till/shop/event"

	"github.com/jackc/pgx/v5"
)

// maxStatementEvents ends a page early for a customer whose orders seldom move points.
const maxStatementEvents = 5000

var customerHistory = sqlFile("customer_history")

// A StatementCursor is where a page of a statement begins. Balances are worked out backwards from
// the present one, since most events do not record theirs.
type StatementCursor struct {
	Seq     int64 // Of the newest event that it may show. Zero for the first page.
	Balance int64 // After that event.
	Shown   int   // That event's rows on the page before.
}

// Statement returns the changes to a customer's balance, newest first, and where the next page
// begins, if there is one.
func (q *Queries) Statement(ctx context.Context, number int32, customer string, from StatementCursor, limit int) ([]event.Movement, *StatementCursor, error) {
	page := statementPage{cursor: from, limit: limit}
	if from.Seq == 0 {
		err := q.pools.Reads.Query(ctx, pg.EachRow(func(row pgx.Row) error { return row.Scan(&page.cursor.Seq, &page.cursor.Balance) }), `
			SELECT seq, coalesce((SELECT points - owed FROM till.balances WHERE shop = $1 AND customer = $2), 0)
			FROM till.shops WHERE number = $1`, number, customer)
		if err != nil {
			return nil, nil, err
		}
	}
	reader, atOnce := record.NewReader(), max(limit+1, 100)
	for read := 0; read < maxStatementEvents; read += atOnce {
		events, err := pg.Collect(ctx, q.pools.Reads, reader.Event, customerHistory, number, customer, page.cursor.Seq, atOnce)
		if err != nil {
			return nil, nil, err
		}
		for _, event := range events {
			if !page.add(event) {
				return page.rows, &page.cursor, nil
			}
		}
		if len(events) < atOnce || page.cursor.Seq == 0 {
			return page.rows, nil, nil
		}
	}
	return page.rows, &page.cursor, nil
}

type statementPage struct {
	rows   []event.Movement
	cursor StatementCursor
	limit  int
}

// add reports whether the event's rows all fit.
func (p *statementPage) add(event *event.Event) bool {
	rows, before := event.Movements(p.cursor.Balance)
	slices.Reverse(rows)
	for p.cursor.Seq = event.Seq; p.cursor.Shown < len(rows); p.cursor.Shown++ {
		if len(p.rows) == p.limit {
			return false
		}
		p.rows = append(p.rows, rows[p.cursor.Shown])
	}
	p.cursor = StatementCursor{Seq: event.Seq - 1, Balance: before}
	return true
}
