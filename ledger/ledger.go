// Package ledger is the permanent record of every shop, in Postgres. It is exported for the
// till command, and is no API of its own.
//
// An outbox entry is appended only if it follows the shop's current head, so any server may
// offer any entry any number of times.
//
// A sale takes a shop from no rows to millions before Postgres has statistics on it. So every
// statement is planned anew, and looks keys up one by one in a subquery where a join would do:
// for a shop that seems empty, the planner would join by reading all of it.
package ledger

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	defaultPoolSize = 8
	connectTimeout  = 3 * time.Second
)

//go:embed sql/*.sql
var statements embed.FS

func statement(name string) string {
	text, err := statements.ReadFile("sql/" + name + ".sql")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// A Ledger is a connection to Postgres. It has two pools, so that no crowd of readers can keep
// an order from being committed.
type Ledger struct {
	chain *pgxpool.Pool
	reads *pgxpool.Pool
	// snapshots has a place for each that is open. They can last minutes, so they get only half the pool.
	snapshots chan struct{}
}

// Open connects to Postgres and brings its schema up to date.
func Open(ctx context.Context, url string) (*Ledger, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil { // Its text may quote the password.
		return nil, errors.New("the Postgres URL must look like postgres://user:password@host:5432/database")
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe // Also suits PgBouncer.
	config.ConnConfig.RuntimeParams["application_name"] = "till"
	config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"

	if err := migrate(ctx, config.ConnConfig); err != nil {
		return nil, err
	}
	l := &Ledger{snapshots: make(chan struct{}, max(1, config.MaxConns/2))}
	if l.chain, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	if l.reads, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config.Copy()); err != nil {
		l.chain.Close()
		return nil, err
	}
	return l, nil
}

// Close ends every connection.
func (l *Ledger) Close() {
	l.chain.Close()
	l.reads.Close()
}

// Reconnect replaces every connection. After a restart of Postgres, each would fail one request.
func (l *Ledger) Reconnect() {
	l.chain.Reset()
	l.reads.Reset()
}

// A querier is a pool or a transaction.
type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// collect runs a query and scans all its rows.
func collect[T any](ctx context.Context, q querier, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	rows, _ := q.Query(ctx, sql, args...) // The rows carry the error.
	return pgx.CollectRows(rows, scan)
}

// walkIndexes makes the rest of a transaction read pages in index order. For a shop that seems
// empty, the planner would sort all of it for each page. The penalty on sorts would set off the JIT.
const walkIndexes = `SELECT set_config('enable_sort', 'off', true), set_config('jit', 'off', true)`

// queryPage runs a query that has an ORDER BY and a LIMIT. A batch is one transaction.
func (l *Ledger) queryPage(ctx context.Context, sql string, args []any, read func(pgx.Rows) error) error {
	batch := &pgx.Batch{}
	batch.Queue(walkIndexes)
	batch.Queue(sql, args...).Query(read)
	return l.reads.SendBatch(ctx, batch).Close()
}

// oneLine flattens pgx's report of every address that it tried.
func oneLine(format string, err error) error {
	return fmt.Errorf(format, strings.Join(strings.Fields(err.Error()), " "))
}
