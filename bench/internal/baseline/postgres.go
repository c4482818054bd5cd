package baseline

import (
	"context"
	_ "embed"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"till/bench/internal/scenario"
)

var (
	//go:embed schema.sql
	schema string
	//go:embed conditional_update.sql
	conditionalUpdate string
)

const (
	insertOrder = `INSERT INTO orders (id, idempotency_key, customer, sku, quantity, total) VALUES ($1, $2, $3, $4, $5, $6)`

	notNullViolation = "23502"
	checkViolation   = "23514"
)

// sellUnderRowLocks holds the hot row for as short a time as this design allows: it locks it
// last, and sends all the writes together.
func (s *Seller) sellUnderRowLocks(ctx context.Context, o *order) error {
	return pgx.BeginFunc(ctx, s.postgres, func(tx pgx.Tx) error {
		var points, price, stock int64
		var reads, writes pgx.Batch
		reads.Queue(`SELECT points FROM wallets WHERE customer = $1 FOR UPDATE`, o.customer).QueryRow(scanOrZero(&points))
		reads.Queue(`SELECT price, stock FROM items WHERE sku = $1 FOR UPDATE`, o.sku).QueryRow(scanOrZero(&price, &stock))
		if err := tx.SendBatch(ctx, &reads).Close(); err != nil {
			return err
		}
		if stock < o.quantity {
			return errSoldOut
		}
		if o.total = price * o.quantity; points < o.total {
			return errInsufficientPoints
		}
		writes.Queue(insertOrder, o.id, o.key, o.customer, o.sku, o.quantity, o.total)
		writes.Queue(`UPDATE items SET stock = stock - $2 WHERE sku = $1`, o.sku, o.quantity)
		writes.Queue(`UPDATE wallets SET points = points - $2 WHERE customer = $1`, o.customer, o.total)
		return tx.SendBatch(ctx, &writes).Close()
	})
}

func (s *Seller) sellInOneStatement(ctx context.Context, o *order) error {
	err := s.postgres.QueryRow(ctx, conditionalUpdate, o.id, o.key, o.customer, o.sku, o.quantity).Scan(&o.total)
	if errors.Is(err, pgx.ErrNoRows) {
		return errSoldOut
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && (failure.Code == checkViolation || failure.Code == notNullViolation) {
		return errInsufficientPoints
	}
	return err
}

// orReplay looks for an earlier order under the key only once a sale has failed, so that a
// first attempt pays for nothing but the unique index.
func (s *Seller) orReplay(ctx context.Context, o *order, failure error) error {
	if failure == nil {
		return nil
	}
	err := s.postgres.QueryRow(ctx, `SELECT id, total FROM orders WHERE idempotency_key = $1`, o.key).Scan(&o.id, &o.total)
	if errors.Is(err, pgx.ErrNoRows) {
		return failure
	}
	return err
}

func scanOrZero(into ...any) func(pgx.Row) error {
	return func(row pgx.Row) error {
		if err := row.Scan(into...); !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		return nil
	}
}

func (s *Seller) stockPostgres(ctx context.Context, items []scenario.Item, customers int) error {
	for _, item := range items {
		if _, err := s.postgres.Exec(ctx, `INSERT INTO items VALUES ($1, $2, $3, $4)`, item.SKU, item.Price, item.Stock, item.Limit); err != nil {
			return err
		}
	}
	_, err := s.postgres.CopyFrom(ctx, pgx.Identifier{"wallets"}, []string{"customer", "points"},
		pgx.CopyFromSlice(customers, func(n int) ([]any, error) {
			return []any{scenario.Customer(n), scenario.OpeningPoints}, nil
		}))
	return err
}

func (s *Seller) countInPostgres(ctx context.Context, books *scenario.Books) error {
	var sku string
	var stock int64
	rows, _ := s.postgres.Query(ctx, `SELECT sku, stock FROM items`)
	if _, err := pgx.ForEachRow(rows, []any{&sku, &stock}, func() error {
		books.Items[sku] = &scenario.ItemBooks{Available: stock}
		return nil
	}); err != nil {
		return err
	}
	return s.postgres.QueryRow(ctx, `SELECT coalesce(sum(points), 0) FROM wallets`).Scan(&books.Points)
}

func (s *Seller) countOrders(ctx context.Context, books *scenario.Books) error {
	var sku string
	var orders, units, total int64
	rows, _ := s.postgres.Query(ctx, `SELECT sku, count(*), sum(quantity), sum(total) FROM orders GROUP BY sku`)
	_, err := pgx.ForEachRow(rows, []any{&sku, &orders, &units, &total}, func() error {
		books.LedgerOrders += orders
		books.LedgerTotal += total
		if item := books.Items[sku]; item != nil {
			item.Sold, item.LedgerUnits = units, units
		}
		return nil
	})
	return err
}
