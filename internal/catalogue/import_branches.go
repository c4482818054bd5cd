package catalogue

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"till/client"
	"till/internal/catalogue/cell"
	"till/internal/catalogue/foreign"
)

// A spread is what another program's export says of an item at the shop's locations.
type spread struct {
	row      int
	item     *client.Item
	before   *client.Item // Nil for a new one.
	branches []foreign.Branch
}

// spread decides which stock a listing gets in a chain. A new one has one for the whole shop only if the export has
// a single number for it.
func (p *itemPlanner) spread(item *client.Item, listing foreign.Listing) {
	before := p.shelf.items[item.SKU]
	switch {
	case before != nil || item.Unlimited:
	case listing.Stock != nil:
		p.report.Note("The file names no location, so these get one stock for the whole shop", listing.Row, "%q", item.SKU)
	default:
		item.ByLocation = true
	}
	for _, branch := range listing.Branches {
		if before == nil && item.ByLocation && branch.Stock == nil && *cmp.Or(branch.Active, new(true)) {
			p.report.Note("These have no count at a location, so they start at 0 there", listing.Row, "%v", stock{item.SKU, branch.Location})
		}
	}
	if listing.Branches != nil {
		p.plan.spreads = append(p.plan.spreads, spread{listing.Row, item, before, listing.Branches})
	}
}

// planBranches adds the changes at each location to a plan whose rows are all good.
func (c *Remote) planBranches(ctx context.Context, plan *Plan, r *reading) error {
	had := make([]map[string]client.Override, len(plan.spreads))
	_, err := sendAll(ctx, len(had), func(int, int) {}, func(ctx context.Context, i int) (err error) {
		if before := plan.spreads[i].before; before != nil {
			had[i], err = c.overrides(ctx, before.SKU)
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, s := range plan.spreads {
		for _, branch := range s.branches {
			at := stock{s.item.SKU, branch.Location}
			s.override(plan, r.review(&plan.Harms, time.Now(), s.row, at.sku+at.where()), branch, had[i][branch.Location])
			if count := *cmp.Or(branch.Stock, new(int64)); s.before == nil && count > 0 {
				plan.addAtLocation(&firstStock{at, count}, func() string { return fmt.Sprintf("Stock %s%s: %d", at.sku, at.where(), count) })
			}
		}
	}
	return nil
}

func (c *Remote) overrides(ctx context.Context, sku string) (map[string]client.Override, error) {
	all := map[string]client.Override{}
	for there, err := range c.shop.ItemLocations(ctx, sku) {
		if err != nil {
			return nil, err
		} else if there.Differs != (client.Override{}) {
			all[there.Location] = there.Differs
		}
	}
	return all, nil
}

// override leaves what the export has no column for.
func (s *spread) override(plan *Plan, review review, branch foreign.Branch, had client.Override) {
	next := had
	if branch.HasPrice {
		next.Price = branch.Price
	}
	if branch.Active != nil && *branch.Active {
		next.Active = nil
	} else if branch.Active != nil {
		next.Active = new(false)
	}
	changes := describeChanges(review.locale, had, next)
	if changes == nil {
		return
	}
	if s.before != nil {
		review.ifSo(*s.item.Active && isOff(had) && !isOff(next), "These would go on sale")
		review.amount("price", *cmp.Or(had.Price, &s.before.Price), *cmp.Or(next.Price, &s.item.Price), review.locale.OfMoney)
	}
	plan.addAtLocation(&overrideSave{stock{s.item.SKU, branch.Location}, next}, func() string {
		return fmt.Sprintf("Change %s: %s", review.name, strings.Join(changes, ", "))
	})
}

func isOff(differs client.Override) bool { return differs.Active != nil && !*differs.Active }

func describeChanges(l *cell.Locale, had, next client.Override) (changes []string) {
	price := func(differs client.Override) string {
		if differs.Price == nil {
			return "the item's"
		}
		return l.OfMoney(*differs.Price)
	}
	if price(had) != price(next) {
		changes = append(changes, fmt.Sprintf("price from %s to %s", price(had), price(next)))
	}
	if isOff(had) != isOff(next) {
		changes = append(changes, fmt.Sprintf("active from %t to %t", !isOff(had), !isOff(next)))
	}
	return changes
}

func (p *Plan) addAtLocation(s save, describe func() string) {
	p.AtLocations++
	p.add(s, describe)
}

type overrideSave struct {
	stock
	differs client.Override
}

func (s stock) name() string { return s.sku + s.where() }

func (*overrideSave) wave() int { return overridesWave }

func (s *overrideSave) send(ctx context.Context, c *Remote) error {
	_, err := c.shop.OverrideItem(ctx, s.sku, s.location, s.differs)
	return err
}

// A firstStock is to a location what initial_stock is to a shop.
type firstStock struct {
	stock
	count int64
}

func (*firstStock) wave() int { return firstStockWave }

func (s *firstStock) send(ctx context.Context, c *Remote) error {
	_, err := c.shop.AdjustStock(ctx, s.sku, client.StockAdjustment{Add: &s.count, Location: s.location, Reason: "initial stock"})
	return err
}
