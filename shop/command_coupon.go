package shop

import "cmp"

// SaveCoupon creates a coupon or replaces its terms. Its uses stay.
type SaveCoupon struct {
	Code       string `msgpack:"code"`
	Coupon     Coupon `msgpack:"coupon"`
	OnlyCreate bool   `msgpack:"only_create,omitempty"`
	// Patch means that only Fields change, which are named as in JSON.
	Patch  bool     `msgpack:"patch,omitempty"`
	Fields []string `msgpack:"fields,omitempty"`
}

// Describe is part of Command.
func (c *SaveCoupon) Describe() Description {
	weight := 2
	if c.Coupon.SKUs != nil {
		weight += len(*c.Coupon.SKUs) / 4
	}
	return Description{Name: "save_coupon", Weight: weight, Writes: true, Repeat: NeedsKey}
}

func (c *SaveCoupon) need(n *Needs) { n.coupon(c.Code) }

func (c *SaveCoupon) judge(v *View) Verdict {
	had, exists := v.State.Coupons[c.Code]
	verdict := Verdict{Event: CouponSaved, Created: !exists, Uses: v.State.Counters[UsesOf(c.Code)]}
	switch {
	case exists && c.OnlyCreate:
		return refuse(AlreadyExists, "")
	case !c.Patch:
		return verdict
	case !exists:
		return refuse(CouponNotFound, "")
	}
	verdict.Coupon = new(patched(had, c.Coupon, c.Fields))
	if cause := verdict.Coupon.Flaw(); cause != "" {
		return refuseBecause(InvalidRequest, cause)
	}
	return verdict
}

func (c *SaveCoupon) values(v values) values { return v.text("save coupon").whole(c) }

func (c *SaveCoupon) narrate(n *narrator, verdict *Verdict) Outcome {
	coupon := cmp.Or(verdict.Coupon, &c.Coupon)
	return n.emit(Event{Type: CouponSaved, Coupon: &CouponListing{c.Code, *coupon, verdict.Uses}, Created: verdict.Created})
}
