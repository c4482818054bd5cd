package shop

import (
	"regexp"
	"slices"
	"strings"
)

// MaxCouponSKUs is how many a coupon may name, and how many products.
const MaxCouponSKUs = 100

// A Coupon is what a seller says about a code. It has PercentOff, AmountOff or BasisPointsOff.
type Coupon struct {
	PercentOff         *int64    `json:"percent_off"`
	AmountOff          *int64    `json:"amount_off"`
	SKUs               *[]string `json:"skus"`
	MinTotal           *int64    `json:"min_total"`
	MaxUses            *int64    `json:"max_uses"`
	MaxUsesPerCustomer *int64    `json:"max_uses_per_customer"`
	StartsAt           *Instant  `json:"starts_at"`
	EndsAt             *Instant  `json:"ends_at"`
	Active             bool      `json:"active"`
	BasisPointsOff     *int64    `json:"basis_points_off"`
	Products           *[]string `json:"products"`
	Locations          *[]string `json:"locations"`
}

// A CouponListing is a coupon as the API shows it.
type CouponListing struct {
	Code string `json:"code"`
	Coupon
	Uses int64 `json:"uses"`
}

var couponCode = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// CouponCode returns a code as it is kept, given how someone typed it.
func CouponCode(typed string) (code string, ok bool) {
	typed = strings.TrimSpace(typed)
	return strings.ToUpper(typed), couponCode.MatchString(typed)
}

// Flaw says which of the terms do not go together, or is empty.
func (c *Coupon) Flaw() Cause {
	kinds := slices.DeleteFunc([]*int64{c.PercentOff, c.AmountOff, c.BasisPointsOff}, func(off *int64) bool { return off == nil })
	switch {
	case len(kinds) != 1:
		return NotOneKindOff
	case c.StartsAt != nil && c.EndsAt != nil && *c.EndsAt <= *c.StartsAt:
		return EndsTooEarly
	default:
		return ""
	}
}

// Covers reports whether the coupon is for an item, which may have no product.
func (c *Coupon) Covers(sku string, product *string) bool {
	return c.SKUs == nil && c.Products == nil || c.SKUs != nil && slices.Contains(*c.SKUs, sku) ||
		c.Products != nil && product != nil && slices.Contains(*c.Products, *product)
}

// Off returns the discount on lines that cost so much together.
func (c *Coupon) Off(covered int64) int64 {
	if c.PercentOff != nil {
		return covered * *c.PercentOff / 100
	} else if c.BasisPointsOff != nil {
		return covered * *c.BasisPointsOff / MaxBasisPoints
	}
	return min(*c.AmountOff, covered)
}
