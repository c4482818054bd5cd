package client

import (
	"context"
	"iter"
	"strconv"
)

// A Period is some business days, counted from today.
type Period string

// The periods.
const (
	PeriodRolling   Period = "rolling" // The shop's RankingDays, today included.
	PeriodToday     Period = "today"
	PeriodYesterday Period = "yesterday"
)

// A RankingQuery has a Period, or both From and To. Its zero value is the rolling top ten.
type RankingQuery struct {
	Period   Period
	From, To Date // Both inclusive.
	Limit    int
	Location string
	// ByProduct ranks products, where an item with none is its own.
	ByProduct bool
	// Cursor is the Next of the page before.
	Cursor string
}

// A Ranking is the best sellers of some business days.
type Ranking struct {
	Meta `json:"-"`

	From  Date   `json:"from"`
	To    Date   `json:"to"`
	Ranks []Rank `json:"data"`
	Next  string `json:"next,omitzero"` // Empty on the last page.
}

// A Rank is one row of a ranking.
type Rank struct {
	Rank  int    `json:"rank"`
	SKU   string `json:"sku"`
	Name  string `json:"name"`
	Units int64  `json:"units"`
	// Product is set in a ranking of those. SKU and Name are then its best seller's.
	Product string `json:"product,omitzero"`
}

// Ranking reads the best sellers.
func (s *ShopClient) Ranking(ctx context.Context, query RankingQuery) (*Ranking, error) {
	by := filters{"period": string(query.Period), "from": string(query.From), "to": string(query.To), "location": query.Location, "cursor": query.Cursor}
	if query.ByProduct {
		by["by"] = "product"
	}
	if query.Limit != 0 {
		by["limit"] = strconv.Itoa(query.Limit)
	}
	return fetch[Ranking](ctx, s.client, get(s.path("ranking"), by.query()))
}

// Sales are the takings of one business day in one payment.
type Sales struct {
	Meta `json:"-"`

	Date     Date    `json:"date"`
	Payment  Payment `json:"payment"`
	Orders   int64   `json:"orders"`   // Confirmed on that day.
	Total    int64   `json:"total"`    // Of those, before any refund.
	Refunded int64   `json:"refunded"` // On that day, for orders of any day.

	Points         int64 `json:"points"`          // Within Total.
	PointsRefunded int64 `json:"points_refunded"` // Within Refunded.

	// Location is empty for the whole shop, and in [ShopClient.SalesByLocation] for the orders with none.
	Location string `json:"location,omitzero"`
}

// A SalesQuery picks business days. Its zero value picks all.
type SalesQuery struct {
	From, To Date // Both inclusive.
	Location string
}

func (q SalesQuery) groupedBy(grouping string) filters {
	return filters{"from": string(q.From), "to": string(q.To), "location": q.Location, "group_by": grouping}
}

// Sales yields takings by business day and payment, oldest first.
func (s *ShopClient) Sales(ctx context.Context, query SalesQuery) iter.Seq2[*Sales, error] {
	return paged[Sales](ctx, s.client, s.path("sales"), query.groupedBy(""), 0)
}

// SalesByLocation is [ShopClient.Sales] with rows for each location.
func (s *ShopClient) SalesByLocation(ctx context.Context, query SalesQuery) iter.Seq2[*Sales, error] {
	return paged[Sales](ctx, s.client, s.path("sales"), query.groupedBy("location"), 0)
}

// ItemSales are one item's takings on one business day.
type ItemSales struct {
	Meta `json:"-"`

	Date          Date   `json:"date"`
	SKU           string `json:"sku,omitzero"` // Empty for the refunds of a total.
	Units         int64  `json:"units"`
	Total         int64  `json:"total"`
	UnitsRefunded int64  `json:"units_refunded"`
	Refunded      int64  `json:"refunded"`
}

// SalesBySKU yields takings by business day and item, oldest first.
func (s *ShopClient) SalesBySKU(ctx context.Context, query SalesQuery) iter.Seq2[*ItemSales, error] {
	return paged[ItemSales](ctx, s.client, s.path("sales"), query.groupedBy("sku"), 0)
}
