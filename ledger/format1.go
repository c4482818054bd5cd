package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"
)

const indexingLock = 0x74696c6c31 // "till1"

// IndexFormat1 finishes the upgrade from format 1, with the indexes that would have kept the
// migration long. It reports false if that must wait: for a shop to be taken over, or for another server.
func (l *Ledger) IndexFormat1(ctx context.Context) (done bool, err error) {
	var mayBuild bool
	look := func(batch *pgx.Batch) {
		batch.Queue(`SELECT to_regclass('till.events_1_by_customer') IS NOT NULL,
			NOT EXISTS (SELECT FROM till.shops WHERE format = 1) AND pg_try_advisory_xact_lock($1)`, int64(indexingLock),
		).QueryRow(func(row pgx.Row) error { return row.Scan(&done, &mayBuild) })
	}
	err = l.reads.transact(ctx, snapshot, look, func(t transaction) error {
		if done || !mayBuild {
			return nil
		}
		if _, err := t.connection.Exec(ctx, statement("index_format_1")); err != nil {
			return err
		}
		done = true
		return t.commit(ctx)
	})
	return done && err == nil, err
}
