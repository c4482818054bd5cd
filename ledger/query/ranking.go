package query

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
)

var (
	unitsOfShop, unitsAtLocation = sqlFile("units"), sqlFile("units_at_location")
	bestItems, bestProducts      = sqlFile("best_items"), sqlFile("best_products")
)

// Ranking returns a page of best sellers.
func (q *Queries) Ranking(ctx context.Context, number int32, page shop.RankingPage) ([]shop.BestSeller, error) {
	return BestSellers(ctx, q.pools.Reads, number, page)
}

// BestSellers is Ranking, in a pool or a transaction.
func BestSellers(ctx context.Context, in pg.Querier, number int32, page shop.RankingPage) ([]shop.BestSeller, error) {
	sql, units := bestItems, unitsOfShop
	args := []any{number, page.From.Date(), page.To.Date(), page.Skip, page.Limit}
	if page.ByProduct {
		sql = bestProducts
	}
	if page.Location != "" {
		units, args = unitsAtLocation, append(args, page.Location)
	}
	rank := page.Skip
	return pg.Collect(ctx, in, func(row pgx.Row) (r shop.BestSeller, err error) {
		rank++
		r.Rank = rank
		err = row.Scan(&r.SKU, &r.Name, &r.Units, &r.Product)
		return r, err
	}, strings.Replace(sql, "{units}", units, 1), args...)
}
