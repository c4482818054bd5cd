package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
	"till/shop/account"
)

// queueAccounts reads some accounts into a map, with the others of their rows. It leaves out zeros.
func queueAccounts(batch *pgx.Batch, number int32, names []account.Name, into map[account.Name]int64) {
	var outlook []account.Name
	asked := newSums()
	for _, name := range names {
		if name.Kind.Use() == account.Outlook {
			outlook = append(outlook, name)
		} else {
			asked.add(number, name, 0)
		}
	}
	queueOutlook(batch, number, outlook, into)
	for table, rows := range asked.merged().tables {
		batch.Queue(table.find, table.keysOf(rows)...).Query(table.eachAccount(func(name account.Name, value int64) error {
			into[name] = value
			return nil
		}))
	}
}

// eachAccount reads the rows of a table's find or list, and visits the accounts that are not zero.
func (t *accountTable) eachAccount(visit func(account.Name, int64) error) func(pgx.Rows) error {
	var (
		name    account.Name
		day     time.Time
		values  = make([]int64, len(t.columns))
		targets = []any{&day, &name.Customer, &name.Subject}
	)
	for i := range values {
		targets = append(targets, &values[i])
	}
	return pg.EachRow(func(row pgx.Row) error {
		err := row.Scan(targets...)
		for i := 0; i < len(values) && err == nil; i++ {
			if name.Kind, name.Day = t.columns[i].kind, shop.DayOf(day); values[i] != 0 {
				err = visit(name, values[i])
			}
		}
		return err
	})
}

// Points returns a customer's balance, which is below zero if they owe points.
func (l *Ledger) Points(ctx context.Context, number int32, customer string) (int64, error) {
	balance, values := account.BalanceOf(customer), map[account.Name]int64{}
	err := l.pools.Reads.AtOnce(ctx, func(batch *pgx.Batch) { queueAccounts(batch, number, []account.Name{balance}, values) })
	return values[balance], err
}
