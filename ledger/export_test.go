package ledger

import (
	"context"

	"till/ledger/pg"
)

// PresumptionBehind is what a commit tells the next, for one that ends when the test says.
func PresumptionBehind(row ShopRow, ended <-chan struct{}) *Presumption {
	return &Presumption{row, ended}
}

// HasUncommittedWrites reports whether any transaction of the database has some.
func (l *Ledger) HasUncommittedWrites() bool {
	const query = `SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND backend_xid IS NOT NULL AND wait_event = 'ClientRead'`
	has, err := pg.One(context.Background(), l.pools.Reads, pg.Scalar[bool], query)
	return err == nil && has
}
