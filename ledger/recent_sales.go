package ledger

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
)

// Updating two rows for each item that is sold would be a third of a checkout's work in Postgres. Those sums guard
// nothing, so a commit that sells many items only lists them, and a fold later updates each row once for all.

const (
	// leastListed is how many items a commit must have sold for a list to pay.
	leastListed = 8
	// These bound for how long a fold keeps the shop's lock, in items listed.
	mergedAtOnce, foldedAtOnce = 100_000, 500
	// piecesLeft bounds what readers must add, and what a refund must fold, beyond the last few seconds.
	piecesLeft = 16
)

var (
	takingSales           = strings.NewReplacer("{take_sales}", sqlFile("take_sales")).Replace
	mergeSales, foldSales = takingSales(sqlFile("merge_sales")), takingSales(sqlFile("fold_sales"))
	addRecentSales        = sqlFile("add_recent_sales")
)

// Fold merges a shop's recent sales into pieces that have each item once, and folds those in one by one, so that
// its commits go on in between. While the shop is still selling it leaves a few, whose items would only sell again.
func (l *Ledger) Fold(ctx context.Context, ref shop.Ref) error {
	var (
		pieces    int
		isSelling bool
	)
	_, err := l.locked(ctx, ref, func(t *Tx) error {
		t.uncommitted = true
		return t.Connection.QueryRow(ctx, mergeSales, t.Shop.Number, mergedAtOnce, foldedAtOnce).Scan(&pieces, &isSelling)
	})
	if isSelling {
		pieces -= piecesLeft
	}
	for ; pieces > 0 && err == nil; pieces-- {
		_, err = l.locked(ctx, ref, func(t *Tx) error {
			t.uncommitted = true
			_, err := t.Connection.Exec(ctx, foldSales, t.Shop.Number, 1)
			return err
		})
	}
	return err
}

// queueFoldIfUndoing folds all of them before a commit takes from the rows that they have yet to add to.
func queueFoldIfUndoing(batch *pgx.Batch, x extension) {
	for e := range x.events {
		if e.Type == event.OrderRefunded || e.Type == event.ItemDeleted {
			batch.Queue(foldSales, x.row.Number, math.MaxInt32)
			return
		}
	}
}

// queueRecentSales lists what a shop has sold, and takes that out of the rows to post. The ledger lists
// nothing while it decides, since each of its steps would have to sum the lists.
func queueRecentSales(batch *pgx.Batch, x extension, rows postings) {
	stocks, units := &rows[places[account.Sold].table], &rows[places[account.Units].table]
	if x.row.DecidedBy != shop.ByRedis || len(*units) < leastListed {
		return
	}
	head := x.head()
	isSale := func(row *sumRow) bool { return row.shop == x.row.Number && row.day == head.Day && row.onlySells() }
	sales := slices.DeleteFunc(slices.Clone(*units), func(row *sumRow) bool { return !isSale(row) })
	if len(sales) < leastListed {
		return
	}
	held := arrayOf(sales, func(sale *sumRow) int64 {
		at, found := slices.BinarySearchFunc(*stocks, &sumRow{rowKey: rowKey{shop: sale.shop, subject: sale.subject}}, byKey)
		if !found {
			return 0
		}
		return (*stocks)[at].takeConfirmed()
	})
	batch.Queue(addRecentSales, x.row.Number, head.Seq, head.Day.Date(),
		arrayOf(sales, func(row *sumRow) string { return row.subject }),
		arrayOf(sales, func(row *sumRow) int64 { return row.amount(account.Units) }),
		arrayOf(sales, func(row *sumRow) int64 { return row.amount(account.ItemTotal) }), held)
	*units, *stocks = slices.DeleteFunc(*units, isSale), slices.DeleteFunc(*stocks, (*sumRow).isZero)
}

// onlySells is for a row of an item's day.
func (r *sumRow) onlySells() bool {
	return r.amount(account.Units) == r.amount(account.ItemUnits) && r.amount(account.ItemUnitsRefunded) == 0 && r.amount(account.ItemRefunded) == 0
}

// takeConfirmed empties a stock's row if it only moves units from held to sold, and returns how many.
func (r *sumRow) takeConfirmed() int64 {
	units := r.amount(account.Sold)
	var move [mostColumns]int64
	if move[places[account.Held].column], move[places[account.Sold].column] = -units, units; units <= 0 || r.amounts != move {
		return 0
	}
	r.amounts = [mostColumns]int64{}
	return units
}
