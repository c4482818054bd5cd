package catalogue

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"till/client"
	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
	"till/shop"
)

var (
	couponLayout = couponColumns.layout("code and another column, such as percent_off or amount_off")

	codeCells    = everywhere(parseCode, cell.OfText)
	percentCells = cells[int64]{parse: parsePercent, format: ofNumber}
)

func parseCode(text string) (string, error) {
	typed, err := cell.ID(text)
	if err != nil {
		return "", err
	}
	code, ok := shop.CouponCode(typed)
	if !ok {
		return "", errors.New("is not 1 to 64 letters, digits, - or _")
	}
	return code, nil
}

func parsePercent(l *cell.Locale, text string) (int64, error) {
	percent, err := l.Count(strings.TrimSuffix(cell.Word(text), "%"), 1, 100)
	if err != nil {
		return 0, errors.New("is not a whole percentage from 1 to 100, such as 10 or 10%; 12.5% is a basis_points_off of 1250")
	}
	return percent, nil
}

type couponPlanner struct {
	*reading
	plan     Plan
	existing map[string]*client.Coupon
	lists    []nameList
	seen     firstRows
}

// PlanCoupons checks every row against the shop's coupons, and changes nothing.
func (c *Remote) PlanCoupons(ctx context.Context, source Source) (*Plan, error) {
	source.shopDecimals, source.hasCurrency = c.decimals, c.hasCurrency
	r, err := source.open(couponLayout, c.zone)
	if err != nil {
		return nil, err
	}
	p := &couponPlanner{reading: r, plan: Plan{Noun: "coupons"}, existing: map[string]*client.Coupon{}, seen: firstRows{}}
	if p.lists, err = c.couponLists(ctx, r); err != nil {
		return nil, err
	}
	for coupon, err := range c.shop.Coupons(ctx) {
		if err != nil {
			return nil, err
		}
		p.existing[coupon.Code] = coupon
	}
	for row := range r.table.Rows(&r.report) {
		p.add(row)
	}
	return &p.plan, p.finish()
}

func (p *couponPlanner) add(row sheet.Row) {
	failures := p.report.Failures()
	coupon := &client.Coupon{CouponDefinition: client.CouponDefinition{Active: new(true)}}
	if couponColumns[0].set(p.reading, row, coupon) {
		p.seen.admit(p.reading, "code", coupon.Code, row.Number)
	}
	before := p.existing[coupon.Code]
	if before != nil {
		*coupon = *before
	}
	for _, c := range couponColumns[1:] {
		if p.table.Has(c.name) {
			c.set(p.reading, row, coupon)
		}
	}
	for _, list := range p.lists {
		if !cell.IsBlank(row.Cell(list.column)) {
			*list.field(coupon) = list.read(row, &p.report)
		}
	}
	if p.report.Failures() > failures {
		return
	}
	p.check(coupon, row.Number)
	describe := func() string { return couponColumns.describe(p.locale, before, coupon) }
	review := p.review(&p.plan.Harms, time.Now(), row.Number, coupon.Code)
	if before == nil {
		review.ifSo(isTotal(coupon.Code), "These look like a row of totals, and would become coupons")
		p.plan.create(&couponSave{coupon: coupon}, describe)
		return
	}
	changed := couponColumns.changed(before, coupon)
	review.coupon(before, coupon)
	p.plan.update(&couponSave{coupon, changed}, changed, describe)
}

func (p *couponPlanner) check(coupon *client.Coupon, row int) {
	p.checkWindow(row, coupon.StartsAt, coupon.EndsAt)
	var kinds []string
	for kind, off := range map[string]int64{"percent_off": coupon.PercentOff, "amount_off": coupon.AmountOff, "basis_points_off": coupon.BasisPointsOff} {
		if off > 0 {
			kinds = append(kinds, kind)
		}
	}
	switch slices.Sort(kinds); len(kinds) {
	case 0:
		p.report.Fail("row %d: %q needs percent_off or amount_off, or basis_points_off", row, coupon.Code)
	case 1:
	default:
		p.report.Fail("row %d: %q would have both %s and %s; give one, and a blank cell for the other", row, coupon.Code, kinds[0], kinds[1])
	}
}

// A couponSave creates a coupon, or changes just the named fields of one.
type couponSave struct {
	coupon  *client.Coupon
	changed []string
}

func (s *couponSave) name() string { return s.coupon.Code }

func (*couponSave) wave() int { return plainWave }

func (s *couponSave) send(ctx context.Context, c *Remote) error {
	if s.changed != nil {
		return c.patch(ctx, client.ShopPath(c.shopID, "coupons", s.coupon.Code), s.coupon.CouponDefinition, s.changed)
	}
	_, err := c.shop.SaveCoupon(ctx, s.coupon.Code, s.coupon.CouponDefinition)
	return err
}
