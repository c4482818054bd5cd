package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/ledger"
	"till/shop"
	"till/shop/plan"
)

type couponBody struct {
	PercentOff         *int64     `json:"percent_off"`
	AmountOff          *int64     `json:"amount_off"`
	SKUs               *[]string  `json:"skus"`
	MinTotal           *int64     `json:"min_total"`
	MaxUses            *int64     `json:"max_uses"`
	MaxUsesPerCustomer *int64     `json:"max_uses_per_customer"`
	StartsAt           *time.Time `json:"starts_at"`
	EndsAt             *time.Time `json:"ends_at"`
	Active             *bool      `json:"active"`
	BasisPointsOff     *int64     `json:"basis_points_off"`
	Products           *[]string  `json:"products"`
	Locations          *[]string  `json:"locations"`

	// Ignored, so that a coupon can be read, edited and saved.
	Code jsontext.Value `json:"code"`
	Uses jsontext.Value `json:"uses"`
}

func (b *couponBody) check(c *call) shop.Coupon {
	coupon := shop.Coupon{
		PercentOff:         c.optionalNumber("percent_off", b.PercentOff, 1, 100),
		AmountOff:          c.optionalNumber("amount_off", b.AmountOff, 1, shop.MaxAmount),
		SKUs:               b.SKUs,
		MinTotal:           c.optionalNumber("min_total", b.MinTotal, 0, shop.MaxAmount),
		MaxUses:            c.optionalNumber("max_uses", b.MaxUses, 1, shop.MaxStock),
		MaxUsesPerCustomer: c.optionalNumber("max_uses_per_customer", b.MaxUsesPerCustomer, 1, shop.MaxStock),
		StartsAt:           c.instant("starts_at", b.StartsAt),
		EndsAt:             c.instant("ends_at", b.EndsAt),
		Active:             b.Active == nil || *b.Active,
		BasisPointsOff:     c.optionalNumber("basis_points_off", b.BasisPointsOff, 1, shop.MaxBasisPoints),
		Products:           b.Products,
		Locations:          b.Locations,
	}
	c.names("skus", b.SKUs, shop.MaxCouponSKUs, c.opaque)
	c.names("products", b.Products, shop.MaxCouponSKUs, c.opaque)
	c.names("locations", b.Locations, shop.MaxLocations, func(field, id string) string { return c.location(field, &id) })
	return coupon
}

// names checks a list that may be left out.
func (c *call) names(field string, sent *[]string, most int, check func(field, name string) string) {
	if sent == nil {
		return
	}
	c.require(len(*sent) >= 1 && len(*sent) <= most, field, fmt.Sprintf("must have 1 to %d entries, or be left out for all", most))
	for i := 0; i < len(*sent) && c.ok(); i++ {
		check(fmt.Sprintf("%s[%d]", field, i), (*sent)[i])
	}
}

func (c *call) couponCode(field, typed string) string {
	code, ok := shop.CouponCode(typed)
	c.require(ok, field, "must be 1 to 64 letters from A to Z, digits, - or _")
	return code
}

func (*Server) saveCoupon(c *call) error {
	var (
		body couponBody
		sent map[string]jsontext.Value
	)
	code := c.couponCode("code", c.path("code"))
	if c.decode(&body); c.ok() {
		c.decode(&sent)
	}
	kept := []string{"products", "locations"} // A program may be older than these are.
	if body.PercentOff == nil && body.AmountOff == nil {
		kept = append(kept, "basis_points_off")
	}
	return c.doCoupon(&plan.SaveCoupon{
		Code: code, Coupon: body.check(c), OnlyCreate: c.onlyCreates(), Kept: slices.DeleteFunc(kept, func(field string) bool { return sent[field] != nil }),
	})
}

func (*Server) patchCoupon(c *call) error {
	var (
		body couponBody
		sent map[string]jsontext.Value
	)
	code := c.couponCode("code", c.path("code"))
	if c.decode(&body); c.ok() {
		c.decode(&sent)
	}
	return c.doCoupon(&plan.SaveCoupon{Code: code, Coupon: body.check(c), Patch: true, Fields: slices.Sorted(maps.Keys(sent))})
}

// doCoupon has a save decided, and answers with the coupon.
func (c *call) doCoupon(save *plan.SaveCoupon) error {
	result, err := c.do(c.maybeKeyed(save))
	if err != nil {
		return err
	}
	return c.reply(createdOrOK(result.Event.Created), result.Event.Coupon)
}

func (s *Server) getCoupon(c *call) error {
	code := c.couponCode("code", c.path("code"))
	if !c.ok() {
		return c.invalid
	}
	coupon, err := engine.FromLedger(c.ctx, c.shop, func(ctx context.Context, number int32) (shop.CouponListing, error) {
		return s.Ledger.Coupon(ctx, number, code)
	})
	if c.markStale(coupon.Stale); errors.Is(err, ledger.ErrNotFound) {
		return &shop.Refusal{Code: shop.CouponNotFound}
	} else if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, coupon.Value)
}

func (s *Server) listCoupons(c *call) error {
	after, limit := c.cursor(), c.limit(defaultLimit)
	if !c.ok() {
		return c.invalid
	}
	coupons, err := engine.FromLedger(c.ctx, c.shop, func(ctx context.Context, number int32) ([]shop.CouponListing, error) {
		return s.Ledger.Coupons(ctx, number, after, limit+1)
	})
	if err != nil {
		return err
	}
	return c.replyRead(coupons.Stale, pageOf(coupons.Value, limit, func(each shop.CouponListing) string { return each.Code }))
}
