package catalogue

import (
	"context"
	"slices"
	"sort"
	"strings"
	"time"

	"till/client"
)

const (
	reasonPrefix = "import "
	// maxEventsRead bounds the search for sales in the feed.
	maxEventsRead = 100_000
)

// noteEarlierRun looks for a run of the same rows among the adjustments of the first item that they add to.
func (c *Remote) noteEarlierRun(ctx context.Context, plan *StockPlan) error {
	first := slices.IndexFunc(plan.rows, func(row stockRow) bool { return row.add != nil })
	if first < 0 {
		return nil
	}
	row, checked := plan.rows[first], map[string]bool{}
	for event, err := range c.shop.StockAdjustments(ctx, row.sku) {
		if err != nil {
			return err
		}
		adjusted, err := event.StockAdjusted()
		if err != nil {
			return err
		}
		typed, isImport := strings.CutPrefix(adjusted.Reason, reasonPrefix)
		if !isImport || adjusted.Delta != *row.add || checked[typed] {
			continue
		}
		checked[typed] = true
		if id, ok := parseRunID(typed); ok && id.isOf(c.shopID, plan.rows) {
			plan.Harms.Note("The file was applied before, and would add again", row.number,
				"at %s, in the run %v", event.At.In(c.zone).Format(time.DateTime), id)
			return nil
		}
	}
	return nil
}

// noteSales finds the counts of items that have sold since a time. Such a count would bring those units back.
func (c *Remote) noteSales(ctx context.Context, plan *StockPlan, since time.Time) error {
	if plan.Counts == 0 || since.IsZero() {
		return nil
	}
	sold, isWhole, err := c.soldSince(ctx, since)
	for _, row := range plan.rows {
		switch {
		case row.count == nil:
		case sold[row.sku] > 0:
			plan.Harms.Note("These have sold since the file was saved, so their count may be too high", row.number, "%d of %q", sold[row.sku], row.sku)
		case !isWhole:
			plan.Harms.Note("Too much has happened since the file was saved to tell whether these have sold", row.number, "%q", row.sku)
		}
	}
	return err
}

func (c *Remote) soldSince(ctx context.Context, since time.Time) (sold map[string]int64, isWhole bool, err error) {
	after, err := c.lastSeqBefore(ctx, since)
	if err != nil {
		return nil, false, err
	}
	sold = map[string]int64{}
	for event, err := range c.shop.Events(ctx, client.EventQuery{After: after}) {
		if err != nil || event.Seq > after+maxEventsRead {
			return sold, false, err
		} else if event.Type != client.EventOrderConfirmed {
			continue
		}
		order, err := event.Order()
		if err != nil {
			return sold, false, err
		}
		for _, line := range order.Lines {
			sold[line.SKU] += line.Quantity
			for _, part := range line.Uses {
				sold[part.SKU] += line.Quantity * part.Quantity
			}
		}
	}
	return sold, true, nil
}

// lastSeqBefore bisects the feed, whose times never go back.
func (c *Remote) lastSeqBefore(ctx context.Context, moment time.Time) (_ int64, failure error) {
	seq := sort.Search(int(c.seq), func(after int) bool {
		for event, err := range c.shop.Events(ctx, client.EventQuery{After: int64(after), Limit: 1}) {
			if err != nil {
				failure = err
			}
			return err != nil || !event.At.Before(moment)
		}
		return true
	})
	return int64(seq), failure
}
