package sheet

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

const maxRows = 1_000_000

// A Table is a header and the rows below it.
type Table struct {
	Separator rune

	text    string
	header  Row
	columns map[string]int   // By field.
	byKey   map[string][]int // Columns, by the Key of their heading.
}

// A Row is numbered as a spreadsheet would show it.
type Row struct {
	Number int

	cells []string
	table *Table
}

// Cell returns the row's cell of a field. It is empty if the table has no such column.
func (r Row) Cell(field string) string {
	if at, found := r.table.columns[field]; found && at < len(r.cells) {
		return r.cells[at]
	}
	return ""
}

// Cells returns all that the row has.
func (r Row) Cells() []string { return r.cells }

// Has reports whether the table has a column for a field.
func (t *Table) Has(field string) bool {
	_, found := t.columns[field]
	return found
}

// Heading returns what the file calls a field.
func (t *Table) Heading(field string) string {
	if !t.Has(field) {
		return field
	}
	return strings.Join(strings.Fields(t.header.cells[t.columns[field]]), " ")
}

// Headings returns the header's cells.
func (t *Table) Headings() []string { return t.header.cells }

// Bind gives a field that has no column the one with a heading, if there is one.
func (t *Table) Bind(field, heading string) {
	if found := t.headed(heading); len(found) > 0 && !t.Has(field) {
		t.columns[field] = found[0]
	}
}

// Ignored returns the headings of the columns that stand for no field.
func (t *Table) Ignored() []string {
	var headings []string
	read := slices.Collect(maps.Values(t.columns))
	for at, heading := range t.header.cells {
		if heading = strings.TrimSpace(heading); heading != "" && !slices.Contains(read, at) {
			headings = append(headings, heading)
		}
	}
	return headings
}

// Rows yields the rows that are not blank. One that is malformed goes to the report instead.
func (t *Table) Rows(report *Report) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for row, err := range t.body() {
			row.table = t
			switch width := len(t.header.cells); {
			case err != nil:
				report.Fail("row %d %v", row.Number, err)
			case len(row.cells) > width:
				report.Fail("row %d has %d cells and the header has %d; a value with %q in it needs quotes", row.Number, len(row.cells), width, t.Separator)
			case !yield(row):
				return
			}
		}
	}
}

func (t *Table) body() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for row, err := range splitRows(t.text, t.Separator) {
			if row.Number > t.header.Number && (err != nil || len(row.cells) > 0) && !yield(row, err) {
				return
			}
		}
	}
}

// checkSize refuses a table that is too large, before any work goes into its rows.
func (t *Table) checkSize() error {
	if len(t.header.cells) > maxColumns {
		return fmt.Errorf("the file has more than %d columns", maxColumns)
	}
	if strings.Count(t.text, "\n") <= maxRows {
		return nil
	}
	rows := 0
	for range t.body() {
		if rows++; rows > maxRows {
			return fmt.Errorf("the file has more than %d rows; split it", maxRows)
		}
	}
	return nil
}
