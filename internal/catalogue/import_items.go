package catalogue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"till/client"
	"till/internal/catalogue/cell"
	"till/internal/catalogue/foreign"
	"till/internal/catalogue/sheet"
	"till/shop"
)

// PlanItems checks every row against the shop's items, and changes nothing.
func (c *Remote) PlanItems(ctx context.Context, source Source) (*Plan, error) {
	source.shopDecimals, source.hasCurrency = c.decimals, c.hasCurrency
	file, err := openItems(source, c.zone)
	if err != nil {
		return nil, err
	}
	shelf, err := c.shelf(ctx)
	if err != nil {
		return nil, err
	}
	if file.locations, err = c.locations(ctx); err != nil {
		return nil, err
	}
	for item, err := range c.shop.DeletedItems(ctx) {
		if err != nil {
			return nil, err
		}
		shelf.deleted[item.SKU] = true
	}
	plan, err := planItems(file, shelf, time.Now())
	if err != nil {
		return nil, err
	}
	return plan, c.planBranches(ctx, plan, file.reading)
}

type itemPlanner struct {
	*reading
	plan    Plan
	shelf   *shelf
	seen    firstRows
	now     time.Time
	isChain bool // The shop has locations.

	sharedGroups map[string]bool // The limit groups that an item names, other than its own SKU.
	limitless    []limitlessItem
	users        []usesCell
}

type limitlessItem struct {
	row        int
	sku, group string
}

func planItems(file *itemFile, shelf *shelf, now time.Time) (*Plan, error) {
	p := &itemPlanner{reading: file.reading, plan: Plan{Noun: "items"}, shelf: shelf, seen: firstRows{}, now: now, sharedGroups: map[string]bool{}}
	if p.isChain = len(file.locations.all) > 0; file.format == nil {
		p.table.Bind("location", "location")
		for row := range p.table.Rows(&p.report) {
			if p.isChain && !cell.IsBlank(row.Cell("location")) {
				return nil, fmt.Errorf("row %d has a location, and till import items would give its price and active to every location; "+
					"remove that column if that is meant", row.Number)
			}
			p.addRow(row)
		}
		p.addUsers()
	} else if err := file.list(now, p.addListing); err != nil {
		return nil, err
	}
	p.noteLimitless()
	p.plan.Skipped = p.report.Skipped
	return &p.plan, p.finish()
}

func (p *itemPlanner) addRow(row sheet.Row) {
	item := &client.Item{}
	itemColumns[0].set(p.reading, row, item)
	item = p.startFrom(item.SKU, row.Cell("sku"), row.Number)
	isNew := item.SKU != "" && p.shelf.items[item.SKU] == nil
	for _, c := range itemColumns[1:] {
		switch needed := c.parse != nil && c.reset == nil; {
		case !p.table.Has(c.name):
			if needed && isNew {
				p.report.Fail("row %d, column %s: the file has no such column, and %q is a new item", row.Number, c.name, item.SKU)
			}
		case needed && item.SKU != "" && cell.IsBlank(row.Cell(c.name)): // It may be a row of totals.
			p.report.Fail("row %d, column %s: is blank for the SKU %q", row.Number, p.table.Heading(c.name), item.SKU)
		default:
			c.set(p.reading, row, item)
		}
	}
	if hasStock, uses := !cell.IsBlank(row.Cell("initial_stock")), row.Cell("uses"); cell.IsBlank(uses) {
		p.add(item, row.Number, hasStock)
	} else {
		p.users = append(p.users, usesCell{item, row.Number, uses, hasStock})
	}
}

func (p *itemPlanner) addListing(listing foreign.Listing) {
	item := p.startFrom(listing.SKU, listing.SKU, listing.Row)
	item.Name, item.Price = listing.Name, listing.Price
	item.Product, item.Active = cmp.Or(listing.Product, item.Product), cmp.Or(listing.Active, item.Active)
	item.Unlimited, item.InitialStock = *cmp.Or(listing.Unlimited, &item.Unlimited), *cmp.Or(listing.Stock, &item.InitialStock)
	if listing.Part != "" {
		item.Uses = []client.Quantity{{SKU: listing.Part, Quantity: 1}}
	}
	if one := listing.OnePerOrder; one != nil && *one {
		item.LimitPerOrder = new(int64(1))
	} else if one != nil && *cmp.Or(item.LimitPerOrder, new(int64)) == 1 { // Any other limit was set in till.
		item.LimitPerOrder = nil
	}
	if p.isChain && item.SKU != "" {
		p.spread(item, listing)
	}
	p.add(item, listing.Row, listing.Stock != nil || slices.ContainsFunc(listing.Branches, func(b foreign.Branch) bool { return b.Stock != nil }))
}

