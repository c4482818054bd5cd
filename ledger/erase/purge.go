package erase

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"till/ledger/pg"
	"till/shop"
)

const (
	purgeLease   = 3 * time.Second
	purgedAtOnce = 2000

	// allowDeleting lets a transaction past the triggers that keep the record insert-only.
	allowDeleting = `SELECT set_config('till.deleting', 'on', true)`
)

// ClaimPurge leases a deleted shop whose data is due to go, or fails with ErrNotFound.
func (x *Eraser) ClaimPurge(ctx context.Context) (shop.Ref, error) {
	return pg.One(ctx, x.pools.Reads, func(row pgx.Row) (ref shop.Ref, err error) {
		err = row.Scan(&ref.Number, &ref.ID)
		return ref, err
	}, `
		UPDATE till.shops SET leased_until = clock_timestamp() + $1
		WHERE number = (
			SELECT number FROM till.shops WHERE deleted_at IS NOT NULL AND leased_until <= now()
			ORDER BY leased_until LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
		)
		RETURNING number, id`, purgeLease)
}

// Purge removes a deleted shop's rows in steps, and at last frees its id. It calls rest between steps.
func (x *Eraser) Purge(ctx context.Context, ref shop.Ref, rest func()) error {
	for _, table := range x.tables {
		for {
			removed, err := x.purgeSome(ctx, ref, "till."+table)
			if err != nil {
				return err
			}
			if removed == 0 {
				break
			}
			rest()
		}
	}
	return x.pools.Reads.AtOnce(ctx, func(batch *pgx.Batch) {
		batch.Queue(wantAOFRewrite)
		batch.Queue(`DELETE FROM till.shops WHERE number = $1 AND id = $2 AND deleted_at IS NOT NULL`, ref.Number, ref.ID)
	})
}

// purgeSome holds the shop's row, so it does nothing to one that a restore has brought back.
func (x *Eraser) purgeSome(ctx context.Context, ref shop.Ref, table string) (removed int64, err error) {
	err = x.pools.Reads.AtOnce(ctx, func(batch *pgx.Batch) {
		batch.Queue(allowDeleting)
		batch.Queue(`UPDATE till.shops SET leased_until = clock_timestamp() + $2 WHERE number = $1 AND deleted_at IS NOT NULL`, ref.Number, purgeLease)
		batch.Queue(`
			DELETE FROM `+table+` WHERE ctid = ANY (ARRAY(SELECT ctid FROM `+table+` WHERE shop = $1 LIMIT $2))
				AND (SELECT deleted_at IS NOT NULL FROM till.shops WHERE number = $1)`, ref.Number, purgedAtOnce,
		).Exec(func(tag pgconn.CommandTag) error {
			removed = tag.RowsAffected()
			return nil
		})
	})
	return removed, err
}
