package query

import (
	"context"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
)

var (
	salesOfDays                      = sqlFile("sales")
	salesByLocation, salesAtLocation = sqlFile("sales_by_location"), sqlFile("sales_at_location")
	salesBySKU, salesBySKUAtLocation = sqlFile("sales_by_sku"), sqlFile("sales_by_sku_at_location")
)

const salesByPayment = `SELECT payment AS key, NULL, payment, orders, total::text, refunded::text, points::text, points_refunded::text
	FROM till.daily_sales WHERE shop = $1 AND day = days.day`

// A SalesPlace is where a row stands in a report.
type SalesPlace struct {
	Date shop.Day `json:"date"`
	Key  string   `json:"-"`
}

// A SalesPage asks for the rows after a place and up to a day, of the whole shop or of one location.
type SalesPage struct {
	After    SalesPlace
	To       shop.Day
	Location string
	Limit    int
}

// DaySales are one day's takings by one way of paying. The sums can outgrow an int64.
type DaySales struct {
	SalesPlace
	Payment  shop.Payment   `json:"payment"`
	Orders   int64          `json:"orders"`
	Total    jsontext.Value `json:"total"`
	Refunded jsontext.Value `json:"refunded"`
	// These are the parts of the two that were points.
	Points         jsontext.Value `json:"points"`
	PointsRefunded jsontext.Value `json:"points_refunded"`
	Location       *string        `json:"location"`
}

// ItemSales are one day's of one item, or with no SKU its refunds of a total.
type ItemSales struct {
	SalesPlace
	SKU           *string        `json:"sku"`
	Units         int64          `json:"units"`
	Total         jsontext.Value `json:"total"`
	UnitsRefunded int64          `json:"units_refunded"`
	Refunded      jsontext.Value `json:"refunded"`
}

// statement returns the query for the page, given those for a day's rows in the whole shop and at one location.
func (p SalesPage) statement(number int32, rows, rowsThere string) (sql string, args []any) {
	if args = []any{number, p.After.Date.Date(), p.After.Key, p.To.Date(), p.Limit}; p.Location != "" {
		rows, args = rowsThere, append(args, p.Location)
	}
	return strings.Replace(salesOfDays, "{rows}", rows, 1), args
}

func (p *SalesPlace) scan(row pgx.Row, rest ...any) error {
	var day time.Time
	err := row.Scan(append([]any{&day, &p.Key}, rest...)...)
	p.Date = shop.DayOf(day)
	return err
}

// Sales returns takings by day, by location if that is asked for, and by payment.
func (q *Queries) Sales(ctx context.Context, number int32, page SalesPage, byLocation bool) ([]DaySales, error) {
	rows := salesByPayment
	if byLocation {
		rows = salesByLocation
	}
	sql, args := page.statement(number, rows, salesAtLocation)
	return pg.Collect(ctx, q.pools.Reads, func(row pgx.Row) (s DaySales, err error) {
		err = s.scan(row, &s.Location, &s.Payment, &s.Orders, (*[]byte)(&s.Total), (*[]byte)(&s.Refunded), (*[]byte)(&s.Points), (*[]byte)(&s.PointsRefunded))
		if s.Payment == shop.Points {
			s.Points, s.PointsRefunded = s.Total, s.Refunded
		}
		return s, err
	}, sql, args...)
}

// SalesBySKU returns takings by day and item.
func (q *Queries) SalesBySKU(ctx context.Context, number int32, page SalesPage) ([]ItemSales, error) {
	sql, args := page.statement(number, salesBySKU, salesBySKUAtLocation)
	return pg.Collect(ctx, q.pools.Reads, func(row pgx.Row) (s ItemSales, err error) {
		err = s.scan(row, &s.SKU, &s.Units, (*[]byte)(&s.Total), &s.UnitsRefunded, (*[]byte)(&s.Refunded))
		return s, err
	}, sql, args...)
}