// startFrom returns a copy of the item that a SKU stands for, or a new one. That has no SKU if the
// row's cannot be used.
func (p *itemPlanner) startFrom(sku, written string, row int) *client.Item {
	item := client.Item{ItemDefinition: client.ItemDefinition{Active: new(true)}}
	if sku == "" {
		return &item
	}
	sku, matched := p.shelf.match(sku, written, row, &p.report)
	if !matched || !p.seen.admit(p.reading, "sku", sku, row) {
		return &item
	}
	if other := p.shelf.lookalike(sku); other != "" {
		p.report.Note("SKUs that differ only in case are different items", row, "%q and %q", sku, other)
	}
	if existing := p.shelf.items[sku]; existing != nil {
		return new(*existing)
	}
	p.shelf.know(sku)
	item.SKU = sku
	return &item
}

func (p *itemPlanner) add(item *client.Item, row int, hasStock bool) {
	if item.SKU == "" {
		return
	}
	item.LimitGroup = cmp.Or(item.LimitGroup, item.SKU)
	p.check(item, row)
	before := p.shelf.items[item.SKU]
	review, describe := p.review(&p.plan.Harms, p.now, row, item.SKU), func() string { return itemColumns.describe(p.locale, before, item) }
	if before == nil {
		if item.ByLocation && item.InitialStock > 0 {
			p.report.Fail("row %d, column %s: %q is by_location, so it starts at 0; till import stock fills each location", row, p.table.Heading("initial_stock"), item.SKU)
		}
		review.ifSo(p.shelf.deleted[item.SKU], "These were deleted, and would be made again with the file's stock")
		p.plan.createItem(item, describe)
		return
	}
	if item.InitialStock = before.InitialStock; hasStock {
		p.report.Note("Stock is set only for new items, so these keep theirs; till import stock changes it", row, "%q", item.SKU)
	}
	if item.KeepSeconds != before.KeepSeconds { // The shop shows a default as its value, and a file as a blank.
		item.KeepSeconds = cmp.Or(item.KeepSeconds, new(new(shop.Definition).KeepsFor()))
	}
	if item.Waitlist != before.Waitlist {
		item.Waitlist = cmp.Or(item.Waitlist, item.SKU)
	}
	p.checkInUse(before, item, row)
	changed := itemColumns.changed(before, item)
	review.item(before, item)
	p.plan.update(&itemSave{item, changed}, changed, describe)
}

// checkInUse fails the changes that the shop would refuse as things stand.
func (p *itemPlanner) checkInUse(before, after *client.Item, row int) {
	if after.Waitlist != before.Waitlist && before.Waiting > 0 {
		p.report.Fail("row %d, column %s: %q must stay in %q while orders wait for it", row, p.table.Heading("waitlist"), after.SKU, before.Waitlist)
	}
	if after.ByLocation != before.ByLocation && *cmp.Or(before.Available, new(int64))+before.Held+before.Waiting > 0 {
		p.report.Fail("row %d, column %s: it can change only while %q has no stock and no open order", row, p.table.Heading("by_location"), after.SKU)
	}
}

// check applies the rules that span cells.
func (p *itemPlanner) check(item *client.Item, row int) {
	p.checkWindow(row, item.StartsAt, item.EndsAt)
	if opens := item.LineOpensAt; opens != nil && (item.StartsAt == nil || !item.StartsAt.After(*opens)) {
		p.report.Fail("row %d, column line_opens_at: %s needs a later starts_at", row, p.locale.OfTime(*opens))
	}
	if item.LimitGroup != item.SKU {
		p.sharedGroups[item.LimitGroup] = true
	}
	if item.LimitPerCustomer == nil {
		p.limitless = append(p.limitless, limitlessItem{row, item.SKU, item.LimitGroup})
	}
}

func (r *reading) checkWindow(row int, starts, ends *time.Time) {
	if starts != nil && ends != nil && !ends.After(*starts) {
		r.report.Fail("row %d, column ends_at: %s is not after starts_at, %s", row, r.locale.OfTime(*ends), r.locale.OfTime(*starts))
	}
}

// noteLimitless comes last, since a later row may make a group of an earlier row's SKU.
func (p *itemPlanner) noteLimitless() {
	for sku, item := range p.shelf.items {
		if _, inFile := p.seen[sku]; !inFile && item.LimitGroup != sku {
			p.sharedGroups[item.LimitGroup] = true
		}
	}
	for _, item := range p.limitless {
		if p.sharedGroups[item.group] {
			p.report.Note("These are in a limit group but have no limit_per_customer, so they are neither limited nor counted",
				item.row, "%q in %q", item.sku, item.group)
		}
	}
}

// An itemSave creates an item, or changes just the named fields of one.
type itemSave struct {
	item    *client.Item
	changed []string
}

func (s *itemSave) name() string { return s.item.SKU }

func (s *itemSave) wave() int { return waveOf(s.item) }

func waveOf(item *client.Item) int {
	if len(item.Uses) > 0 {
		return usersWave
	}
	return plainWave
}

func (s *itemSave) send(ctx context.Context, c *Remote) error {
	if s.changed == nil {
		_, err := c.shop.SaveItem(ctx, s.item.SKU, s.item.ItemDefinition)
		return err
	}
	return c.patch(ctx, client.ShopPath(c.shopID, "items", s.item.SKU), s.item.ItemDefinition, s.changed)
}
