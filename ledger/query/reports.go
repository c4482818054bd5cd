package query

import (
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
)

// Ranking returns the best sellers of a range of business days.
func (q *Queries) Ranking(ctx context.Context, number int32, from, to shop.Day, limit int) ([]shop.BestSeller, error) {
	return BestSellers(ctx, q.pools.Reads, number, from, to, limit)
}

// BestSellers is Ranking, in a pool or a transaction.
func BestSellers(ctx context.Context, in pg.Querier, number int32, from, to shop.Day, limit int) ([]shop.BestSeller, error) {
	return pg.Collect(ctx, in, func(row pgx.Row) (r shop.BestSeller, err error) {
		err = row.Scan(&r.Rank, &r.SKU, &r.Name, &r.Units)
		return r, err
	}, `
		SELECT row_number() OVER (ORDER BY units DESC, sku), sku,
			(SELECT definition ->> 'name' FROM till.item_definitions d WHERE shop = $1 AND d.sku = best.sku), units
		FROM (
			SELECT sku, sum(units)::bigint AS units FROM till.daily_units WHERE shop = $1 AND day BETWEEN $2 AND $3
			GROUP BY sku HAVING sum(units) > 0 ORDER BY 2 DESC, sku LIMIT $4
		) best ORDER BY 1`, number, from.Date(), to.Date(), limit)
}

// DaySales are one day's takings by one way of paying. The sums can outgrow an int64.
type DaySales struct {
	Date     shop.Day       `json:"date"`
	Payment  shop.Payment   `json:"payment"`
	Orders   int64          `json:"orders"`
	Total    jsontext.Value `json:"total"`
	Refunded jsontext.Value `json:"refunded"`
	// These are the parts of the two that were points.
	Points         jsontext.Value `json:"points"`
	PointsRefunded jsontext.Value `json:"points_refunded"`
}

// Sales returns takings by day and then payment, from just after one such pair up to a day.
func (q *Queries) Sales(ctx context.Context, number int32, afterDay shop.Day, afterPayment shop.Payment, to shop.Day, limit int) ([]DaySales, error) {
	return pg.Collect(ctx, q.pools.Reads, func(row pgx.Row) (s DaySales, err error) {
		var day time.Time
		err = row.Scan(&day, &s.Payment, &s.Orders, (*[]byte)(&s.Total), (*[]byte)(&s.Refunded),
			(*[]byte)(&s.Points), (*[]byte)(&s.PointsRefunded))
		if s.Payment == shop.Points {
			s.Points, s.PointsRefunded = s.Total, s.Refunded
		}
		s.Date = shop.DayOf(day)
		return s, err
	}, `SELECT day, payment, orders, total::text, refunded::text, points::text, points_refunded::text FROM till.daily_sales
		WHERE shop = $1 AND (day, payment) > ($2, $3) AND day <= $4 ORDER BY day, payment LIMIT $5`,
		number, afterDay.Date(), afterPayment, to.Date(), limit)
}
