package ledger

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// ErrNotFound means that the ledger has no such thing.
var ErrNotFound = errors.New("not in the ledger")

// A querier is a pool or a transaction.
type querier interface {
	// query runs a statement, and lets read take as many of its rows as it wants.
	query(ctx context.Context, read func(pgx.Rows) error, sql string, args ...any) error
}

// query runs the statement as a transaction of its own, in one round trip.
func (p *pool) query(ctx context.Context, read func(pgx.Rows) error, sql string, args ...any) error {
	return p.atOnce(ctx, func(batch *pgx.Batch) { batch.Queue(sql, args...).Query(read) })
}

// atOnce runs some statements as one transaction, in one round trip.
func (p *pool) atOnce(ctx context.Context, queue func(*pgx.Batch)) error {
	whole := func(batch *pgx.Batch) {
		queue(batch)
		batch.Queue("COMMIT")
	}
	return p.transact(ctx, brief, whole, func(transaction) error { return nil })
}

func (t transaction) query(ctx context.Context, read func(pgx.Rows) error, sql string, args ...any) error {
	rows, _ := t.connection.Query(ctx, sql, args...) // The rows carry the error.
	defer rows.Close()
	return read(rows)
}

// eachRow returns a reader that visits every row.
func eachRow(visit func(pgx.Row) error) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		for rows.Next() {
			if err := visit(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	}
}

// collect runs a query and scans all its rows.
func collect[T any](ctx context.Context, q querier, scan func(pgx.Row) (T, error), sql string, args ...any) ([]T, error) {
	all := []T{}
	err := q.query(ctx, eachRow(func(row pgx.Row) error {
		value, err := scan(row)
		all = append(all, value)
		return err
	}), sql, args...)
	if err != nil {
		return nil, err
	}
	return all, nil
}

// one runs a query and scans its only row, or fails with ErrNotFound.
func one[T any](ctx context.Context, q querier, scan func(pgx.Row) (T, error), sql string, args ...any) (value T, err error) {
	all, err := collect(ctx, q, scan, sql, args...)
	if err != nil {
		return value, err
	}
	if len(all) == 0 {
		return value, ErrNotFound
	}
	return all[0], nil
}

// scalar scans a row of one column.
func scalar[T any](row pgx.Row) (value T, err error) {
	err = row.Scan(&value)
	return value, err
}

// collectMap runs a query of two columns, and returns the second by the first.
func collectMap[K comparable, V any](ctx context.Context, q querier, sql string, args ...any) (map[K]V, error) {
	all := map[K]V{}
	err := q.query(ctx, intoMap(all), sql, args...)
	return all, err
}

func intoMap[K comparable, V any](into map[K]V) func(pgx.Rows) error {
	var (
		key   K
		value V
	)
	return eachRow(func(row pgx.Row) error {
		err := row.Scan(&key, &value)
		into[key] = value
		return err
	})
}
