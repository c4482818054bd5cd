package query

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
)

const (
	selectCoupons = `SELECT code, terms, coalesce((SELECT uses FROM till.coupon_uses u WHERE u.shop = $1 AND u.code = c.code), 0)
		FROM till.coupons c WHERE shop = $1`
	couponsByCode = `SELECT c.* FROM unnest($2::text[]) AS asked, LATERAL (` + selectCoupons + ` AND code = asked LIMIT 1) c`
)

func scanCoupon(row pgx.Row) (coupon shop.CouponListing, err error) {
	var terms []byte
	if err := row.Scan(&coupon.Code, &terms, &coupon.Uses); err != nil {
		return coupon, err
	}
	err = json.Unmarshal(terms, &coupon.Coupon)
	return coupon, err
}

// Coupon returns one coupon.
func (q *Queries) Coupon(ctx context.Context, number int32, code string) (shop.CouponListing, error) {
	return pg.One(ctx, q.pools.Reads, scanCoupon, couponsByCode, number, []string{code})
}

// Coupons returns the coupons after the given code, in order.
func (q *Queries) Coupons(ctx context.Context, number int32, after string, limit int) ([]shop.CouponListing, error) {
	return pg.Collect(ctx, q.pools.Reads, scanCoupon, selectCoupons+` AND code > $2 ORDER BY code LIMIT $3`, number, after, limit)
}
