package pg

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// ErrNotFound means that the ledger has no such thing.
var ErrNotFound = errors.New("not in the ledger")

// A Querier is a pool or a transaction.
type Querier interface {
	// Query runs a statement, and lets read take as many of its rows as it wants.
	Query(ctx context.Context, read func(pgx.Rows) error, sql string, args ...any) error
}

// Query runs the statement as a transaction of its own, in one round trip.
func (p *Pool) Query(ctx context.Context, read func(pgx.Rows) error, sql string, args ...any) error {
	return p.AtOnce(ctx, func(batch *pgx.Batch) { batch.Queue(sql, args...).Query(read) })
}

// AtOnce runs some statements as one transaction, in one round trip.
func (p *Pool) AtOnce(ctx context.Context, queue func(*pgx.Batch)) error {
	whole := func(batch *pgx.Batch) {
		queue(batch)
		batch.Queue("COMMIT")
	}
	return p.Transact(ctx, Brief, whole, nil)
}

// Query is part of Querier.
func (t Tx) Query(ctx context.Context, read func(pgx.Rows) error, sql string, args ...any) error {
	rows, _ := t.Connection.Query(ctx, sql, args...) // The rows carry the error.
	defer rows.Close()
	return read(rows)
}

// EachRow returns a reader that visits every row.
func EachRow(visit func(pgx.Row) error) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		for rows.Next() {
			if err := visit(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	}
}

// Collect runs a query and scans all its rows.
func Collect[T any](ctx context.Context, q Querier, scan func(pgx.Row) (T, error), sql string, args ...any) ([]T, error) {
	all := []T{}
	err := q.Query(ctx, EachRow(func(row pgx.Row) error {
		value, err := scan(row)
		all = append(all, value)
		return err
	}), sql, args...)
	if err != nil {
		return nil, err
	}
	return all, nil
}

// One runs a query and scans its only row, or fails with ErrNotFound.
func One[T any](ctx context.Context, q Querier, scan func(pgx.Row) (T, error), sql string, args ...any) (value T, err error) {
	all, err := Collect(ctx, q, scan, sql, args...)
	if err != nil {
		return value, err
	}
	if len(all) == 0 {
		return value, ErrNotFound
	}
	return all[0], nil
}

// Scalar scans a row of one column.
func Scalar[T any](row pgx.Row) (value T, err error) {
	err = row.Scan(&value)
	return value, err
}

// CollectMap runs a query of two columns, and returns the second by the first.
func CollectMap[K comparable, V any](ctx context.Context, q Querier, sql string, args ...any) (map[K]V, error) {
	all := map[K]V{}
	err := q.Query(ctx, intoMap(all), sql, args...)
	return all, err
}

func intoMap[K comparable, V any](into map[K]V) func(pgx.Rows) error {
	var (
		key   K
		value V
	)
	return EachRow(func(row pgx.Row) error {
		err := row.Scan(&key, &value)
		into[key] = value
		return err
	})
}
