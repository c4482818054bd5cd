package ledger

import (
	"context"

	"till/ledger/pg"

	"github.com/jackc/pgx/v5"
)

// AllShops is the Shop of a lock on a whole table.
const AllShops = 0

var selectLocks = sqlFile("locks")

// A Lock keeps a shop's orders from being committed. Most are till's own, and last a moment.
type Lock struct {
	Shop   int32
	Holder string // Names the transaction.
}

// Locks returns those that there are now.
func (l *Ledger) Locks(ctx context.Context) ([]Lock, error) {
	return pg.Collect(ctx, l.pools.Chain, func(row pgx.Row) (lock Lock, err error) {
		err = row.Scan(&lock.Shop, &lock.Holder)
		return lock, err
	}, selectLocks)
}
