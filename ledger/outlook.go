package ledger

import (
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

var findOutlook, setOutlook = sqlFile("find_outlook"), sqlFile("set_outlook")

func scanName(row pgx.Row, more ...any) (name account.Name, err error) {
	var kind string
	err = row.Scan(append([]any{&kind, &name.Subject}, more...)...)
	name.Kind, _ = account.KindNamed(kind)
	return name, err
}

// queueOutlook reads some accounts of that use into a map.
func queueOutlook(batch *pgx.Batch, number int32, names []account.Name, into map[account.Name]int64) {
	if len(names) == 0 {
		return
	}
	kinds, subjects := make([]string, len(names)), make([]string, len(names))
	for i, name := range names {
		kinds[i], subjects[i] = name.Kind.String(), name.Subject
	}
	batch.Queue(findOutlook, number, kinds, subjects).Query(pg.EachRow(func(row pgx.Row) error {
		var value int64
		name, err := scanName(row, &value)
		into[name] = value
		return err
	}))
}

func (t *Tx) queueOutlookChanges(batch *pgx.Batch, changes map[account.Name]int64) {
	var (
		kinds, subjects []string
		values          []int64
	)
	for name, value := range changes {
		if name != post.AllDue {
			kinds, subjects, values = append(kinds, name.Kind.String()), append(subjects, name.Subject), append(values, value)
		}
	}
	if len(values) > 0 {
		batch.Queue(setOutlook, t.Shop.Number, kinds, subjects, values)
	}
	if at := changes[post.AllDue]; at != 0 {
		batch.Queue(`UPDATE till.outlooks SET value = $2 WHERE shop = $1 AND kind = 'due'`, t.Shop.Number, at)
	}
}

// queueNewOutlook readies the shop for a decider. If that is the ledger, all that orders wait for is due a look.
func (t *Tx) queueNewOutlook(batch *pgx.Batch, decider shop.Decider) {
	batch.Queue(`DELETE FROM till.outlooks WHERE shop = $1`, t.Shop.Number)
	if decider == shop.ByLedger {
		batch.Queue(`INSERT INTO till.outlooks SELECT 1, shop, 'due', sku FROM till.item_definitions WHERE shop = $1 AND awaited > 0`, t.Shop.Number)
	}
}
