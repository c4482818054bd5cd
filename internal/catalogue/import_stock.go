package catalogue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"till/client"
	"till/internal/catalogue/sheet"
	"till/shop"
)

// A StockPlan is the adjustments of one run.
type StockPlan struct {
	Preview
	Counts, Additions int

	run  runID
	rows []stockRow
}

// RunID returns what names the run, should it have to be resumed.
func (p *StockPlan) RunID() string { return p.run.String() }

// PlanStock checks every row against the shop's items, and changes nothing. To finish a run that
// was interrupted, resume is its id.
func (c *Remote) PlanStock(ctx context.Context, source Source, resume string) (*StockPlan, error) {
	shelf, err := c.shelf(ctx)
	if err != nil {
		return nil, err
	}
	chain, err := c.locations(ctx)
	if err != nil {
		return nil, err
	}
	r, rows, err := readStock(source, c.zone, shelf, chain)
	if err != nil {
		return nil, err
	}
	levels, err := c.levels(ctx, shelf, rows)
	if err != nil {
		return nil, err
	}
	plan, seen := &StockPlan{}, map[string]firstRows{}
	for _, row := range rows {
		if seen[row.location] == nil {
			seen[row.location] = firstRows{}
		}
		if !seen[row.location].admit(r, "sku", row.sku, row.number) {
			continue
		}
		// A row that was applied may no longer pass, so on resuming the server alone judges.
		if flaw := row.flaw(shelf, levels[row.stock()]); flaw == "" {
			plan.show(func() string { return row.describe(levels[row.stock()]) })
		} else if resume == "" {
			r.report.Fail("row %d: %s", row.number, flaw)
		}
		if plan.rows = append(plan.rows, row); row.count != nil {
			plan.Counts++
		} else {
			plan.Additions++
		}
	}
	if err := r.finish(); err != nil {
		return nil, err
	}
	if resume == "" {
		plan.run, err = newRunID(c.shopID, plan.rows, time.Now()), c.noteEarlierRun(ctx, plan)
	} else {
		plan.run, err = resumeRunID(resume, c.shopID, plan.rows, c.keyRetention)
	}
	if err != nil {
		return nil, err
	}
	return plan, c.noteSales(ctx, plan, source.Saved)
}

// A level is how much a stock has.
type level struct{ available, held int64 }

func levelOf(item *client.Item) level { return level{*cmp.Or(item.Available, new(int64)), item.Held} }

// levels reads those of the rows' stocks.
func (c *Remote) levels(ctx context.Context, shelf *shelf, rows []stockRow) (map[stock]level, error) {
	levels, named := map[stock]level{}, map[string]bool{}
	for _, row := range rows {
		if row.location != "" {
			levels[row.stock()], named[row.location] = level{}, true
		} else if item := shelf.items[row.sku]; item != nil {
			levels[row.stock()] = levelOf(item)
		}
	}
	for location := range named {
		for item, err := range c.items(ctx, client.ItemQuery{Location: location}) {
			if err != nil {
				return nil, err
			} else if _, inFile := levels[stock{item.SKU, location}]; inFile {
				levels[stock{item.SKU, location}] = levelOf(item)
			}
		}
	}
	return levels, nil
}

func (r *stockRow) describe(now level) string {
	has := now.available + now.held
	will := *cmp.Or(r.count, &has) + *cmp.Or(r.add, new(int64))
	return fmt.Sprintf("Change %s%s: stock from %d to %d", r.sku, r.stock().where(), has, will)
}

// flaw says why the shop would refuse the row now, or is empty.
func (r *stockRow) flaw(shelf *shelf, now level) string {
	switch item := shelf.items[r.sku]; {
	case item == nil:
		return shelf.missing(r.sku)
	case item.Available == nil:
		return fmt.Sprintf("%q is unlimited, and has no stock", r.sku)
	case item.ByLocation && r.location == "":
		return fmt.Sprintf("%q has a stock in each location; name one in a column location, or with --location", r.sku)
	case !item.ByLocation && r.location != "":
		return fmt.Sprintf("%q has one stock for the whole shop, and none at %s; give it no location", r.sku, r.location)
	case r.count != nil && *r.count < now.held:
		return fmt.Sprintf("the count of %v is %d, and %d are held for orders; a count includes those", r.stock(), *r.count, now.held)
	case r.add != nil && now.available+*r.add < 0:
		return fmt.Sprintf("%d of %v cannot be taken away: %d are available, and %d are held", -*r.add, r.stock(), now.available, now.held)
	case r.add != nil && *r.add > 0 && now.available+now.held+*r.add > shop.MaxStock:
		return fmt.Sprintf("the stock of %v would pass %d", r.stock(), int64(shop.MaxStock))
	default:
		return ""
	}
}

// A StockResult counts the rows that a run has applied.
type StockResult struct {
	Applied int
	Earlier int // By an earlier attempt.
}

// ApplyStock sends each row under a key of its own, so that no attempt applies one again. A row that
// the shop refuses, because it has changed since the check, does not stop the others.
func (c *Remote) ApplyStock(ctx context.Context, plan *StockPlan, progress Progress) (StockResult, error) {
	ctx, cancel := context.WithDeadline(ctx, plan.run.deadline(c.keyRetention))
	defer cancel()
	var mu sync.Mutex
	var result StockResult
	refusals := make([]*client.Problem, len(plan.rows))
	done, err := sendAll(ctx, len(plan.rows), progress, func(ctx context.Context, i int) error {
		row := &plan.rows[i]
		item, err := c.shop.AdjustStock(ctx, row.sku, client.StockAdjustment{
			IdempotencyKey: fmt.Sprintf("import-%v-%d", plan.run, i), Reason: reasonPrefix + plan.RunID(),
			Set: row.count, Add: row.add, Location: row.location,
		})
		mu.Lock()
		defer mu.Unlock()
		switch {
		case errors.Is(err, client.ErrOutOfRange), errors.Is(err, client.ErrItemNotFound), errors.Is(err, client.ErrKeyReused):
			refusals[i], _ = errors.AsType[*client.Problem](err)
		case err != nil:
			return fmt.Errorf("adjusting %v: %w", row.stock(), err)
		case item.Replayed:
			result.Earlier++
		default:
			result.Applied++
		}
		return nil
	})
	if err != nil {
		return result, fmt.Errorf("stopped after %d of %d rows; to finish, run it again with --resume %v: %w", done, len(plan.rows), plan.run, err)
	}
	var report sheet.Report
	for i, refusal := range refusals {
		if refusal != nil {
			report.Fail("row %d, %v: %s", plan.rows[i].number, plan.rows[i].stock(), refusal.Detail)
		}
	}
	return result, report.Err(fmt.Sprintf("%d rows are applied, but the shop refused these; --resume %v tries them again",
		result.Applied+result.Earlier, plan.run))
}
