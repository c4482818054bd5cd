package catalogue

import (
	"fmt"
	"time"

	"till/client"
	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
)

// tenfold is the change of a price that is more likely a slip than meant.
const tenfold = 10

// A review notes what an edit of one record would do that needs the user's consent.
type review struct {
	harms  *sheet.Report
	locale *cell.Locale
	now    time.Time
	row    int
	name   string
}

func (r review) ifSo(isSo bool, harm string) {
	if isSo {
		r.harms.Note(harm, r.row, "%q", r.name)
	}
}

func (r review) limit(column string, before, after *int64) {
	r.ifSo(before != nil && after == nil, "These would lose their "+column)
}

func (r review) window(startedBefore, startsAfter, endedBefore, endsAfter *time.Time) {
	isAhead := func(at *time.Time) bool { return at != nil && at.After(r.now) }
	r.ifSo(startedBefore != nil && startsAfter == nil, "These would lose their starts_at")
	r.ifSo(endedBefore != nil && endsAfter == nil, "These would lose their ends_at")
	r.ifSo(isAhead(startedBefore) && startsAfter != nil && !isAhead(startsAfter), "These would start at once")
	r.ifSo(endedBefore != nil && !isAhead(endedBefore) && isAhead(endsAfter), "These have ended, and would go on sale again")
}

func (r review) amount(column string, before, after int64, format func(int64) string) {
	if before > 0 && (after >= tenfold*before || tenfold*after <= before) {
		r.harms.Note("These would have their "+column+" changed tenfold or more", r.row, "%q, from %s to %s", r.name, format(before), format(after))
	}
}

func (r review) item(before, after *client.Item) {
	r.ifSo(!*before.Active && *after.Active, "These would go on sale")
	r.ifSo(!before.Unlimited && after.Unlimited, "These would become unlimited")
	r.ifSo(before.Uses != nil && after.Uses == nil, "These would no longer take from their parts")
	r.ifSo(before.LimitPerCustomer != nil && before.LimitGroup != after.LimitGroup, "These would have another limit_group, which starts their limit afresh")
	r.ifSo(before.Waitlist != after.Waitlist && after.Waitlist == after.SKU, "These would leave their waitlist for one of their own")
	r.limit("limit_per_customer", before.LimitPerCustomer, after.LimitPerCustomer)
	r.limit("limit_per_order", before.LimitPerOrder, after.LimitPerOrder)
	r.limit("max_held", before.MaxHeld, after.MaxHeld)
	r.ifSo(before.LineOpensAt != nil && after.LineOpensAt == nil, "These would lose their line_opens_at")
	r.window(before.StartsAt, after.StartsAt, before.EndsAt, after.EndsAt)
	r.amount("price", before.Price, after.Price, r.locale.OfMoney)
}

func (r review) coupon(before, after *client.Coupon) {
	r.ifSo(!*before.Active && *after.Active, "These would become active")
	r.ifSo((before.SKUs != nil || before.Products != nil) && after.SKUs == nil && after.Products == nil, "These would cover all items")
	r.ifSo(before.Locations != nil && after.Locations == nil, "These would be valid at every location")
	r.limit("max_uses", before.MaxUses, after.MaxUses)
	r.limit("max_uses_per_customer", before.MaxUsesPerCustomer, after.MaxUsesPerCustomer)
	r.limit("min_total", before.MinTotal, after.MinTotal)
	r.window(before.StartsAt, after.StartsAt, before.EndsAt, after.EndsAt)
	if after.AmountOff > 0 {
		r.amount("amount_off", before.AmountOff, after.AmountOff, r.locale.OfMoney)
	} else {
		r.amount("percent_off", basisPoints(before), basisPoints(after), func(points int64) string { return fmt.Sprint(float64(points)/100, "%") })
	}
}

func basisPoints(coupon *client.Coupon) int64 { return 100*coupon.PercentOff + coupon.BasisPointsOff }
