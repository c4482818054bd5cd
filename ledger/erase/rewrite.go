package erase

import (
	"context"

	"till/ledger/pg"

	"github.com/jackc/pgx/v5"
)

// rewrittenAtOnce keeps each step short.
const rewrittenAtOnce = 200

var (
	eraseRecords   = pg.File(files, "erase_records")
	eraseOrphans   = pg.File(files, "erase_orphans")
	finishErasure  = pg.File(files, "finish_erasure")
	forgetErasures = pg.File(files, "forget_erasures")
)

type erasure struct {
	shop            int32
	customer, alias string
	seq             int64
}

// FinishErasures rewrites all that the erasures so far have left in a shop. It calls rest between steps.
// Unless Redis decides, an epoch that it has yet to give up may hold orphans.
func (x *Eraser) FinishErasures(ctx context.Context, number int32, redisDecides bool, rest func()) error {
	unfinished, err := pg.Collect(ctx, x.pools.Reads, func(found pgx.Row) (erasure, error) {
		e := erasure{shop: number}
		err := found.Scan(&e.customer, &e.alias, &e.seq)
		return e, err
	}, `SELECT customer, alias, seq FROM till.erasures WHERE shop = $1 AND customer IS NOT NULL ORDER BY seq`, number)
	if err != nil {
		return err
	}
	for _, e := range unfinished {
		if err := x.finishErasure(ctx, e, rest); err != nil {
			return err
		}
	}
	_, err = pg.Collect(ctx, x.pools.Reads, pg.Scalar[bool], forgetErasures, number, redisDecides)
	return err
}

func (x *Eraser) finishErasure(ctx context.Context, e erasure, rest func()) error {
	for {
		found, err := x.rewriteSome(ctx, e)
		if err != nil {
			return err
		}
		if found < rewrittenAtOnce {
			break
		}
		rest()
	}
	if err := x.rewriteOrphans(ctx, e.shop, rest); err != nil {
		return err
	}
	return x.pools.Reads.AtOnce(ctx, func(batch *pgx.Batch) {
		batch.Queue(finishErasure, e.shop, e.alias)
		batch.Queue(wantAOFRewrite)
		if e.seq > 0 {
			batch.Queue(`UPDATE till.shops SET rewrites = rewrites + 1, revision = revision + 1 WHERE number = $1`, e.shop)
		}
	})
}

// rewriteSome needs no lock on the shop, since a commit only adds records.
func (x *Eraser) rewriteSome(ctx context.Context, e erasure) (found int, err error) {
	err = x.pools.Reads.AtOnce(ctx, func(batch *pgx.Batch) {
		batch.Queue(allowDeleting)
		// Other servers keep off while this one is at it.
		batch.Queue(`UPDATE till.erasures SET due_at = now() + interval '2 seconds' WHERE shop = $1 AND alias = $2 AND customer IS NOT NULL`,
			e.shop, e.alias)
		batch.Queue(eraseRecords, e.shop, e.customer, e.alias, e.seq, rewrittenAtOnce).QueryRow(func(row pgx.Row) error { return row.Scan(&found) })
	})
	return found, err
}

// rewriteOrphans does those that there are. The ledger sees to any later ones.
func (x *Eraser) rewriteOrphans(ctx context.Context, number int32, rest func()) error {
	const page = 5000
	orphans, err := pg.One(ctx, x.pools.Reads, pg.Scalar[int64], `SELECT orphans FROM till.shops WHERE number = $1`, number)
	for after := int64(0); err == nil && after < orphans; after += page {
		_, err = pg.Collect(ctx, x.pools.Reads, pg.Scalar[bool], eraseOrphans, number, after, after+page)
		rest()
	}
	return err
}

// RewriteOrphans does those after one number and up to another, within a transaction of the ledger's.
func RewriteOrphans(ctx context.Context, t pg.Tx, number int32, after, upTo int64) error {
	_, err := t.Connection.Exec(ctx, eraseOrphans, number, after, upTo)
	return err
}
