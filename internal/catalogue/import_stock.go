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
	r, rows, err := readStock(source, c.zone, shelf)
	if err != nil {
		return nil, err
	}
	plan, seen := &StockPlan{}, firstRows{}
	for _, row := range rows {
		if !seen.admit(r, "sku", row.sku, row.number) {
			continue
		}
		// A row that was applied may no longer pass, so on resuming the server alone judges.
		if flaw := row.flaw(shelf); flaw == "" {
			plan.show(func() string { return row.describe(shelf.items[row.sku]) })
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

func (r *stockRow) describe(item *client.Item) string {
	has := *item.Available + item.Held
	will := *cmp.Or(r.count, &has) + *cmp.Or(r.add, new(int64))
	return fmt.Sprintf("Change %s: stock from %d to %d", r.sku, has, will)
}

// flaw says why the shop would refuse the row now, or is empty.
func (r *stockRow) flaw(shelf *shelf) string {
	switch item := shelf.items[r.sku]; {
	case item == nil:
		return shelf.missing(r.sku)
	case item.Available == nil:
		return fmt.Sprintf("%q is unlimited, and has no stock", r.sku)
	case r.count != nil && *r.count < item.Held:
		return fmt.Sprintf("the count of %q is %d, and %d are held for orders; a count includes those", r.sku, *r.count, item.Held)
	case r.add != nil && *item.Available+*r.add < 0:
		return fmt.Sprintf("%d of %q cannot be taken away: %d are available, and %d are held", -*r.add, r.sku, *item.Available, item.Held)
	case r.add != nil && *r.add > 0 && *item.Available+item.Held+*r.add > shop.MaxStock:
		return fmt.Sprintf("the stock of %q would pass %d", r.sku, int64(shop.MaxStock))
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
			IdempotencyKey: fmt.Sprintf("import-%v-%d", plan.run, i), Set: row.count, Add: row.add, Reason: reasonPrefix + plan.RunID(),
		})
		mu.Lock()
		defer mu.Unlock()
		switch {
		case errors.Is(err, client.ErrOutOfRange), errors.Is(err, client.ErrItemNotFound), errors.Is(err, client.ErrKeyReused):
			refusals[i], _ = errors.AsType[*client.Problem](err)
		case err != nil:
			return fmt.Errorf("adjusting %q: %w", row.sku, err)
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
			report.Fail("row %d, %q: %s", plan.rows[i].number, plan.rows[i].sku, refusal.Detail)
		}
	}
	return result, report.Err(fmt.Sprintf("%d rows are applied, but the shop refused these; --resume %v tries them again",
		result.Applied+result.Earlier, plan.run))
}
