package ledger

import (
	"cmp"
	"slices"
	"strings"
	"sync"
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

func (r *sumRow) amount(kind account.Kind) int64 { return r.amounts[places[kind].column] }

func (r *sumRow) isZero() bool { return r.amounts == [mostColumns]int64{} }

// sums has rows for each of accountTables, in which a key may come more than once. A map of accounts would
// cost several times as much, since an event's postings to one row come close together.
type sums [][]sumRow

func newSums() sums { return make(sums, len(accountTables)) }

// spareSums are empty, and have the room that an earlier commit needed.
var spareSums = sync.Pool{New: func() any { return new(newSums()) }}

func (s *sums) release() {
	for table, rows := range *s {
		clear(rows)
		(*s)[table] = rows[:0]
	}
	spareSums.Put(s)
}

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

// postings has the rows of each of accountTables: one for each key, in the order of its index.
type postings [][]*sumRow

func (s sums) merged() postings {
	all := make(postings, len(s))
	for table, rows := range s {
		sorted := make([]*sumRow, len(rows))
		for i := range rows {
			sorted[i] = &rows[i]
		}
		slices.SortFunc(sorted, byKey)
		merged := sorted[:0]
		for _, row := range sorted {
			if len(merged) == 0 || merged[len(merged)-1].rowKey != row.rowKey {
				merged = append(merged, row)
				continue
			}
			for column, amount := range row.amounts {
				merged[len(merged)-1].amounts[column] += amount
			}
		}
		all[table] = merged
	}
	return all
}

// tables yields those that have any rows.
func (p postings) tables(yield func(*accountTable, []*sumRow) bool) {
	for table, rows := range p {
		if len(rows) > 0 && !yield(accountTables[table], rows) {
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
