package catalogue

import (
	"context"
	"encoding/csv"
	"io"
	"iter"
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
}

// ExportItems writes the items that pass the filters, in a form that imports again unchanged.
func (c *Remote) ExportItems(ctx context.Context, out Output, filters Filters) error {
	return exportItems(out, &cell.Locale{Zone: c.zone}, c.items(ctx, client.ItemQuery{Product: filters.Product}))
}

func exportItems(out Output, l *cell.Locale, items iter.Seq2[*client.Item, error]) error {
	return export(out, itemColumns.names(), items, func(item *client.Item) [][]string {
		var cells []string
		for _, c := range itemColumns {
			cells = append(cells, c.format(l, item))
		}
		return [][]string{cells}
	})
}

// ExportSales writes a row for each business day and payment.
func (c *Remote) ExportSales(ctx context.Context, out Output, filters Filters) error {
	days := c.shop.Sales(ctx, client.SalesQuery{From: filters.From, To: filters.To})
	header := []string{"date", "payment", "orders", "total", "refunded", "points", "points_refunded"}
	return export(out, header, days, func(d *client.Sales) [][]string {
		return [][]string{append([]string{string(d.Date), string(d.Payment)}, numbers(d.Orders, d.Total, d.Refunded, d.Points, d.PointsRefunded)...)}
	})
}

// ExportRefunds writes a row for each refund that was made on the filters' days, newest first.
func (c *Remote) ExportRefunds(ctx context.Context, out Output, filters Filters) error {
	header := []string{
		"seq", "date", "at", "order_id", "customer", "payment", "lines", "restock", "reason", "quantity", "total", "points", "amount", "unearned",
	}
	l := &cell.Locale{Zone: c.zone}
	refunds := c.shop.Refunds(ctx, client.RefundQuery{From: filters.From, To: filters.To})
	return export(out, header, refunds, func(r *client.ListedRefund) [][]string {
		var lines []string
		var units int64
		for _, line := range r.Lines {
			lines, units = append(lines, cell.OfNumber(line.Quantity)+" x "+line.SKU), units+line.Quantity
		}
		return [][]string{append([]string{
			cell.OfNumber(r.Seq), string(r.Date), l.OfTime(r.At), r.OrderID, cell.OfText(r.Customer), string(r.Payment),
			strings.Join(lines, "; "), strconv.FormatBool(r.Restock), cell.OfText(r.Reason),
		}, numbers(units, r.Total, r.Points, r.Amount, r.Unearned)...)}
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
