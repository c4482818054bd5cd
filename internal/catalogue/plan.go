package catalogue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"till/client"
)

const (
	maxRows         = 1_000_000
	maxListedErrors = 1000
)

// A Plan is what importing a sheet would change.
type Plan struct {
	Created, Updated, Unchanged int
	// StockKept counts the existing items for which the sheet has another initial stock.
	StockKept int

	saves []client.Item
}

// Plan checks every row against the shop's items, and changes nothing.
func (c *Clerk) Plan(ctx context.Context, sheet *Sheet) (*Plan, error) {
	existing := map[string]client.ItemDefinition{}
	for item, err := range c.items(ctx, client.ItemQuery{}) {
		if err != nil {
			return nil, err
		}
		existing[item.SKU] = item.ItemDefinition
	}
	return plan(sheet, c.zone, existing)
}

type planner struct {
	Plan
	sheet    *Sheet
	locale   locale
	existing map[string]client.ItemDefinition
	rowOf    map[string]int
	errors   []string
	failures int
}

func plan(sheet *Sheet, zone *time.Location, existing map[string]client.ItemDefinition) (*Plan, error) {
	p := planner{sheet: sheet, locale: locale{zone, sheet.separator == ','}, existing: existing, rowOf: map[string]int{}}
	rows := 0
	for r, err := range sheet.rows() {
		if rows++; rows > maxRows {
			return nil, fmt.Errorf("the file has more than %d rows; split it", maxRows)
		}
		if err != nil {
			p.fail("row %d %v", r.number, err)
			continue
		}
		p.add(r)
	}
	if p.failures == 0 {
		return &p.Plan, nil
	}
	if unlisted := p.failures - len(p.errors); unlisted > 0 {
		p.errors = append(p.errors, fmt.Sprintf("and %d more", unlisted))
	}
	return nil, errors.New("nothing was changed, because of these errors:\n  " + strings.Join(p.errors, "\n  "))
}

func (p *planner) add(r row) {
	item := client.Item{ItemDefinition: client.ItemDefinition{Active: new(true)}}
	skuAt := p.sheet.position("sku")
	p.setCell(r, skuAt, &item)
	before, exists := p.existing[item.SKU]
	if exists {
		item.ItemDefinition = before
	}
	for i, c := range p.sheet.columns {
		if c != nil && i != skuAt {
			p.setCell(r, i, &item)
		}
	}
	if item.SKU == "" {
		return
	}
	p.check(r, &item, exists)
	item.LimitGroup = cmp.Or(item.LimitGroup, item.SKU)
	if exists && item.InitialStock != before.InitialStock {
		p.StockKept++
		item.InitialStock = before.InitialStock
	}
	switch {
	case !exists:
		p.Created++
	case !reflect.DeepEqual(item.ItemDefinition, before):
		p.Updated++
	default:
		p.Unchanged++
		return
	}
	p.saves = append(p.saves, item)
}

func (p *planner) setCell(r row, i int, item *client.Item) {
	c, cell := p.sheet.columns[i], r.cells[i]
	if err := c.set(p.locale, cell, item); errors.Is(err, errBlank) && item.SKU != "" { // It may be a row of totals.
		p.fail("row %d, column %s: is blank for the SKU %q", r.number, c.name, item.SKU)
	} else if err != nil {
		p.fail("row %d, column %s: %.40q %v", r.number, c.name, cell, err)
	}
}

// check applies the rules that span cells or rows.
func (p *planner) check(r row, item *client.Item, exists bool) {
	if first, repeated := p.rowOf[item.SKU]; repeated {
		p.fail("row %d, column sku: %q is also in row %d", r.number, item.SKU, first)
	} else {
		p.rowOf[item.SKU] = r.number
	}
	for _, needed := range []string{"name", "price"} {
		if !exists && p.sheet.position(needed) < 0 {
			p.fail("row %d, column %s: the file has no such column, and %q is a new item", r.number, needed, item.SKU)
		}
	}
	if item.StartsAt != nil && item.EndsAt != nil && !item.EndsAt.After(*item.StartsAt) {
		p.fail("row %d, column ends_at: %s is not after starts_at, %s", r.number, p.locale.timeCell(*item.EndsAt), p.locale.timeCell(*item.StartsAt))
	}
}

func (p *planner) fail(format string, args ...any) {
	if p.failures++; p.failures <= maxListedErrors {
		p.errors = append(p.errors, fmt.Sprintf(format, args...))
	}
}
