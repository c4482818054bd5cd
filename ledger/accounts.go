package ledger

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
)

// A posting is an amount for an account of some shop. To ask for a value, it needs no amount.
type posting struct {
	shop int32
	account.Name
	amount int64
}

func byKey(a, b posting) int {
	if a.Customer != b.Customer || a.shop != b.shop {
		return cmp.Or(cmp.Compare(a.shop, b.shop), strings.Compare(a.Customer, b.Customer))
	}
	return cmp.Or(cmp.Compare(a.Day, b.Day), strings.Compare(a.Subject, b.Subject))
}

// rowsFor returns the arguments of a table's statements: an array for each part of the key and each column.
// The rows are in the order of the table's index.
func (t *accountTable) rowsFor(postings []posting) []any {
	slices.SortFunc(postings, byKey)
	most := len(postings)
	shops, days, amounts := make([]int32, 0, most), make([]time.Time, 0, most), make([][]int64, len(t.columns))
	customers, subjects := make([]string, 0, most), make([]string, 0, most)
	for column := range amounts {
		amounts[column] = make([]int64, most)
	}
	for i, p := range postings {
		if i == 0 || byKey(postings[i-1], p) != 0 {
			shops, days = append(shops, p.shop), append(days, p.Day.Date())
			customers, subjects = append(customers, p.Customer), append(subjects, p.Subject)
		}
		amounts[places[p.Kind].column][len(shops)-1] += p.amount
	}
	args := []any{shops}
	for part, values := range []any{days, customers, subjects} {
		if t.key()[part] != "" {
			args = append(args, values)
		}
	}
	for _, column := range amounts {
		args = append(args, column[:len(shops)])
	}
	return args
}

// byTable sorts postings by the table that has their accounts.
type byTable map[*accountTable][]posting

func (b byTable) add(p posting) {
	table := places[p.Kind].table
	b[table] = append(b[table], p)
}

// queuePostings adds the effects' amounts to the accounts.
func queuePostings(batch *pgx.Batch, effects []effect) {
	plain, settling := byTable{}, byTable{}
	for _, effect := range effects {
		for name, amount := range effect.Accounts {
			if name.Kind == account.Balance && (amount >= 0 || effect.Debtors[name.Customer]) {
				settling.add(posting{effect.Number, name, amount})
			} else {
				plain.add(posting{effect.Number, name, amount})
			}
		}
	}
	for _, table := range accountTables {
		table.queue(batch, table.settle, settling[table])
		table.queue(batch, table.post, plain[table])
	}
}

func (t *accountTable) queue(batch *pgx.Batch, sql string, postings []posting) {
	if postings != nil {
		batch.Queue(sql, t.rowsFor(postings)...)
	}
}

// queueAccounts reads some accounts into a map, with the others of their rows. It leaves out zeros.
func queueAccounts(batch *pgx.Batch, number int32, names []account.Name, into map[account.Name]int64) {
	var outlook []account.Name
	asked := byTable{}
	for _, name := range names {
		if name.Kind.Use() == account.Outlook {
			outlook = append(outlook, name)
		} else {
			asked.add(posting{shop: number, Name: name})
		}
	}
	queueOutlook(batch, number, outlook, into)
	for table, postings := range asked {
		batch.Queue(table.find, table.rowsFor(postings)...).Query(table.eachAccount(func(name account.Name, value int64) error {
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

// An effect is the sum of some events of one shop.
type effect struct {
	*ShopRow
	*event.Effects
}

// queueProjections queues the events' net effect on the projections: a thousand sales of one item
// are one update of its row.
func queueProjections(batch *pgx.Batch, extensions []extension) {
	effects := make([]effect, len(extensions))
	for i, x := range extensions {
		effects[i] = effect{x.row, event.NewEffects()}
		for e := range x.events {
			effects[i].AddWithoutKey(e)
		}
		for _, e := range effects[i].Deleted {
			batch.Queue(deleteItem, x.row.Number, e.Item.SKU)
		}
		for _, e := range effects[i].Erased {
			queueErasure(batch, x.row, e)
		}
	}
	queueDefinitions(batch, effects)
	queuePostings(batch, effects)
	queueWaits(batch, effects)
	queueDrawEntries(batch, extensions)
}
