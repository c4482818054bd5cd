package ledger

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"till/shop"
	"till/shop/account"
)

// mostColumns is how many accounts a table's row may have.
const mostColumns = 5

type rowKey struct {
	shop              int32
	day               shop.Day
	customer, subject string
}

// A sumRow is what is to be added to each column of a table's row.
type sumRow struct {
	rowKey
	amounts [mostColumns]int64
}

// sums has rows for each of accountTables, in which a key may come more than once. A map of accounts would
// cost several times as much, since an event's postings to one row come close together.
type sums [][]sumRow

func newSums() sums { return make(sums, len(accountTables)) }

func (s sums) add(number int32, name account.Name, amount int64) {
	const nearby = 2 // A location's row and its item's take turns.
	place, key := places[name.Kind], rowKey{number, name.Day, name.Customer, name.Subject}
	rows := s[place.table]
	for i := len(rows) - 1; i >= max(len(rows)-nearby, 0); i-- {
		if rows[i].rowKey == key {
			rows[i].amounts[place.column] += amount
			return
		}
	}
	row := sumRow{rowKey: key}
	row.amounts[place.column] = amount
	s[place.table] = append(rows, row)
}

// tables yields the rows of each table that has any: one for each key, in the order of its index.
func (s sums) tables(yield func(*accountTable, []*sumRow) bool) {
	for table, rows := range s {
		if rows == nil {
			continue
		}
		sorted := make([]*sumRow, len(rows))
		for i := range rows {
			sorted[i] = &rows[i]
		}
		slices.SortFunc(sorted, byKey)
		merged := sorted[:1]
		for _, row := range sorted[1:] {
			if last := merged[len(merged)-1]; last.rowKey == row.rowKey {
				for column, amount := range row.amounts {
					last.amounts[column] += amount
				}
			} else {
				merged = append(merged, row)
			}
		}
		if !yield(accountTables[table], merged) {
			return
		}
	}
}

func byKey(a, b *sumRow) int {
	switch {
	case a.shop != b.shop:
		return cmp.Compare(a.shop, b.shop)
	case a.day != b.day:
		return cmp.Compare(a.day, b.day)
	}
	if order := strings.Compare(a.customer, b.customer); order != 0 {
		return order
	}
	return strings.Compare(a.subject, b.subject)
}

func arrayOf[T any](rows []*sumRow, part func(*sumRow) T) []T {
	array := make([]T, len(rows))
	for i, row := range rows {
		array[i] = part(row)
	}
	return array
}

// keysOf returns the arguments that name some rows: an array for each part of the table's key.
func (t *accountTable) keysOf(rows []*sumRow) []any {
	args := []any{arrayOf(rows, func(row *sumRow) int32 { return row.shop })}
	if t.day != "" {
		args = append(args, arrayOf(rows, func(row *sumRow) time.Time { return row.day.Date() }))
	}
	if t.customer != "" {
		args = append(args, arrayOf(rows, func(row *sumRow) string { return row.customer }))
	}
	if t.subject != "" {
		args = append(args, arrayOf(rows, func(row *sumRow) string { return row.subject }))
	}
	return args
}

// postingsOf adds an array for each column. It is empty if it would have only zeros.
func (t *accountTable) postingsOf(rows []*sumRow) []any {
	args := t.keysOf(rows)
	for column := range t.columns {
		amounts := []int64{}
		if slices.ContainsFunc(rows, func(row *sumRow) bool { return row.amounts[column] != 0 }) {
			amounts = arrayOf(rows, func(row *sumRow) int64 { return row.amounts[column] })
		}
		args = append(args, amounts)
	}
	return args
}
