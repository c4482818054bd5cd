package catalogue

import (
	"context"
	"encoding/csv"
	"io"
	"iter"

	"till/client"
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
func (c *Clerk) ExportItems(ctx context.Context, out Output, filters Filters) error {
	return exportItems(out, locale{zone: c.zone}, c.items(ctx, client.ItemQuery{Product: filters.Product}))
}

func exportItems(out Output, l locale, items iter.Seq2[*client.Item, error]) error {
	var header []string
	for _, c := range itemColumns {
		header = append(header, c.name)
	}
	return export(out, header, items, func(item *client.Item) [][]string {
		var cells []string
		for _, c := range itemColumns {
			cells = append(cells, c.format(l, item))
		}
		return [][]string{cells}
	})
}

// ExportOrders writes a row for each line of the orders that pass the filters, newest first.
// No amount is repeated, so every column of amounts can be summed.
func (c *Clerk) ExportOrders(ctx context.Context, out Output, filters Filters) error {
	header := []string{
		"id", "created_at", "confirmed_at", "business_date", "status", "customer", "payment", "reference", "payment_reference",
		"sku", "quantity", "unit_price", "amount", "refunded_quantity", "refunded_amount",
	}
	l := locale{zone: c.zone}
	orders := c.shop.Orders(ctx, client.OrderQuery{From: filters.From, To: filters.To, Status: filters.Status, Customer: filters.Customer})
	return export(out, header, orders, func(o *client.Order) (rows [][]string) {
		var confirmedAt string
		if !o.ConfirmedAt.IsZero() {
			confirmedAt = l.timeCell(o.ConfirmedAt)
		}
		for _, line := range o.Lines {
			rows = append(rows, []string{
				o.ID, l.timeCell(o.CreatedAt), confirmedAt, string(o.BusinessDate), string(o.Status),
				textCell(o.Customer), string(o.Payment), textCell(o.Reference), textCell(o.PaymentReference),
				textCell(line.SKU), numberCell(line.Quantity), numberCell(line.UnitPrice), numberCell(line.Quantity * line.UnitPrice),
				numberCell(line.Refunded), numberCell(line.Refunded * line.UnitPrice),
			})
		}
		return rows
	})
}

// ExportSales writes a row for each business day and payment.
func (c *Clerk) ExportSales(ctx context.Context, out Output, filters Filters) error {
	days := c.shop.Sales(ctx, client.SalesQuery{From: filters.From, To: filters.To})
	return export(out, []string{"date", "payment", "orders", "total", "refunded"}, days, func(d *client.Sales) [][]string {
		return [][]string{{string(d.Date), string(d.Payment), numberCell(d.Orders), numberCell(d.Total), numberCell(d.Refunded)}}
	})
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
