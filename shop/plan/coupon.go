package plan

import (
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// SaveCoupon creates a coupon or replaces its terms. Its uses stay.
type SaveCoupon struct {
	Code       string
	Coupon     shop.Coupon
	OnlyCreate bool
	// Patch means that only Fields change, which are named as in JSON.
	Patch  bool
	Fields []string
	// Kept names the fields that otherwise stay as they are in a coupon that exists.
	Kept []string
}

// Describe is part of Command.
func (c *SaveCoupon) Describe() Description {
	weight := 2
	for _, names := range []*[]string{c.Coupon.SKUs, c.Coupon.Products, c.Coupon.Locations} {
		if names != nil {
			weight += len(*names) / 4
		}
	}
	return Description{Weight: weight, Writes: true, NeedsKey: true}
}

func (c *SaveCoupon) values(v values) values { return v.text("save coupon").whole(c) }

func (c *SaveCoupon) plan(p *planner) *plan {
	had, coupon := p.coupon(c.Code), c.Coupon
	switch {
	case had != nil && c.OnlyCreate:
		return refuse(shop.Refusal{Code: shop.AlreadyExists})
	case had == nil && c.Patch:
		return refuse(shop.Refusal{Code: shop.CouponNotFound})
	case c.Patch:
		coupon = patched(*had, c.Coupon, c.Fields)
	case had != nil:
		coupon = patched(c.Coupon, *had, c.Kept)
	}
	if cause := coupon.Flaw(); cause != "" {
		return refuse(shop.Refusal{Code: shop.InvalidRequest, Cause: cause})
	}
	if named := c.Coupon.Locations; named != nil {
		if ids := p.roster(); slices.ContainsFunc(*named, func(id string) bool { return !slices.Contains(ids, id) }) {
			return refuse(shop.Refusal{Code: shop.LocationNotFound})
		}
	}
	saved := event.Event{Type: event.CouponSaved, Coupon: &shop.CouponListing{Code: c.Code, Coupon: coupon}, Created: had == nil}
	return oneOf(post.Choose(draftOf(saved)))
}

// coupon returns nil for no code, too.
func (p *planner) coupon(code string) *shop.Coupon {
	if code == "" {
		return nil
	}
	coupon, _ := p.definition(shop.CouponTopic.Of(code)).(*shop.Coupon)
	if coupon != nil {
		p.goodUntil(coupon.StartsAt, coupon.EndsAt)
	}
	return coupon
}

func (c *cart) coveredBy(coupon *shop.Coupon) func(*shop.Line) bool {
	return func(line *shop.Line) bool { return coupon.Covers(line.SKU, c.itemOrNone(line.SKU).Product) }
}

func (c *cart) applyCoupon() {
	if coupon := c.coupon(c.order.Coupon); coupon != nil {
		shop.ShareDiscount(coupon.Off(shop.SubtotalOf(c.order.Lines, c.coveredBy(coupon))), c.order.Lines, c.coveredBy(coupon))
	}
}

// keepCoupon refuses an order that cannot have the coupon that it names.
func (c *cart) keepCoupon(choice *post.Choice, waits bool) {
	switch coupon := c.coupon(c.order.Coupon); {
	case c.order.Coupon == "":
	case coupon == nil:
		choice.Refuse(shop.Refusal{Code: shop.CouponNotFound})
	case c.flawOf(coupon, waits) != "":
		choice.Refuse(shop.Refusal{Code: shop.CouponNotValid, Cause: c.flawOf(coupon, waits)})
	default:
		c.keepUses(choice)
	}
}

// flawOf says why a coupon is not valid for the cart, or is empty.
func (c *cart) flawOf(coupon *shop.Coupon, waits bool) shop.Cause {
	coversSome := false
	for i := range c.order.Lines {
		coversSome = coversSome || c.coveredBy(coupon)(&c.order.Lines[i])
	}
	switch {
	case !coupon.Active:
		return shop.CouponInactive
	case coupon.StartsAt != nil && c.Now < *coupon.StartsAt:
		return shop.CouponEarly
	case coupon.EndsAt != nil && c.Now >= *coupon.EndsAt:
		return shop.CouponLate
	case coupon.Locations != nil && !slices.Contains(*coupon.Locations, c.order.Location):
		return shop.CouponElsewhere
	case !coversSome:
		return shop.CouponCoversNothing
	case coupon.MinTotal != nil && shop.SubtotalOf(c.order.Lines, c.coveredBy(coupon)) < *coupon.MinTotal:
		return shop.CouponUnderMinimum
	case waits && coupon.MaxUses != nil && *coupon.MaxUses > 1:
		return shop.CouponShared
	default:
		return ""
	}
}

func (c *cart) keepUses(choice *post.Choice) {
	code := c.order.Coupon
	coupon := c.coupon(code)
	if coupon != nil && coupon.MaxUses != nil {
		choice.Keep(-post.None, *coupon.MaxUses, shop.Refusal{Code: shop.CouponUsedUp}, account.Uses.Of(code))
	}
	if coupon != nil && coupon.MaxUsesPerCustomer != nil {
		usedUp := shop.Refusal{Code: shop.CouponUsedUp, Cause: shop.CouponUsedByCustomer}
		choice.Keep(-post.None, *coupon.MaxUsesPerCustomer, usedUp, account.OwnUses.For(c.order.Customer, code))
	}
}
