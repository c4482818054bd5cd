// Package ledger is the permanent record of every shop, in Postgres. It is exported for the
// till command, and is no API of its own.
//
// An outbox entry is appended only if it follows the shop's current head, so any server may
// offer any entry any number of times.
//
// A statement is planned once, and a sale takes a shop from no rows to millions before Postgres has
// statistics on it. So no plan may depend on them. Scans and sorts are turned off, keys are looked
// up one by one in a subquery where a join would do, and an ORDER BY picks the index.
package ledger

import (
	"context"
	"embed"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"till/gather"
	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

const (
	defaultPoolSize = 8
	connectTimeout  = 3 * time.Second
)

//go:embed sql/*.sql
var statements embed.FS

func sqlFile(name string) string {
	text, err := statements.ReadFile("sql/" + name + ".sql")
	if err != nil {
		panic(err)
	}
	return withColumns(string(text))
}

// A Ledger is a connection to Postgres. It has two pools, so that no crowd of readers can keep
// an order from being committed.
type Ledger struct {
	chain *pool
	reads *pool
	// snapshots has a place for each that is open. They can last minutes, so they get only half the pool.
	snapshots chan struct{}

	appending    atomic.Int32
	appends      gather.Gatherer[*appendJob, bool]
	keyLookups   gather.Gatherer[keyLookup, *event.Event]
	orderLookups gather.Gatherer[orderLookup, *post.OrderRead]
	standings    gather.Gatherer[orderLookup, shop.Standing]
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
	config.ConnConfig.RuntimeParams["application_name"] = "till"
	config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"

	if err := migrate(ctx, config.ConnConfig); err != nil {
		return nil, err
	}
	l := &Ledger{snapshots: make(chan struct{}, max(1, config.MaxConns/2))}
	l.appends.AnswerAll, l.keyLookups.AnswerAll = l.appendTogether, l.findKeys
	l.orderLookups.AnswerAll, l.standings.AnswerAll = l.findOrders, l.findStandings
	if l.chain, err = newPool(ctx, config); err != nil {
		return nil, err
	}
	if l.reads, err = newPool(ctx, config); err != nil {
		l.chain.connections.Close()
		return nil, err
	}
	return l, nil
}

// Close ends every connection.
func (l *Ledger) Close() {
	l.chain.connections.Close()
	l.reads.connections.Close()
}

// Secret returns the one behind draws and tickets.
func (l *Ledger) Secret(ctx context.Context) ([]byte, error) {
	return one(ctx, l.chain, scalar[[]byte], `SELECT secret FROM till.secrets WHERE one`)
}
