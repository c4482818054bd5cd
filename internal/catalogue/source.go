package catalogue

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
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

	// Saved is when the file was last changed, if that is known.
	Saved time.Time

	Encoding    string // UTF-8 if empty.
	Sheet       string
	Columns     []string // Each is FIELD=HEADING.
	Absent      []string // Fields that the file has no column for, under any heading.
	DecimalMark string
	Decimals    *int // Nil if the user has not said.

	// For another program's export.
	Format, Prices string
	// Location picks one of an export's locations, or is the shop's location of a file that names none.
	Location string

	shopDecimals *int // Its currency_decimals.
	hasCurrency  bool
}

var errNoLocations = errors.New("--location goes only with --format square, with Shopify's inventory, or with stock for a shop that has locations")

func (s *Source) read() (sheet.Text, error) {
	switch {
	case s.Decimals != nil && (*s.Decimals < 0 || *s.Decimals > shop.MaxCurrencyDecimals):
		return "", fmt.Errorf("--decimals must be from 0 to %d", shop.MaxCurrencyDecimals)
	case s.DecimalMark != "" && s.DecimalMark != "." && s.DecimalMark != ",":
		return "", errors.New(`--decimal-mark must be "." or ","`)
	}
	return sheet.Read(s.File, cmp.Or(s.Encoding, "utf-8"), s.Sheet)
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
	return s.startOwn(table, layout, zone)
}

func (s *Source) startOwn(table *sheet.Table, layout sheet.Layout, zone *time.Location) (*reading, error) {
	switch {
	case s.Location != "":
		return nil, errNoLocations
	case s.Prices != "":
		return nil, errors.New("--prices goes only with --format")
	}
	if err := table.CheckUnknown(layout, s.Absent); err != nil {
		return nil, err
	}
	hasCents := s.hasCurrency && *cmp.Or(s.shopDecimals, new(1)) > 0
	if hasCents && s.Decimals == nil && !isOwnExport(table) {
		if err := s.refuseAmounts(table); err != nil {
			return nil, err
		}
	} else if hasCents && s.Decimals != nil && *s.Decimals == 0 {
		s.Decimals = nil // They are cents, so 14.00 and $14 are mistakes.
	}
	r := s.start(table, zone)
	r.noteIgnored()
	return r, nil
}

// refuseAmounts fails at the first amount, since that may be dollars or cents.
func (s *Source) refuseAmounts(table *sheet.Table) error {
	for row := range table.Rows(&sheet.Report{}) {
		for _, field := range moneyFields {
			if text := cell.Tidy(row.Cell(field)); strings.Trim(text, "0") != "" {
				return fmt.Errorf("row %d, column %s: %.40q may be in the currency's main unit or its smallest; pass --decimals %d for the main unit, "+
					"or --decimals 0 for the smallest", row.Number, table.Heading(field), text, *cmp.Or(s.shopDecimals, new(2)))
			}
		}
	}
	return nil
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

// review starts on the edit of one record.
func (r *reading) review(harms *sheet.Report, now time.Time, row int, name string) review {
	return review{harms, r.locale, now, row, name}
}

// finish returns the errors of the rows, or else writes the notes.
func (r *reading) finish() error {
	err := r.report.Err("nothing was changed, because of these errors")
	if err == nil {
		r.report.WriteNotes(r.notes)
	}
	return err
}
