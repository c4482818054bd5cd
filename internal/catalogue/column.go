package catalogue

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
)

var errBlank = errors.New("is blank")

// A column is one field of a record, such as an item, as a file has it.
type column[R any] struct {
	name string // As the API spells it.
	// parse sets the field from a cell that is not blank. It is nil if the field is read-only.
	parse func(l *cell.Locale, text string, record *R) error
	// reset is what a blank cell does. It is nil if the field needs a value.
	reset  func(record *R)
	format func(l *cell.Locale, record *R) string
	// remark returns what to note about a cell that was read, if anything.
	remark func(l *cell.Locale, text string) string
}

func readOnly[R, T any](name string, kind cells[T], field func(*R) *T) column[R] {
	return column[R]{name: name, format: func(l *cell.Locale, record *R) string { return kind.format(l, *field(record)) }}
}

func required[R, T any](name string, kind cells[T], field func(*R) *T) column[R] {
	c := readOnly(name, kind, field)
	c.remark = kind.remark
	c.parse = func(l *cell.Locale, text string, record *R) error {
		value, err := kind.parse(l, text)
		if err == nil {
			*field(record) = value
		}
		return err
	}
	return c
}

func optional[R, T any](name string, kind cells[T], blank T, field func(*R) *T) column[R] {
	c := required(name, kind, field)
	c.reset = func(record *R) { *field(record) = blank }
	return c
}

// set puts a row's cell in the record, or its error in the report.
func (c *column[R]) set(r *reading, row sheet.Row, record *R) (ok bool) {
	text, err := row.Cell(c.name), errBlank
	switch {
	case !cell.IsBlank(text):
		err = c.parse(r.locale, text, record)
	case c.reset != nil:
		c.reset(record)
		return true
	}
	if err != nil {
		r.report.FailCell(row, c.name, err)
	} else if c.remark != nil {
		if remark := c.remark(r.locale, text); remark != "" {
			r.report.Note(remark, row.Number, "%s %q is read as %s", c.name, text, c.format(r.locale, record))
		}
	}
	return err == nil
}

// columns starts with the one that names a record.
type columns[R any] []column[R]

func (cs columns[R]) names() (names []string) {
	for _, c := range cs {
		names = append(names, c.name)
	}
	return names
}

// layout asks for the first column, and any other. It passes over some more headings than the usual.
func (cs columns[R]) layout(wanted string, known ...string) sheet.Layout {
	known = slices.Concat(known, cs.names(), describingFields, []string{harmlessHeadings})
	layout := sheet.Layout{Wanted: wanted, Needs: [][]string{{cs[0].name}, nil}, Known: sheet.Headings(strings.Join(known, ","))}
	for i, c := range cs {
		if c.parse == nil {
			continue
		}
		if !slices.Contains(describingFields, c.name) {
			layout.Deciding = append(layout.Deciding, c.name)
		}
		field := sheet.Field{Name: c.name, Headings: append([]string{c.name}, otherHeadings[c.name]...), Shares: c.reset == nil}
		if layout.Fields = append(layout.Fields, field); i > 0 {
			layout.Needs[1] = append(layout.Needs[1], c.name)
		}
	}
	return layout
}

// changed returns the names of the fields that two records differ in.
func (cs columns[R]) changed(before, after *R) []string {
	var names []string
	l := &cell.Locale{Zone: time.UTC}
	for _, c := range cs {
		if c.format(l, before) != c.format(l, after) {
			names = append(names, c.name)
		}
	}
	return names
}

// describe puts a new record, or the change of one, in words.
func (cs columns[R]) describe(l *cell.Locale, before, after *R) string {
	show := func(c *column[R], record *R) string {
		text := c.format(l, record)
		if amount, err := strconv.ParseInt(text, 10, 64); err == nil && slices.Contains(moneyFields, c.name) {
			return l.OfMoney(amount)
		}
		return cmp.Or(strings.ReplaceAll(text, "\n", "; "), "none")
	}
	var changes []string
	for _, c := range cs[1:] {
		switch is := show(&c, after); {
		case c.parse == nil:
		case before != nil && show(&c, before) != is:
			changes = append(changes, fmt.Sprintf("%s from %s to %s", c.name, show(&c, before), is))
		case before == nil && (c.reset == nil || show(&c, new(R)) != is):
			changes = append(changes, c.name+" "+is)
		}
	}
	verb := "Change"
	if before == nil {
		verb = "Create"
	}
	return fmt.Sprintf("%s %s: %s", verb, cs[0].format(l, after), strings.Join(changes, ", "))
}
