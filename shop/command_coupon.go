package shop

// SaveCoupon creates a coupon or replaces its terms. Its uses stay.
type SaveCoupon struct {
	Code   string `msgpack:"code"`
	Coupon Coupon `msgpack:"coupon"`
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
	_, exists := v.State.Coupons[c.Code]
	return Verdict{Event: CouponSaved, Created: !exists, Uses: v.State.Counters[UsesOf(c.Code)]}
}

func (c *SaveCoupon) narrate(n *narrator, verdict *Verdict) Outcome {
	return n.emit(Event{Type: CouponSaved, Coupon: &CouponListing{c.Code, c.Coupon, verdict.Uses}, Created: verdict.Created})
}
