// Package query answers what readers ask of the ledger. It writes nothing.
package query

import (
	"embed"

	"till/internal/gather"
	"till/ledger/pg"
	"till/ledger/record"
	"till/shop/event"
	"till/shop/post"
)

//go:embed sql
var files embed.FS

func sqlFile(name string) string { return record.Columns(pg.File(files, name)) }

// Queries does that. Concurrent lookups share a statement.
type Queries struct {
	pools pg.Pools

	keyLookups   *gather.Gatherer[keyLookup, *event.Event]
	orderLookups *gather.Gatherer[orderLookup, *post.OrderRead]
	standings    *gather.Gatherer[orderLookup, placed]
}

// New returns them.
func New(pools pg.Pools) *Queries {
	q := &Queries{pools: pools}
	const lanes = 2
	q.keyLookups = gather.New(gather.NewLanes(lanes, 0), q.findKeys)
	q.orderLookups = gather.New(gather.NewLanes(lanes, 0), q.findOrders)
	q.standings = gather.New(gather.NewLanes(lanes, 0), q.findStandings)
	return q
}
