package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"till/shop"
)

const (
	// forgetting is how long a deleted shop's rows stay, so that every server has noticed before its id is free.
	forgetting   = 3 * time.Second
	purgeLease   = 3 * time.Second
	purgedAtOnce = 2000

	// allowDeleting lets a transaction past the triggers that keep the record insert-only.
	allowDeleting = `SELECT set_config('till.deleting', 'on', true)`
)

// shopTables lists every table that belongs to shops.
func shopTables() []string {
	tables := []string{"keys", "webhooks", "pulses", "erasures", "orphans", "waits", "order_states", "order_days"}
	for _, table := range accountTables {
		tables = append(tables, table.name)
	}
	for _, table := range definitionTables {
		tables = append(tables, table.name)
	}
	return append(tables, "entries", "records")
}

// MarkDeleted ends a shop whose epoch can no longer confirm anything, with its keys and webhooks.
func (l *Ledger) MarkDeleted(ctx context.Context, from ShopRow) error {
	_, err := l.locked(ctx, from.Ref, func(t *Tx) error {
		if !t.Shop.sameEpoch(from) {
			return ErrOvertaken
		}
		batch := &pgx.Batch{}
		batch.Queue(`DELETE FROM till.keys WHERE shop = $1`, from.Number)
		batch.Queue(`DELETE FROM till.webhooks WHERE shop = $1`, from.Number)
		if err := t.send(ctx, batch); err != nil {
			return err
		}
		return t.update(ctx, `deleted_at = now(), epoch = epoch + 1, decided_by = $2, leased_until = clock_timestamp() + $3`, shop.ByNone, forgetting)
	})
	return err
}

// ClaimPurge leases a deleted shop whose data is due to go, or fails with ErrNotFound.
func (l *Ledger) ClaimPurge(ctx context.Context) (Ref, error) {
	return one(ctx, l.reads, func(row pgx.Row) (ref Ref, err error) {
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
func (l *Ledger) Purge(ctx context.Context, ref Ref, rest func()) error {
	for _, table := range shopTables() {
		for {
			removed, err := l.purgeSome(ctx, ref, "till."+table)
			if err != nil {
				return err
			}
			if removed == 0 {
				break
			}
			rest()
		}
	}
	return l.reads.atOnce(ctx, func(batch *pgx.Batch) {
		batch.Queue(wantAOFRewrite)
		batch.Queue(`DELETE FROM till.shops WHERE number = $1 AND id = $2 AND deleted_at IS NOT NULL`, ref.Number, ref.ID)
	})
}

// purgeSome holds the shop's row, so it does nothing to one that a restore has brought back.
func (l *Ledger) purgeSome(ctx context.Context, ref Ref, table string) (removed int64, err error) {
	err = l.reads.atOnce(ctx, func(batch *pgx.Batch) {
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
