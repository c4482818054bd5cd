package catalogue

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"till/internal/catalogue/foreign"
	"till/internal/catalogue/sheet"
)

var itemLayout = itemColumns.layout("sku and another column, such as name or price")

var errNoDecimals = errors.New("the export's prices are in the main unit, and the shop's currency_decimals is null; " +
	"give the shop a currency or currency_decimals, or pass --decimals")

// An itemFile has items, in till's own columns or as another program exports them.
type itemFile struct {
	*reading
	source    Source
	format    *foreign.Format // Nil for till's own.
	locations locations
}

func openItems(source Source, zone *time.Location) (*itemFile, error) {
	if source.Format == "" {
		return openOwnItems(source, zone)
	}
	format, err := foreign.Named(source.Format)
	if err != nil {
		return nil, err
	}
	if source.Location != "" && !format.HasLocations() {
		return nil, errNoLocations
	} else if source.Decimals = cmp.Or(source.Decimals, source.shopDecimals); source.Decimals == nil {
		return nil, errNoDecimals
	}
	return openFormat(source, format, zone)
}

func openFormat(source Source, format *foreign.Format, zone *time.Location) (*itemFile, error) {
	if !slices.Contains([]string{"", foreign.RegularPrices, foreign.SalePrices}, source.Prices) {
		return nil, errors.New("--prices must be regular or sale")
	}
	text, err := source.read()
	if err != nil {
		return nil, err
	}
	table, err := source.find(text, format.Layout)
	if err != nil {
		if likely := foreign.Recognise(text); likely != nil && likely.Name != format.Name {
			err = errors.New(adviceFor(likely))
		}
		return nil, err
	}
	return &itemFile{reading: source.start(table, zone), source: source, format: format}, nil
}

// openOwnItems looks for another program's headings too. Some have SKU and Price among them, so such a
// file may pass for till's own.
func openOwnItems(source Source, zone *time.Location) (*itemFile, error) {
	text, err := source.read()
	if err != nil {
		return nil, err
	}
	table, err := source.find(text, itemLayout)
	if likely := foreign.Recognise(text); likely != nil {
		if err != nil || len(source.Columns) == 0 && (!table.Has("name") || !table.Has("price")) {
			return nil, errors.New(adviceFor(likely))
		}
		fmt.Fprintf(source.Notes, "Reading till's own columns, though %s to read it as that.\n", adviceFor(likely))
	}
	if err != nil {
		return nil, err
	}
	r, err := source.startOwn(table, itemLayout, zone)
	return &itemFile{reading: r, source: source}, err
}

func adviceFor(format *foreign.Format) string {
	return fmt.Sprintf("the file has the headings of %s's export; pass --format %s", format.Program, format.Name)
}

// list passes on each listing of another program's export.
func (f *itemFile) list(now time.Time, each func(foreign.Listing)) error {
	export := foreign.Export{
		Table: f.table, Locale: f.locale, Report: &f.report, Now: now, Location: f.source.Location, Prices: f.source.Prices, Absent: f.source.Absent,
	}
	if len(f.locations.all) > 0 {
		export.Chain = f.locations
	}
	return f.format.Read(export, each)
}

// isOwnExport reports whether till export items wrote the table: nobody else would add these columns.
func isOwnExport(table *sheet.Table) bool {
	lacks := func(name string) bool {
		return !slices.ContainsFunc(table.Headings(), func(heading string) bool { return sheet.Key(heading) == sheet.Key(name) })
	}
	return !slices.ContainsFunc([]string{"initial_stock", "available", "held", "sold"}, lacks)
}
