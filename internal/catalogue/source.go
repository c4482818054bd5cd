package catalogue

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
	"till/shop"
)

// A Source is a file to import, and what the user said about it.
type Source struct {
	File io.Reader
	// Notes is told what the import ignores, and what it reads in a way that may surprise.
	Notes io.Writer

	Encoding    string   // UTF-8 if empty.
	Columns     []string // Each is FIELD=HEADING.
	DecimalMark string
	Decimals    *int // Nil if money is in the smallest unit.

	// For items alone.
	Format, Location string

	shopDecimals *int // Its currency_decimals.
}

func (s *Source) read() (sheet.Text, error) {
	switch {
	case s.Decimals != nil && (*s.Decimals < 0 || *s.Decimals > shop.MaxCurrencyDecimals):
		return "", fmt.Errorf("--decimals must be from 0 to %d", shop.MaxCurrencyDecimals)
	case s.DecimalMark != "" && s.DecimalMark != "." && s.DecimalMark != ",":
		return "", errors.New(`--decimal-mark must be "." or ","`)
	}
	return sheet.Read(s.File, cmp.Or(s.Encoding, "utf-8"))
}

func (s *Source) find(text sheet.Text, layout sheet.Layout) (*sheet.Table, error) {
	layout, err := layout.With(s.Columns)
	if err != nil {
		return nil, err
	}
	return text.Find(layout)
}

// A reading is one pass over a table.
type reading struct {
	table  *sheet.Table
	locale *cell.Locale
	report sheet.Report
	notes  io.Writer
}

// open starts on a file that is in one of till's own layouts.
func (s *Source) open(layout sheet.Layout, zone *time.Location) (*reading, error) {
	text, err := s.read()
	if err != nil {
		return nil, err
	}
	table, err := s.find(text, layout)
	if err != nil {
		return nil, err
	}
	r := s.start(table, zone)
	r.noteIgnored()
	return r, nil
}

func (s *Source) start(table *sheet.Table, zone *time.Location) *reading {
	locale := &cell.Locale{Zone: zone, Decimals: s.Decimals, ShopDecimals: s.shopDecimals, DecimalMark: s.DecimalMark}
	r := &reading{table: table, notes: s.Notes, locale: locale}
	if s.Decimals != nil && s.shopDecimals != nil && *s.Decimals != *s.shopDecimals {
		fmt.Fprintf(s.Notes, "Reading amounts with --decimals %d, though the shop's currency_decimals is %d.\n", *s.Decimals, *s.shopDecimals)
	}
	if table.Separator == ',' || s.Decimals != nil {
		r.doubtGrouping()
	}
	return r
}

// doubtGrouping refuses counts such as 1.500. A file that separates with commas has decimal points,
// so there 1,500 is safe.
func (r *reading) doubtGrouping() {
	if r.locale.Doubted = ".,"; r.table.Separator == ',' {
		r.locale.Doubted = "."
	}
}

func (r *reading) noteIgnored() {
	if ignored := r.table.Ignored(); len(ignored) > 0 {
		fmt.Fprintf(r.notes, "Ignoring the columns %.40q.\n", ignored)
	}
}

// finish returns the errors of the rows, or else writes the notes.
func (r *reading) finish() error {
	err := r.report.Err("nothing was changed, because of these errors")
	if err == nil {
		r.report.WriteNotes(r.notes)
	}
	return err
}
