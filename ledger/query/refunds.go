package query

import (
	"context"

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
	Reason *string `json:"reason"` // In place of the refund's own, which is never null.
}

// Refunds returns those made before a day and seq and since another day, newest first.
func (q *Queries) Refunds(ctx context.Context, number int32, beforeDay shop.Day, beforeSeq int64, from shop.Day, limit int) ([]Refund, error) {
	reader := record.NewReader()
	return pg.Collect(ctx, q.pools.Reads, func(row pgx.Row) (Refund, error) {
		e, err := reader.Event(row)
		if err != nil {
			return Refund{}, err
		}
		listed := Refund{Seq: e.Seq, Date: e.Day, OrderID: e.Order.ID, Customer: e.Order.Customer, Payment: e.Order.Payment, Refund: *e.Order.LastRefund()}
		if reason := listed.Refund.Reason; reason != "" {
			listed.Reason = &reason
		}
		return listed, nil
	}, refundsBefore, number, beforeDay.Date(), beforeSeq, from.Date(), limit)
}
