package catalogue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"till/client"
	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
	"till/shop"
)

const maxCouponSKUs = 100

var (
	couponLayout = couponColumns.layout("code and another column, such as percent_off or amount_off")

	codeCells    = everywhere(parseCode, cell.OfText)
	percentCells = cells[int64]{parse: parsePercent, format: ofNumber}
	// A cell is kept whole, since it takes the shop's SKUs to tell where one ends.
	skuListCells = everywhere(
		func(text string) ([]string, error) { return []string{text}, nil },
		func(skus []string) string { return strings.Join(skus, "\n") },
	)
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
		return 0, errors.New("is not a whole percentage from 1 to 100, such as 10 or 10%")
	}
	return percent, nil
}

type couponPlanner struct {
	*reading
	plan     Plan
	existing map[string]*client.Coupon
	shelf    *shelf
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
	if r.table.Has("skus") {
		if p.shelf, err = c.shelf(ctx); err != nil {
			return nil, err
		}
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
	if !cell.IsBlank(row.Cell("skus")) {
		coupon.SKUs = p.skus(row)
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
	switch percent, amount := coupon.PercentOff > 0, coupon.AmountOff > 0; {
	case percent && amount:
		p.report.Fail("row %d: %q would have both percent_off and amount_off; give one, and a blank cell for the other", row, coupon.Code)
	case !percent && !amount:
		p.report.Fail("row %d: %q needs percent_off or amount_off", row, coupon.Code)
	}
}

// skus reads a list. A line that is one of the shop's SKUs is not split, whatever is in it.
func (p *couponPlanner) skus(row sheet.Row) []string {
	var skus []string
	for line := range strings.SplitSeq(row.Cell("skus"), "\n") {
		parts := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",;|", r) })
		if whole, _ := cell.ID(line); p.shelf.items[whole] != nil {
			parts = []string{line}
		}
		for _, part := range slices.DeleteFunc(parts, cell.IsBlank) {
			sku, err := cell.ID(part)
			if err != nil {
				p.report.FailCell(row, "skus", fmt.Errorf("has a SKU that %w", err))
				return nil
			}
			if sku, _ = p.shelf.match(sku, sku, row.Number, &p.report); slices.Contains(skus, sku) {
				continue
			}
			if skus = append(skus, sku); len(skus) > maxCouponSKUs {
				p.report.FailCell(row, "skus", fmt.Errorf("has more than %d SKUs", maxCouponSKUs))
				return nil
			}
			if p.shelf.items[sku] == nil {
				p.report.Note("A coupon names an item that the shop does not have", row.Number, "%s", p.shelf.missing(sku))
			}
		}
	}
	if skus == nil {
		p.report.FailCell(row, "skus", errors.New("has no SKU; leave it blank to cover all items"))
	}
	return skus
}

// A couponSave creates a coupon, or changes the named fields of one. The API replaces a coupon
// whole, so the other fields are read again just before.
type couponSave struct {
	coupon  *client.Coupon
	changed []string
}

func (s *couponSave) name() string { return s.coupon.Code }

func (*couponSave) wave() int { return 0 }

func (s *couponSave) send(ctx context.Context, c *Remote) (err error) {
	coupon := s.coupon
	if s.changed != nil {
		if coupon, err = c.shop.Coupon(ctx, s.coupon.Code); err != nil {
			return err
		}
		couponColumns.copy(s.changed, s.coupon, coupon)
	}
	_, err = c.shop.SaveCoupon(ctx, coupon.Code, coupon.CouponDefinition)
	return err
}
