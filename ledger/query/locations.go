package query

import (
	"context"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
)

// Locations returns those after an id, in order: all, or just the one that is named.
func (q *Queries) Locations(ctx context.Context, number int32, only, after string, limit int) ([]shop.Location, error) {
	return pg.Collect(ctx, q.pools.Reads, func(row pgx.Row) (location shop.Location, err error) {
		err = row.Scan(&location.ID, &location.Name, &location.Active)
		return location, err
	}, `SELECT name, value ->> 'name', (value ->> 'active')::boolean FROM till.locations
		WHERE shop = $1 AND name > $2 AND $3 IN ('', name) ORDER BY name LIMIT $4`, number, after, only, limit)
}
