package catalogue

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"till/internal/catalogue/cell"
	"till/internal/catalogue/foreign"
	"till/internal/catalogue/sheet"
	"till/shop"
)

// A stockRow has either a count or a number to add.
type stockRow struct {
	number     int
	written    string // The SKU as the file has it.
	sku        string // As the shop has it.
	location   string // An id, or empty for an item's one stock.
	count, add *int64
}

// A stock is an item's at one location, or its only one.
type stock struct{ sku, location string }

func (r *stockRow) stock() stock { return stock{r.sku, r.location} }

func (s stock) String() string { return strconv.Quote(s.sku) + s.where() }

func (s stock) where() string {
	if s.location == "" {
		return ""
	}
	return " at " + s.location
}

var (
	stockColumns = columns[stockRow]{
		required("sku", idCells, func(r *stockRow) *string { return &r.written }),
		optional("count", nullable(countCells(0)), nil, func(r *stockRow) **int64 { return &r.count }),
		optional("add", nullable(countCells(-shop.MaxStock)), nil, func(r *stockRow) **int64 { return &r.add }),
	}
	stockLayout = stockColumns.layout("sku, and count or add", itemColumns.names()...)
	// In a shop with no locations, a column of that name may mean a shelf.
	chainStockLayout = append(slices.Clip(stockColumns), optional("location", nameCells, "", func(r *stockRow) *string { return &r.location })).
				layout("sku, and count or add", itemColumns.names()...)

	totalWords = []string{
		"total", "totals", "subtotal", "grand total", "sum", "summe", "gesamt", "somme", "suma", "totale", "totaal", "합계", "合計", "总计", "итого",
	}
)

// readStock returns a file's rows. Their faults are in the reading's report.
func readStock(source Source, zone *time.Location, shelf *shelf, chain locations) (r *reading, rows []stockRow, err error) {
	if source.Format != "" {
		return readForeignStock(source, zone, shelf, chain)
	}
	layout, usual := stockLayout, chain.ofKey
	if len(chain.all) > 0 {
		layout = chainStockLayout
		layout.Needs = stockLayout.Needs
	}
	given, err := chain.takeFlag(&source)
	if err != nil {
		return nil, nil, err
	}
	if r, err = source.open(layout, zone); err != nil {
		return nil, nil, err
	} else if given != "" && r.table.Has("location") {
		return nil, nil, errors.New("--location is for a file with no column of locations")
	}
	r.doubtGrouping()
	for row := range r.table.Rows(&r.report) {
		adjustment, ok := readStockRow(r, row, shelf)
		if !ok {
			continue
		}
		if adjustment.location = cmp.Or(given, usual); !cell.IsBlank(row.Cell("location")) {
			if adjustment.location, err = chain.Typed(row.Cell("location")); err != nil {
				r.report.FailCell(row, "location", err)
				continue
			}
		}
		rows = append(rows, adjustment)
	}
	return r, rows, nil
}

func readStockRow(r *reading, row sheet.Row, shelf *shelf) (adjustment stockRow, ok bool) {
	switch sku := cell.Tidy(row.Cell("sku")); {
	case shelf.items[sku] == nil && slices.ContainsFunc(row.Cells(), func(text string) bool {
		return isTotal(text) && (sku == "" || sku == cell.Tidy(text))
	}):
		r.report.Skip("it is a total", row.Number, sku)
		return adjustment, false
	case cell.IsBlank(row.Cell("count") + row.Cell("add")):
		r.report.Skip("it has no number, so its stock is left as it is", row.Number, sku)
		return adjustment, false
	}
	adjustment.number, ok = row.Number, true
	for _, c := range stockColumns {
		ok = c.set(r, row, &adjustment) && ok
	}
	if !ok {
		return adjustment, false
	}
	if adjustment.count != nil && adjustment.add != nil {
		r.report.Fail("row %d: %q needs either a count or a number to add, and not both", row.Number, adjustment.written)
		return adjustment, false
	}
	adjustment.sku, ok = shelf.match(adjustment.written, row.Cell("sku"), row.Number, &r.report)
	return adjustment, ok
}

func isTotal(text string) bool {
	return slices.Contains(totalWords, strings.TrimRight(cell.Word(text), ": "))
}

// readForeignStock takes the counts of Shopify's inventory, or those that another program has among its products.
func readForeignStock(source Source, zone *time.Location, shelf *shelf, chain locations) (_ *reading, rows []stockRow, err error) {
	format, err := foreign.Named(source.Format)
	if err != nil {
		return nil, nil, err
	}
	if format.Name == foreign.ShopifyInventory.Name {
		format = foreign.ShopifyInventory
	}
	var given string
	if !format.HasLocations() {
		if given, err = chain.takeFlag(&source); err != nil {
			return nil, nil, err
		} else if source.Location != "" {
			return nil, nil, errNoLocations
		}
	}
	source.Decimals, source.Prices = new(shop.MaxCurrencyDecimals), foreign.RegularPrices // Prices are read, and not used.
	source.shopDecimals = nil
	file, err := openFormat(source, format, zone)
	if err != nil {
		return nil, nil, err
	}
	file.locations = chain
	err = file.list(time.Now(), func(listing foreign.Listing) {
		written := listing.SKU
		if shelf.items[listing.MadeSKU] != nil {
			written = listing.MadeSKU
		}
		sku, ok := shelf.match(written, written, listing.Row, &file.report)
		branches := listing.Branches
		if branches == nil {
			branches = []foreign.Branch{{Location: cmp.Or(given, chain.ofKey), Stock: listing.Stock}}
		}
		for _, branch := range branches {
			row := stockRow{number: listing.Row, written: written, sku: sku, location: branch.Location, count: branch.Stock}
			switch item, name := shelf.items[sku], cmp.Or(sku, listing.Name)+row.stock().where(); {
			case row.count == nil || item != nil && item.Unlimited:
				file.report.Skip("it has no stock of its own", listing.Row, name)
			case item != nil && !item.ByLocation && row.location != "":
				file.report.Skip("it has one stock for the whole shop, which one location's count must not replace", listing.Row, name)
			case ok:
				rows = append(rows, row)
			}
		}
	})
	return file.reading, rows, err
}
