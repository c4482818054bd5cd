package shop

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A Coupon is what a seller says about a code. It has PercentOff or AmountOff.
type Coupon struct {
	PercentOff         *int64    `json:"percent_off"`
	AmountOff          *int64    `json:"amount_off"`
	SKUs               *[]string `json:"skus"` // Nil for all.
	MinTotal           *int64    `json:"min_total"`
	MaxUses            *int64    `json:"max_uses"`
	MaxUsesPerCustomer *int64    `json:"max_uses_per_customer"`
	StartsAt           *Instant  `json:"starts_at"`
	EndsAt             *Instant  `json:"ends_at"`
	Active             bool      `json:"active"`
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
	switch {
	case (c.PercentOff == nil) == (c.AmountOff == nil):
		return NotOneKindOff
	case c.StartsAt != nil && c.EndsAt != nil && *c.EndsAt <= *c.StartsAt:
		return EndsTooEarly
	default:
		return ""
	}
}

func (c *Coupon) covers(line *Line) bool {
	return c.SKUs == nil || slices.Contains(*c.SKUs, line.SKU)
}

// covered returns the lines that the coupon is for.
func (c *Coupon) covered(lines []Line) []Line {
	return slices.DeleteFunc(slices.Clone(lines), func(line Line) bool { return !c.covers(&line) })
}

// flaw says why the coupon is not valid for an order, or is empty.
func (c *Coupon) flaw(lines []Line, waits bool, now Instant) Cause {
	switch covered := c.covered(lines); {
	case !c.Active:
		return CouponInactive
	case c.StartsAt != nil && now < *c.StartsAt:
		return CouponEarly
	case c.EndsAt != nil && now >= *c.EndsAt:
		return CouponLate
	case len(covered) == 0:
		return CouponCoversNothing
	case c.MinTotal != nil && TotalOf(covered) < *c.MinTotal:
		return CouponUnderMinimum
	case waits && c.MaxUses != nil && *c.MaxUses > 1:
		return CouponShared
	default:
		return ""
	}
}

// discount shares the coupon's discount over the lines that it covers, in proportion. The units that
// are left over go to the largest remainders, and of equal ones to the earlier line.
func (c *Coupon) discount(lines []Line) {
	base := TotalOf(c.covered(lines))
	if base == 0 {
		return
	}
	var whole int64
	if c.PercentOff != nil {
		whole = base * *c.PercentOff / 100
	} else {
		whole = min(*c.AmountOff, base)
	}

	var places []int
	left, remainders := whole, make([]int64, len(lines))
	for i := range lines {
		if line := &lines[i]; c.covers(line) {
			line.Discount, remainders[i] = mulDiv(whole, line.Quantity*line.UnitPrice, base)
			left, places = left-line.Discount, append(places, i)
		}
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(remainders[b], remainders[a]) })
	for _, i := range places[:left] {
		lines[i].Discount++
	}
}

// checkCoupon refuses an order that cannot have the coupon that it names.
func (v *View) checkCoupon(customer, code string, lines []Line, waits bool) Verdict {
	if code == "" {
		return Verdict{}
	}
	coupon, found := v.State.Coupons[code]
	if !found {
		return refuse(CouponNotFound, "")
	}
	if cause := coupon.flaw(lines, waits, v.now()); cause != "" {
		return refuseBecause(CouponNotValid, cause)
	}
	return v.checkUses(customer, code)
}

func (v *View) checkUses(customer, code string) Verdict {
	switch coupon := v.State.Coupons[code]; {
	case coupon.MaxUses != nil && v.State.Counters[UsesOf(code)] >= *coupon.MaxUses:
		return refuse(CouponUsedUp, "")
	case coupon.MaxUsesPerCustomer != nil && v.State.Counters[OwnUsesOf(customer, code)] >= *coupon.MaxUsesPerCustomer:
		return refuseBecause(CouponUsedUp, CouponUsedByCustomer)
	default:
		return Verdict{}
	}
}
