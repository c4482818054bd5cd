// Package ledger is the permanent record of every shop, in Postgres. It is exported for the
// till command, and is no API of its own.
//
// An outbox entry is appended only if it follows the shop's current head, so any server may
// offer any entry any number of times.
package ledger

import (
	"context"
	"embed"

	"till/internal/gather"
	"till/ledger/erase"
	"till/ledger/keys"
	"till/ledger/pg"
	"till/ledger/query"
	"till/ledger/record"
	"till/ledger/webhooks"
)

// ErrNotFound means that the ledger has no such thing.
var ErrNotFound = pg.ErrNotFound

//go:embed sql
var files embed.FS

// Each file is run whole, in one transaction. It can have no Down section.
//
//go:embed migrations/*.sql
var migrations embed.FS

func sqlFile(name string) string { return record.Columns(pg.File(files, name)) }

// A Ledger is a connection to Postgres. This package has the chain and the accounts, and those below it the rest.
type Ledger struct {
	*query.Queries
	*erase.Eraser
	*keys.Registry
	*webhooks.Directory

	pools pg.Pools
	// snapshots has a place for each that is open. They can last minutes, so they get only half the pool.
	snapshots chan struct{}
	shared    *gather.Gatherer[*job, fate]
}

// Migrate brings the schema of the database at the URL up to date.
func Migrate(ctx context.Context, url string) error {
	config, err := pg.ParseConfig(url)
	if err != nil {
		return err
	}
	return pg.Migrate(ctx, config.ConnConfig, migrations)
}

// Open connects to Postgres and brings its schema up to date.
func Open(ctx context.Context, url string) (*Ledger, error) {
	if err := Migrate(ctx, url); err != nil {
		return nil, err
	}
	config, _ := pg.ParseConfig(url) // Migrate has accepted it.
	pools, err := pg.Open(ctx, config)
	if err != nil {
		return nil, err
	}
	l := &Ledger{
		Queries: query.New(pools), Eraser: erase.New(pools, shopTables()), Registry: keys.New(pools), Directory: webhooks.New(pools),
		pools: pools, snapshots: make(chan struct{}, max(1, config.MaxConns/2)),
	}
	l.shared = gather.New(gather.NewLanes(1, sharedPatience), l.runTogether)
	return l, nil
}

// Close ends every connection.
func (l *Ledger) Close() { l.pools.Close() }

// Secret returns the one behind draws and tickets.
func (l *Ledger) Secret(ctx context.Context) ([]byte, error) {
	return pg.One(ctx, l.pools.Chain, pg.Scalar[[]byte], `SELECT secret FROM till.secrets WHERE one`)
}
