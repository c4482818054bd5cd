package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
)

var lowStocks = sqlFile("low_stocks")

// Refill returns how far that of the locations' stocks has come, or nil if the shop has never had one.
func (l *Ledger) Refill(ctx context.Context, number int32) (*shop.Refill, error) {
	defined, _, err := l.Reading(number)(ctx, []shop.Topic{shop.LastRefill}, nil)
	refill, _ := defined[0].Value.(*shop.Refill)
	return refill, err
}

// LowStocks looks at so many stocks after one, and lists those of active locations that have had units and are
// below their restock_to. It also returns the last that it has looked at, or "" if there are no more.
func (l *Ledger) LowStocks(ctx context.Context, number int32, after string, limit int) (low []string, last string, err error) {
	var (
		seen  int
		isLow bool
	)
	err = l.pools.Reads.Query(ctx, pg.EachRow(func(row pgx.Row) error {
		err := row.Scan(&last, &isLow)
		if seen++; isLow {
			low = append(low, last)
		}
		return err
	}), lowStocks, number, after, limit)
	if seen < limit {
		last = ""
	}
	return low, last, err
}
