// Package foreign reads the product exports of other shop programs, a file for each program.
package foreign

import (
	"fmt"
	"regexp"
	"time"

	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
)

// A Listing is one thing that can be bought. What the export does not say is nil, or empty.
type Listing struct {
	Row                int
	SKU, Name, Product string
	Price              int64
	Stock              *int64
	Unlimited, Active  *bool
	OnePerOrder        *bool
	// Part is the SKU of the listing whose stock this one sells.
	Part string
	// MadeSKU is what an import of items would have called it, if it had no SKU of its own, or shared that.
	MadeSKU string
	// Branches has what the export says of each location, for a shop that has those. Stock is then nil.
	Branches []Branch
}

// A Branch is a listing at one of the shop's locations.
type Branch struct {
	Location string // Its id.
	Price    *int64 // Nil for the listing's.
	Active   *bool
	Stock    *int64
	// HasPrice means that the export has a column for a price there, if only a blank one.
	HasPrice bool
}

// A Format is one program's export.
type Format struct {
	Name    string // As --format takes it.
	Program string
	Layout  sheet.Layout

	// unkept matches the keys of headings that say something about selling which till has no place for.
	unkept *regexp.Regexp
	read   func(*reader) error
}

var formats = []*Format{shopify, wooCommerce, square}

// Named returns the format with a name.
func Named(name string) (*Format, error) {
	for _, format := range formats {
		if format.Name == cell.Word(name) {
			return format, nil
		}
	}
	return nil, fmt.Errorf("--format must be shopify, woocommerce or square, not %q", name)
}

// Recognise returns the format whose headings a text has, or nil.
func Recognise(text sheet.Text) *Format {
	for _, format := range formats {
		if table, _ := text.Find(format.Layout); table != nil { // Any other fault is for the reader to report.
			return format
		}
	}
	return nil
}

// HasLocations reports whether the format's stock and prices are by location.
func (f *Format) HasLocations() bool { return f == square || f == ShopifyInventory }

// What --prices takes.
const (
	RegularPrices = "regular"
	SalePrices    = "sale"
)

// An Export is a table in one of the formats, and what it takes to read it.
type Export struct {
	Table            *sheet.Table
	Locale           *cell.Locale
	Report           *sheet.Report
	Location, Prices string
	Chain            Chain     // Nil for a shop with no locations.
	Absent           []string  // The fields that the user says it lacks.
	Now              time.Time // Decides which sale prices are in force.
}

// Read passes on each listing. Rows that are faulty or left out go to the export's report.
func (f *Format) Read(export Export, each func(Listing)) error {
	r := &reader{Export: export, format: f, each: each}
	err := f.read(r)
	if err == nil && f.unkept != nil {
		err = export.Table.CheckUnknown(f.Layout, export.Absent)
		r.noteUnkept()
	}
	return err
}

// field is short for a field and its headings, newer and older.
func field(name string, headings ...string) sheet.Field {
	return sheet.Field{Name: name, Headings: headings, Shares: true}
}
