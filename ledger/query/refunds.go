package query

import (
	"context"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/ledger/record"
	"till/shop"
)

var refundsBefore = sqlFile("refunds")

// A Refund is a refund with its order.
type Refund struct {
	Seq      int64        `json:"seq"`
	Date     shop.Day     `json:"date"`
	OrderID  uuid.UUID    `json:"order_id"`
	Customer string       `json:"customer"`
	Payment  shop.Payment `json:"payment"`
	shop.Refund
	Reason        *string `json:"reason"`   // In place of the refund's own, which is never null.
	Location      *string `json:"location"` // Likewise.
	OrderLocation *string `json:"order_location"`
}

// A RefundSearch picks those made before a day and seq and since another day. A zero field does not filter.
type RefundSearch struct {
	BeforeDay, From shop.Day
	BeforeSeq       int64
	// Location is that of their orders.
	Location string
	Limit    int
}

// Refunds returns some, newest first.
func (q *Queries) Refunds(ctx context.Context, number int32, search RefundSearch) ([]Refund, error) {
	there, args := "", []any{number, search.BeforeDay.Date(), search.BeforeSeq, search.From.Date(), search.Limit}
	if search.Location != "" {
		there, args = "AND location = $6", append(args, search.Location)
	}
	reader := record.NewReader()
	return pg.Collect(ctx, q.pools.Reads, func(row pgx.Row) (Refund, error) {
		e, err := reader.Event(row)
		if err != nil {
			return Refund{}, err
		}
		listed := Refund{Seq: e.Seq, Date: e.Day, OrderID: e.Order.ID, Customer: e.Order.Customer, Payment: e.Order.Payment, Refund: *e.Order.LastRefund()}
		listed.Reason, listed.Location, listed.OrderLocation = orNull(listed.Refund.Reason), orNull(listed.Refund.Location), orNull(e.Order.Location)
		return listed, nil
	}, strings.Replace(refundsBefore, "{there}", there, 1), args...)
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
