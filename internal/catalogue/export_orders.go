package catalogue

import (
	"context"
	"slices"

	"till/client"
	"till/internal/catalogue/cell"
)

// allStatuses asks for the orders that were never confirmed too.
const allStatuses = "all"

// ExportOrders writes a row for each line of the orders that pass the filters, newest first.
// With no status, those are the ones that were ever confirmed. No amount is repeated,
// so every column of amounts can be summed.
func (c *Remote) ExportOrders(ctx context.Context, out Output, filters Filters) error {
	header := []string{
		"id", "created_at", "confirmed_at", "business_date", "status", "customer", "payment", "reference", "payment_reference",
		"sku", "quantity", "unit_price", "amount", "refunded_quantity", "refunded_amount",
		"subtotal", "discount", "points", "due", "earned", "points_refunded", "unearned", "coupon", "replaces", "choice", "uses",
		"waitlist", "entry", "commitment", "location",
	}
	l := &cell.Locale{Zone: c.zone}
	query := client.OrderQuery{From: filters.From, To: filters.To, Customer: filters.Customer, Location: filters.Location, SKU: filters.SKU}
	if filters.Status != allStatuses {
		query.Status = filters.Status
	}
	return export(out, header, c.shop.Orders(ctx, query), func(o *client.Order) (rows [][]string) {
		var confirmedAt string
		if !o.ConfirmedAt.IsZero() {
			confirmedAt = l.OfTime(o.ConfirmedAt)
		} else if filters.Status == "" {
			return nil
		}
		for i, s := range shares(o) {
			line := o.Lines[i]
			rows = append(rows, slices.Concat(
				[]string{
					o.ID, l.OfTime(o.CreatedAt), confirmedAt, string(o.BusinessDate), string(o.Status), cell.OfText(o.Customer),
					string(o.Payment), cell.OfText(o.Reference), cell.OfText(o.PaymentReference), cell.OfText(line.SKU),
				},
				numbers(line.Quantity, line.UnitPrice, s.paid, line.Refunded, s.refunded),
				numbers(s.paid+line.Discount, line.Discount, s.points, s.paid-s.points, s.earned, s.pointsRefunded, s.unearned),
				[]string{cell.OfText(o.Coupon), o.Replaces, cell.OfNumber(o.Choice), partCells.format(l, line.Uses)},
				[]string{cell.OfText(o.Waitlist), cell.OfText(o.Entry), cell.OfText(o.Commitment), cell.OfText(o.Location)},
			))
		}
		return rows
	})
}

// A share is a line's part of its order's amounts.
type share struct {
	paid, refunded, points, pointsRefunded, earned, unearned int64
}

// shares divides an order's amounts over its lines. What belongs to no line, such as points or the
// refund of a total, fills the lines from the first.
func shares(o *client.Order) []share {
	left := share{points: o.Points, earned: o.Earned}
	for _, refund := range o.Refunds {
		left.refunded += refund.Total
		left.pointsRefunded += refund.Points
		left.unearned += refund.Unearned
	}
	shares := make([]share, len(o.Lines))
	for i, line := range o.Lines {
		s := &shares[i]
		s.paid = line.Quantity*line.UnitPrice - line.Discount
		s.refunded = take(&left.refunded, s.paid*line.Refunded/line.Quantity) // As a refund prices units.
	}
	for i := range shares {
		s := &shares[i]
		s.refunded += take(&left.refunded, s.paid-s.refunded)
		s.points, s.pointsRefunded = take(&left.points, s.paid), take(&left.pointsRefunded, s.refunded)
		s.earned, s.unearned = take(&left.earned, o.Earned), take(&left.unearned, o.Earned)
	}
	return shares
}

func take(from *int64, most int64) int64 {
	taken := min(*from, most)
	*from -= taken
	return taken
}
