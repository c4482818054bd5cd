// Package pg is how the ledger talks to Postgres: pools, transactions, queries, COPY and migrations.
//
// A statement is planned once, and a sale takes a shop from no rows to millions before Postgres has
// statistics on it. So no plan may depend on them. Scans and sorts are turned off, keys are looked
// up one by one in a subquery where a join would do, and an ORDER BY picks the index.
//
// A commit unnests its arrays in a select list. In a FROM, Postgres would first copy each to a store of its own.
package pg

import (
	"context"
	"embed"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	defaultPoolSize = 8
	connectTimeout  = 3 * time.Second
)

//go:embed sql
var files embed.FS

// File returns the statement with a name from a package's folder sql.
func File(files embed.FS, name string) string {
	text, err := files.ReadFile("sql/" + name + ".sql")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// ParseConfig reads a Postgres URL, and gives it till's defaults.
func ParseConfig(url string) (*pgxpool.Config, error) {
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
	config.ConnConfig.RuntimeParams["application_name"] = "till"
	config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"

	return config, nil
}

// Pools are two, so that no crowd of readers can keep an order from being committed.
type Pools struct{ Chain, Reads *Pool }

// Open makes both pools.
func Open(ctx context.Context, config *pgxpool.Config) (pools Pools, err error) {
	if pools.Chain, err = newPool(ctx, config); err != nil {
		return pools, err
	}
	if pools.Reads, err = newPool(ctx, config); err != nil {
		pools.Chain.connections.Close()
	}
	return pools, err
}

// Close ends every connection.
func (p Pools) Close() {
	p.Chain.connections.Close()
	p.Reads.connections.Close()
}

// Newest ends a query for the one row whose key has a value in its last column. An open snapshot, such as a
// backup's, keeps every version of a row. Walking the index backwards meets the newest first.
func Newest(column, value string) string {
	return column + " BETWEEN " + value + " AND " + value + " ORDER BY " + column + " DESC LIMIT 1"
}
