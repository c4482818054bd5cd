package sheet

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	maxListedErrors = 1000
	maxListedRows   = 10 // For each note.
)

// A Report gathers errors, which stop an import, and notes, which do not.
type Report struct {
	Skipped int

	errors list
	notes  []*note
}

// A note is one remark, and the rows that it is about.
type note struct {
	text string
	rows list
}

// A list keeps its first lines, and counts all.
type list struct {
	lines []string
	count int
}

func (l *list) add(most int, format string, args ...any) {
	if l.count++; l.count <= most {
		l.lines = append(l.lines, fmt.Sprintf(format, args...))
	}
}

func (l *list) String() string {
	text := "\n  " + strings.Join(l.lines, "\n  ")
	if unlisted := l.count - len(l.lines); unlisted > 0 {
		text += fmt.Sprintf("\n  and %d more", unlisted)
	}
	return text
}

// Fail adds an error.
func (r *Report) Fail(format string, args ...any) { r.errors.add(maxListedErrors, format, args...) }

// FailCell adds the error of a cell.
func (r *Report) FailCell(row Row, field string, err error) {
	r.Fail("row %d, column %s: %.40q %v", row.Number, row.table.Heading(field), row.Cell(field), err)
}

// Failures counts the errors so far.
func (r *Report) Failures() int { return r.errors.count }

// Err lists the errors under a heading. It is nil if there are none.
func (r *Report) Err(heading string) error {
	if r.errors.count == 0 {
		return nil
	}
	return fmt.Errorf("%s:%v", heading, &r.errors)
}

// Note adds a row to those that a remark is about. The remark must not vary with the row.
func (r *Report) Note(remark string, row int, format string, args ...any) {
	at := slices.IndexFunc(r.notes, func(n *note) bool { return n.text == remark })
	if at < 0 {
		at, r.notes = len(r.notes), append(r.notes, &note{text: remark})
	}
	r.notes[at].rows.add(maxListedRows, "row %d: "+format, append([]any{row}, args...)...)
}

// Skip counts a row that is left out, and notes why.
func (r *Report) Skip(reason string, row int, name string) {
	r.Skipped++
	r.Note("Skipped: "+reason, row, "%.60q", name)
}

// HasNotes reports whether there are any.
func (r *Report) HasNotes() bool { return len(r.notes) > 0 }

// WriteNotes writes each remark once, with its first rows.
func (r *Report) WriteNotes(w io.Writer) {
	for _, n := range r.notes {
		rows := "rows"
		if n.rows.count == 1 {
			rows = "row"
		}
		fmt.Fprintf(w, "%s (%d %s):%v\n", n.text, n.rows.count, rows, &n.rows)
	}
}
