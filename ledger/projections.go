package ledger

import (
	"slices"

	"github.com/jackc/pgx/v5"

	"till/shop/account"
	"till/shop/event"
)

// An effect is the sum of some events of one shop.
type effect struct {
	*ShopRow
	*event.Effects
}

// queueProjections queues the events' net effect on the projections: a thousand sales of one item
// are one update of its row.
func queueProjections(batch *pgx.Batch, extensions []extension) {
	effects, summed, debtors := make([]effect, len(extensions)), spareSums.Get().(*sums), map[rowKey]bool{}
	defer summed.release()
	for i, x := range extensions {
		effects[i] = effect{x.row, x.effects(func(name account.Name, amount int64) { summed.add(x.row.Number, name, amount) })}
		queueFoldIfUndoing(batch, x)
		for _, e := range effects[i].Deleted {
			batch.Queue(deleteItem, x.row.Number, e.Item.SKU)
		}
		for _, e := range effects[i].Erased {
			queueErasure(batch, x.row, e)
		}
		for customer := range effects[i].Debtors {
			debtors[rowKey{shop: x.row.Number, customer: customer}] = true
		}
	}
	queueDefinitions(batch, effects)
	rows := summed.merged()
	for _, x := range extensions {
		queueRecentSales(batch, x, rows)
	}
	queuePostings(batch, rows, debtors)
	queueWaits(batch, effects)
	queueDrawEntries(batch, extensions)
}

// effects sums the events up, and tells post what they add to the accounts.
func (x extension) effects(post event.Changer) *event.Effects {
	effects, voidsPostings := event.NewEffects(), false
	for e := range x.events {
		voidsPostings = voidsPostings || e.Type == event.ItemDeleted || e.Type == event.CustomerErased
	}
	postAtOnce := post
	if voidsPostings {
		postAtOnce = effects.Post
	}
	for e := range x.events {
		e.Change(postAtOnce)
		effects.AddWithoutPostings(e)
	}
	for name, amount := range effects.Accounts {
		post(name, amount)
	}
	return effects
}

func queuePostings(batch *pgx.Batch, all postings, debtors map[rowKey]bool) {
	for table, rows := range all.tables {
		var settling []*sumRow
		if table.settle != "" {
			rows = slices.DeleteFunc(rows, func(row *sumRow) bool {
				settles := row.amounts[0] >= 0 || debtors[row.rowKey]
				if settles {
					settling = append(settling, row)
				}
				return settles
			})
		}
		if len(settling) > 0 {
			batch.Queue(table.settle, table.postingsOf(settling)...)
		}
		if len(rows) > 0 {
			batch.Queue(table.post, table.postingsOf(rows)...)
		}
	}
}
