package catalogue

import (
	"cmp"
	"errors"
	"fmt"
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
	format   *foreign.Format // Nil for till's own.
	location string
}

func openItems(source Source, zone *time.Location) (*itemFile, error) {
	file := &itemFile{location: source.Location}
	layout := itemLayout
	if source.Format != "" {
		var err error
		if file.format, err = foreign.Named(source.Format); err != nil {
			return nil, err
		}
		layout, source.Decimals = file.format.Layout, cmp.Or(source.Decimals, source.shopDecimals)
		if source.Decimals == nil {
			return nil, errNoDecimals
		}
	}
	if source.Location != "" && (file.format == nil || !file.format.HasLocations()) {
		return nil, errors.New("--location goes only with --format square")
	}
	text, err := source.read()
	if err != nil {
		return nil, err
	}
	table, err := source.find(text, layout)
	if file.format == nil || err != nil {
		if err := file.suggestFormat(source, text, table, err); err != nil {
			return nil, err
		}
	}
	if file.reading = source.start(table, zone); file.format == nil {
		file.noteIgnored()
	}
	return file, nil
}

// suggestFormat looks for another program's headings. Some have SKU and Price among them, so such
// a file may pass for till's own. It returns the error, if any, that the file is refused with.
func (f *itemFile) suggestFormat(source Source, text sheet.Text, table *sheet.Table, found error) error {
	likely := foreign.Recognise(text)
	if likely == nil || likely == f.format {
		return found
	}
	advice := fmt.Sprintf("the file has the headings of %s's export; pass --format %s", likely.Program, likely.Name)
	if found == nil && (len(source.Columns) > 0 || table.Has("name") && table.Has("price")) {
		fmt.Fprintf(source.Notes, "Reading till's own columns, though %s to read it as that.\n", advice)
		return nil
	}
	return errors.New(advice)
}
