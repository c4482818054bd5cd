package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/ledger/trail"
	"till/shop"
)

// forgetting is how long a deleted shop's rows stay, so that every server has noticed before its id is free.
const forgetting = 3 * time.Second

// shopTables lists every table that belongs to shops.
func shopTables() []string {
	tables := []string{
		"keys", "webhooks", "pulses", "erasures", "orphans", "waits", "draw_entries", "outlooks", "unconfirmed_orders", "order_days",
		"recent_sales", "folds",
	}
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
		if !t.Shop.SameEpoch(from) {
			return ErrOvertaken
		}
		batch := &pgx.Batch{}
		batch.Queue(`DELETE FROM till.keys WHERE shop = $1`, from.Number)
		batch.Queue(`DELETE FROM till.webhooks WHERE shop = $1`, from.Number)
		trail.OriginOf(ctx).Queue(batch, settingsChange(trail.ShopDeleted, from.Number, t.Shop.allSettings(), nil))
		if err := t.Send(ctx, batch); err != nil {
			return err
		}
		return t.update(ctx, `deleted_at = now(), epoch = epoch + 1, decided_by = $2, leased_until = clock_timestamp() + $3`, shop.ByNone, forgetting)
	})
	return err
}

// WasDeleted reports whether the ledger once had the shop, and has deleted it.
func (l *Ledger) WasDeleted(ctx context.Context, ref shop.Ref) (bool, error) {
	return pg.One(ctx, l.pools.Chain, pg.Scalar[bool],
		`SELECT EXISTS (SELECT FROM till.trail WHERE shop_number = $1 AND shop_id = $2 AND action = $3)`, ref.Number, ref.ID, string(trail.ShopDeleted))
}
