package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"
)

var eventsInHistory = `SELECT * FROM (` + eventsBetween + `) e
	WHERE (SELECT history::text FROM till.shops WHERE number = $1) = $4 ORDER BY seq`

// FeedEvents is Events, but returns none if the shop's history is no longer that of the row.
func (l *Ledger) FeedEvents(ctx context.Context, row *ShopRow, after int64, limit int) ([]Event, error) {
	events, _, err := l.eventPage(ctx, limit, eventsInHistory, row.Number, after, after+int64(limit), row.History)
	return events, err
}

// beginHistory notes that the seqs after the head will go to other events than they once did. It
// ends the webhooks' leases, so that no courier's position outlives the history that it counts in.
func (t *Tx) beginHistory(ctx context.Context) error {
	batch := &pgx.Batch{}
	batch.Queue(`UPDATE till.shops SET history = gen_random_uuid() WHERE number = $1`, t.Shop.Number)
	batch.Queue(`UPDATE till.webhooks SET lease = NULL WHERE shop = $1`, t.Shop.Number)
	batch.Queue(`UPDATE till.webhooks SET status = 'paused', paused_for = $2 WHERE shop = $1 AND status = 'active'`, t.Shop.Number, forLedgerLoss)
	return t.send(ctx, batch)
}
