package catalogue

import (
	"context"
	"encoding/csv"
	"io"
	"iter"
	"net/url"

	"till/internal/client"
	"till/shop"
)

// Without it, Excel reads UTF-8 in the machine's legacy encoding.
const byteOrderMark = "\uFEFF"

// An Output is where an export goes.
type Output struct {
	Writer    io.Writer
	Separator rune
}

// ExportItems writes the items that pass the filters, in a form that imports again unchanged.
func (s *Shop) ExportItems(ctx context.Context, out Output, filters url.Values) error {
	return exportItems(out, locale{zone: s.zone}, s.items(ctx, filters))
}

func exportItems(out Output, l locale, items iter.Seq2[shop.Listing, error]) error {
	var header []string
	for _, c := range itemColumns {
		header = append(header, c.name)
	}
	return export(out, header, items, func(item shop.Listing) [][]string {
		var cells []string
		for _, c := range itemColumns {
			cells = append(cells, c.format(l, &item))
		}
		return [][]string{cells}
	})
}

// ExportOrders writes a row for each line of the orders that pass the filters, newest first.
// No amount is repeated, so every column of amounts can be summed.
func (s *Shop) ExportOrders(ctx context.Context, out Output, filters url.Values) error {
	header := []string{
		"id", "created_at", "confirmed_at", "business_date", "status", "customer", "payment", "reference", "payment_reference",
		"sku", "quantity", "unit_price", "amount", "refunded_quantity", "refunded_amount",
	}
	l := locale{zone: s.zone}
	orders := client.List[shop.Order](ctx, s.client, client.ShopPath(s.id, "orders"), filters)
	return export(out, header, orders, func(o shop.Order) (rows [][]string) {
		var confirmedAt string
		if o.ConfirmedAt != 0 {
			confirmedAt = l.timeCell(o.ConfirmedAt)
		}
		for _, line := range o.Lines {
			rows = append(rows, []string{
				o.ID.String(), l.timeCell(o.CreatedAt), confirmedAt, o.BusinessDate.String(), string(o.Status),
				textCell(o.Customer), string(o.Payment), textCell(o.Reference), textCell(o.PaymentReference),
				textCell(line.SKU), numberCell(line.Quantity), numberCell(line.UnitPrice), numberCell(line.Quantity * line.UnitPrice),
				numberCell(line.Refunded), numberCell(line.Refunded * line.UnitPrice),
			})
		}
		return rows
	})
}

// ExportSales writes a row for each business day and payment.
func (s *Shop) ExportSales(ctx context.Context, out Output, filters url.Values) error {
	type sales struct {
		Date     string `json:"date"`
		Payment  string `json:"payment"`
		Orders   int64  `json:"orders"`
		Total    int64  `json:"total"`
		Refunded int64  `json:"refunded"`
	}
	days := client.List[sales](ctx, s.client, client.ShopPath(s.id, "sales"), filters)
	return export(out, []string{"date", "payment", "orders", "total", "refunded"}, days, func(d sales) [][]string {
		return [][]string{{d.Date, d.Payment, numberCell(d.Orders), numberCell(d.Total), numberCell(d.Refunded)}}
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
