package history

import (
	"cmp"
	"slices"
)

// checkDiscount judges a new order by its coupon. A line's share may be rounded either way.
func (r *replay) checkDiscount(event *Event) {
	order, coupon := &event.Data, r.coupons[event.Data.Coupon]
	inherits := order.Replaces != "" && order.Coupon == ""
	var worth, saved int64
	if inherits {
		coupon, worth, saved = r.inherit(order)
	}
	covered := func(line Line) int64 {
		if coupon.SKUs != nil && !slices.Contains(coupon.SKUs, line.SKU) {
			return 0
		}
		return line.Quantity * line.UnitPrice
	}
	var base, shared int64
	for _, line := range order.Lines {
		base, shared = base+covered(line), shared+line.Discount
	}
	want := base*coupon.PercentOff/100 + min(coupon.AmountOff, base)
	if saved > 0 {
		want = min(saved, base*saved/worth)
	}
	unfair := slices.ContainsFunc(order.Lines, func(line Line) bool {
		off := line.Discount*base - want*covered(line)
		return max(off, -off) >= max(base, 1)
	})
	if order.Discount != want || shared != want || unfair {
		r.problem("wrong discount: event %d takes %d off, as %+v; coupon %q gives %d", event.Seq, order.Discount, order.Lines, order.Coupon, want)
	}
	tiesUp := order.Status == "waiting" && coupon.MaxUses > 1
	if order.Coupon != "" && (coupon.Code == "" || base == 0 || base < coupon.MinTotal || tiesUp) {
		r.problem("event %d has coupon %q, which is not valid for it", event.Seq, order.Coupon)
	}
}

// inherit returns the lines that may share an exchange's discount as a coupon, and the price of the units that
// came back and what was saved on them. No item of a run has a product.
func (r *replay) inherit(order *Data) (sharing Data, worth, saved int64) {
	old := &r.previous.Data
	var returnedSKUs []string
	for _, units := range old.lastRefund().Lines {
		for _, line := range old.Lines {
			if line.SKU == units.SKU && line.Discount > 0 {
				r.savedWith[order.ID] = cmp.Or(old.Coupon, r.savedWith[old.ID])
			}
			if line.SKU == units.SKU {
				worth, returnedSKUs = worth+units.Quantity*line.UnitPrice, append(returnedSKUs, line.SKU)
			}
		}
	}
	if covered := r.coupons[r.savedWith[order.ID]].SKUs; covered != nil {
		sharing.SKUs = slices.Concat(covered, returnedSKUs)
	}
	if order.Discount > 0 && !r.passedOn[old.ID] {
		if r.passedOn[old.ID] = true; old.Coupon != "" && !old.isLive() { // The event before seemed to give the use back.
			r.uses[share{of: old.Coupon}]++
			r.uses[share{old.Customer, old.Coupon}]++
		}
	}
	return sharing, worth, worth - old.lastRefund().Total
}

func (r *replay) moveCoupon(before *Data, event *Event) {
	after := &event.Data
	if after.Coupon == "" || before.isLive() == after.isLive() || r.passedOn[after.ID] {
		return
	}
	all, own := share{of: after.Coupon}, share{after.Customer, after.Coupon}
	if before.isLive() {
		r.uses[all]--
		r.uses[own]--
		return
	}
	r.uses[all]++
	r.uses[own]++
	coupon := r.coupons[after.Coupon]
	if coupon.MaxUses > 0 && r.uses[all] > coupon.MaxUses || coupon.MaxUsesPerCustomer > 0 && r.uses[own] > coupon.MaxUsesPerCustomer {
		r.problem("overused: event %d is use %d of coupon %q, and the customer's use %d", event.Seq, r.uses[all], after.Coupon, r.uses[own])
	}
}

func (r *replay) compareCoupons(books *Books) {
	if len(books.Coupons) != len(r.coupons) {
		r.problem("the shop has %d coupons; its events give %d", len(books.Coupons), len(r.coupons))
	}
	for _, coupon := range books.Coupons {
		if want := r.uses[share{of: coupon.Code}]; coupon.Uses.Count != want {
			r.problem("uses miscounted: coupon %q has %d; the events give %d", coupon.Code, coupon.Uses.Count, want)
		}
	}
}
