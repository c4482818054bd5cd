package sheet

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxTitleRows   = 50
	maxHeaderBytes = 1 << 20 // The title rows and the header.
	maxColumns     = 16_384  // As in Excel.
)

// A Field is something that a column can hold.
type Field struct {
	Name     string
	Headings []string
	// Shares has the field keep its column even if the user points another field at it.
	Shares bool
}

// A Layout describes the header of one kind of file.
type Layout struct {
	Fields []Field
	// Needs has groups of fields. A header has at least one field of each group.
	Needs [][]string
	// Wanted puts Needs in words.
	Wanted string
	// Deciding has the fields that decide a price, a stock, a limit, or whether a thing is for sale.
	Deciding []string
	// Known matches the keys of other headings, which stand for none of those.
	Known *regexp.Regexp

	chosen map[string]string // The user's headings, by field.
}

// Key returns what counts in a heading, so that "Initial Stock" is initial_stock.
func Key(heading string) string {
	letters := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(heading))
	return cmp.Or(letters, strings.TrimSpace(heading))
}

// With returns the layout with the user's own headings, each written as FIELD=HEADING.
func (l Layout) With(choices []string) (Layout, error) {
	l.chosen = map[string]string{}
	for _, choice := range choices {
		name, heading, _ := strings.Cut(choice, "=")
		if heading = strings.TrimSpace(heading); heading == "" {
			return l, fmt.Errorf("--column %q is not FIELD=HEADING", choice)
		}
		field, err := l.field("--column", name)
		if err != nil {
			return l, err
		}
		if l.chosen[field] != "" {
			return l, fmt.Errorf("--column names %s twice", field)
		}
		l.chosen[field] = heading
	}
	return l, nil
}

// field finds a field by its name or one of its headings.
func (l Layout) field(flag, typed string) (string, error) {
	var names []string
	for _, f := range l.Fields {
		if Key(f.Name) == Key(typed) || slices.ContainsFunc(f.Headings, func(heading string) bool { return Key(heading) == Key(typed) }) {
			return f.Name, nil
		}
		names = append(names, f.Name)
	}
	return "", fmt.Errorf("%s: %q is not one of the fields %s", flag, typed, strings.Join(names, ", "))
}

// Find returns the table under the first row that is a header of the layout.
func (t Text) Find(layout Layout) (*Table, error) {
	top := string(t[:min(len(t), maxHeaderBytes)])
	nearest := &Table{}
	for _, separator := range ",;\t|" {
		for row := range splitRows(unpadded(top, separator), separator) {
			if row.Number > maxTitleRows {
				break
			}
			table := &Table{Separator: separator, header: row}
			err := table.match(layout)
			if table.fits(layout) {
				table.text = unpadded(string(t), separator)
				return table, cmp.Or(err, table.checkSize())
			}
			if len(row.cells) > 1 && len(table.columns) > len(nearest.columns) {
				nearest = table
			}
		}
	}
	return nil, nearest.misfit(layout)
}

// match finds the column of each field.
func (t *Table) match(layout Layout) (err error) {
	t.columns, t.byKey = map[string]int{}, map[string][]int{}
	for i, heading := range t.header.cells {
		key := Key(heading)
		t.byKey[key] = append(t.byKey[key], i)
	}
	taken := map[int]bool{}
	for _, heading := range layout.chosen {
		for _, at := range t.headed(heading) {
			taken[at] = true
		}
	}
	for _, field := range layout.Fields {
		var found []int
		if heading := layout.chosen[field.Name]; heading != "" {
			found = t.headed(heading)
		} else {
			for _, heading := range field.Headings {
				found = append(found, t.byKey[Key(heading)]...)
			}
			found = slices.DeleteFunc(found, func(at int) bool { return taken[at] && !field.Shares })
		}
		if len(found) > 0 {
			t.columns[field.Name] = found[0]
		}
		if len(found) > 1 {
			err = fmt.Errorf("row %d: two columns stand for %s; rename one, or pick one with --column", t.header.Number, field.Name)
		}
	}
	return err
}

// headed returns the columns with a heading. Those that spell it the same way come before all others.
func (t *Table) headed(heading string) []int {
	alike := t.byKey[Key(heading)]
	exact := slices.DeleteFunc(slices.Clone(alike), func(at int) bool { return strings.TrimSpace(t.header.cells[at]) != heading })
	if len(exact) > 0 {
		return exact
	}
	return alike
}

func (t *Table) fits(layout Layout) bool {
	lacks := func(group []string) bool { return !slices.ContainsFunc(group, t.Has) }
	return !slices.ContainsFunc(layout.Needs, lacks) && len(t.lacking(layout)) == 0
}

// lacking returns the user's headings that the header does not have.
func (t *Table) lacking(layout Layout) []string {
	var headings []string
	for _, field := range slices.Sorted(maps.Keys(layout.chosen)) {
		if !t.Has(field) {
			headings = append(headings, layout.chosen[field])
		}
	}
	return headings
}

// misfit says why there is no header, given the row that comes nearest to being one.
func (t *Table) misfit(layout Layout) error {
	problem := fmt.Sprintf("none of the first %d rows is a header with %s", maxTitleRows, layout.Wanted)
	if lacking := t.lacking(layout); len(lacking) > 0 {
		problem = fmt.Sprintf("no header has %q, which --column names", lacking)
	}
	if len(t.columns) == 0 {
		return fmt.Errorf("%s; the file must be saved as CSV or .xlsx, and --column FIELD=HEADING reads headings of other names", problem)
	}
	const shown = 20
	return fmt.Errorf("%s; row %d has %.40q, and --column FIELD=HEADING reads headings of other names",
		problem, t.header.Number, t.header.cells[:min(shown, len(t.header.cells))])
}
