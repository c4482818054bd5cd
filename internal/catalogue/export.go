package catalogue

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"till/client"
	"till/internal/catalogue/cell"
)

// Without it, Excel reads UTF-8 in the machine's legacy encoding.
const byteOrderMark = "\uFEFF"

// An Output is where an export goes.
type Output struct {
	Writer    io.Writer
	Separator rune
}

// Filters narrow an export. Each export goes by those that its list has.
type Filters struct {
	From, To client.Date
	Status   client.OrderStatus
	Customer string
	Product  string
	Location string
	SKU      string
	GroupBy  string // Of sales: location or sku.
}

// ExportItems writes the items that pass the filters, in a form that imports again unchanged. That of one location
// has a column which says so, and keeps its prices from being imported as every location's.
func (c *Remote) ExportItems(ctx context.Context, out Output, filters Filters) error {
	key, err := c.till.OwnKey(ctx)
	if err != nil {
		return err
	}
	var more columns[client.Item]
	if filters.Location != "" || key.Location != "" {
		more = append(more, readOnly("location", idCells, func(i *client.Item) *string { return &i.Location }))
	}
	return exportItems(out, &cell.Locale{Zone: c.zone}, c.items(ctx, client.ItemQuery{Product: filters.Product, Location: filters.Location}), more...)
}

func exportItems(out Output, l *cell.Locale, items iter.Seq2[*client.Item, error], more ...column[client.Item]) error {
	all := slices.Concat(itemColumns, more)
	return export(out, all.names(), items, func(item *client.Item) [][]string {
		var cells []string
		for _, c := range all {
			cells = append(cells, c.format(l, item))
		}
		return [][]string{cells}
	})
}

// ExportSales writes a row for each business day and payment, also for each location, or else for each day and item.
func (c *Remote) ExportSales(ctx context.Context, out Output, filters Filters) error {
	list, query := c.shop.Sales, client.SalesQuery{From: filters.From, To: filters.To, Location: filters.Location}
	switch filters.GroupBy {
	case "":
	case "location":
		list = c.shop.SalesByLocation
	case "sku":
		return exportItemSales(out, c.shop.SalesBySKU(ctx, query))
	default:
		return errors.New("--group-by must be location or sku")
	}
	header := []string{"date", "payment", "orders", "total", "refunded", "points", "points_refunded", "location"}
	return export(out, header, list(ctx, query), func(d *client.Sales) [][]string {
		return [][]string{slices.Concat(
			[]string{string(d.Date), string(d.Payment)}, numbers(d.Orders, d.Total, d.Refunded, d.Points, d.PointsRefunded), []string{cell.OfText(d.Location)},
		)}
	})
}

func exportItemSales(out Output, sales iter.Seq2[*client.ItemSales, error]) error {
	return export(out, []string{"date", "sku", "units", "total", "units_refunded", "refunded"}, sales, func(s *client.ItemSales) [][]string {
		return [][]string{append([]string{string(s.Date), cell.OfText(s.SKU)}, numbers(s.Units, s.Total, s.UnitsRefunded, s.Refunded)...)}
	})
}

// ExportRefunds writes a row for each refund that was made on the filters' days, newest first.
func (c *Remote) ExportRefunds(ctx context.Context, out Output, filters Filters) error {
	header := []string{
		"seq", "date", "at", "order_id", "customer", "payment", "lines", "restock", "reason", "quantity", "total", "points", "amount", "unearned",
		"location", "order_location",
	}
	l := &cell.Locale{Zone: c.zone}
	refunds := c.shop.Refunds(ctx, client.RefundQuery{From: filters.From, To: filters.To, Location: filters.Location, SKU: filters.SKU})
	return export(out, header, refunds, func(r *client.ListedRefund) [][]string {
		var lines []string
		var units int64
		for _, line := range r.Lines {
			lines, units = append(lines, cell.OfNumber(line.Quantity)+" x "+line.SKU), units+line.Quantity
		}
		return [][]string{slices.Concat([]string{
			cell.OfNumber(r.Seq), string(r.Date), l.OfTime(r.At), r.OrderID, cell.OfText(r.Customer), string(r.Payment),
			strings.Join(lines, "; "), strconv.FormatBool(r.Restock), cell.OfText(r.Reason),
		}, numbers(units, r.Total, r.Points, r.Amount, r.Unearned), []string{cell.OfText(r.Location), cell.OfText(r.OrderLocation)})}
	})
}

func numbers(values ...int64) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = cell.OfNumber(value)
	}
	return cells
}

// export streams the list. A list that is refused outright leaves the output empty.
func export[T any](out Output, header []string, list iter.Seq2[T, error], rows func(T) [][]string) error {
	writer := csv.NewWriter(out.Writer)
	writer.Comma, writer.UseCRLF = out.Separator, true
	header[0] = byteOrderMark + header[0]
	if err := writer.Write(header); err != nil {
		return err
	}
	for element, err := range list {
		if err != nil {
			return err
		}
		for _, cells := range rows(element) {
			if err := writer.Write(cells); err != nil {
				return err
			}
		}
	}
	writer.Flush()
	return writer.Error()
}
