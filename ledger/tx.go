package ledger

import (
	"context"

	"till/ledger/pg"
	"till/shop"
	"till/shop/event"
	"till/shop/post"

	"github.com/jackc/pgx/v5"
)

// A Tx is a transaction on one shop.
type Tx struct {
	pg.Tx
	Shop ShopRow

	// These are for the commit: whether anything has been written, and what must join the chain.
	uncommitted bool
	entries     []*event.Entry
}

// A View is a shop as one transaction sees it.
type View interface {
	post.Reader
	Row() ShopRow
	Customer(ctx context.Context, customer string) (*post.CustomerRead, error)
	ReadWorking(ctx context.Context, size int, visit func(*event.Effects) error) error
	ReadQueues(ctx context.Context, size int, visit func([]shop.Member) error) error
	Replay(ctx context.Context, after, upTo int64, visit func(*event.Event) error) error
}

// Row is part of View.
func (t *Tx) Row() ShopRow { return t.Shop }

var (
	selectShop = selectShops + ` AND $2 IN (number, 0) AND ` + pg.Newest("id", "$1")
	lockShop   = selectShop + ` FOR NO KEY UPDATE`
)

// Snapshot runs work on the ledger as it stood at one moment, without holding anyone up.
func (l *Ledger) Snapshot(ctx context.Context, ref shop.Ref, work func(*Tx) error) error {
	select {
	case l.snapshots <- struct{}{}:
		defer func() { <-l.snapshots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return onShop(ctx, l.pools.Reads, pg.Snapshot, selectShop, ref, work)
}

// View is Snapshot, for work that needs no more than that.
func (l *Ledger) View(ctx context.Context, ref shop.Ref, work func(View) error) error {
	return l.Snapshot(ctx, ref, func(t *Tx) error { return work(t) })
}

// onShop begins a transaction by reading a shop's row.
func onShop(ctx context.Context, p *pg.Pool, s pg.Style, read string, ref shop.Ref, work func(*Tx) error) error {
	var rows []ShopRow
	return p.Transact(ctx, s, func(batch *pgx.Batch) { queueShops(batch, &rows, read, ref.ID, ref.Number) }, func(t pg.Tx) error {
		if len(rows) == 0 {
			return ErrNotFound
		}
		return work(&Tx{Tx: t, Shop: rows[0]})
	})
}

func queueShops(batch *pgx.Batch, into *[]ShopRow, sql string, args ...any) {
	*into = nil
	batch.Queue(sql, args...).Query(pg.EachRow(func(row pgx.Row) error {
		scanned, err := scanShop(row)
		*into = append(*into, scanned)
		return err
	}))
}

// update changes the shop's row.
func (t *Tx) update(ctx context.Context, set string, args ...any) error {
	queries := &pgx.Batch{}
	t.queueUpdate(queries, set, args...)
	return t.Send(ctx, queries)
}

func (t *Tx) queueUpdate(queries *pgx.Batch, set string, args ...any) {
	t.uncommitted = true
	sql := `UPDATE till.shops SET revision = revision + 1, ` + set + ` WHERE number = $1 RETURNING ` + shopColumns
	queries.Queue(sql, append([]any{t.Shop.Number}, args...)...).QueryRow(func(row pgx.Row) (err error) {
		t.Shop, err = scanShop(row)
		return err
	})
}

// each streams the rows of a query whose first parameter is the shop.
func (t *Tx) each(ctx context.Context, visit func(pgx.Row) error, sql string, args ...any) error {
	return t.Query(ctx, pg.EachRow(visit), sql, append([]any{t.Shop.Number}, args...)...)
}
