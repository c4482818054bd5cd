package catalogue

import (
	"cmp"
	"slices"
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
	count, add *int64
}

var (
	stockColumns = columns[stockRow]{
		required("sku", idCells, func(r *stockRow) *string { return &r.written }),
		optional("count", nullable(countCells(0)), nil, func(r *stockRow) **int64 { return &r.count }),
		optional("add", nullable(countCells(-shop.MaxStock)), nil, func(r *stockRow) **int64 { return &r.add }),
	}
	stockLayout = stockColumns.layout("sku, and count or add", itemColumns.names()...)

	totalWords = []string{
		"total", "totals", "subtotal", "grand total", "sum", "summe", "gesamt", "somme", "suma", "totale", "totaal", "합계", "合計", "总计", "итого",
	}
)

// readStock returns a file's rows. Their faults are in the reading's report.
func readStock(source Source, zone *time.Location, shelf *shelf) (r *reading, rows []stockRow, err error) {
	if source.Format != "" {
		return readForeignStock(source, zone, shelf)
	}
	if r, err = source.open(stockLayout, zone); err != nil {
		return nil, nil, err
	}
	r.doubtGrouping()
	for row := range r.table.Rows(&r.report) {
		if adjustment, ok := readStockRow(r, row, shelf); ok {
			rows = append(rows, adjustment)
		}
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
func readForeignStock(source Source, zone *time.Location, shelf *shelf) (_ *reading, rows []stockRow, err error) {
	format, err := foreign.Named(source.Format)
	if err != nil {
		return nil, nil, err
	}
	if format.Name == foreign.ShopifyInventory.Name {
		format = foreign.ShopifyInventory
	}
	source.Decimals, source.Prices = new(shop.MaxCurrencyDecimals), foreign.RegularPrices // Prices are read, and not used.
	source.shopDecimals = nil
	file, err := openFormat(source, format, zone)
	if err != nil {
		return nil, nil, err
	}
	err = file.list(time.Now(), func(listing foreign.Listing) {
		written := listing.SKU
		if shelf.items[listing.MadeSKU] != nil {
			written = listing.MadeSKU
		}
		sku, ok := shelf.match(written, written, listing.Row, &file.report)
		if item := shelf.items[sku]; listing.Stock == nil || item != nil && item.Unlimited {
			file.report.Skip("it has no stock of its own", listing.Row, cmp.Or(sku, listing.Name))
		} else if ok {
			rows = append(rows, stockRow{number: listing.Row, written: written, sku: sku, count: listing.Stock})
		}
	})
	return file.reading, rows, err
}
