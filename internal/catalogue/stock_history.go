package catalogue

import (
	"context"
	"errors"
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
	for event, err := range c.shop.StockAdjustmentsAt(ctx, row.sku, row.location) {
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
	if errors.Is(err, client.ErrForbidden) {
		sold, isWhole, err = c.soldAtBranchSince(ctx, since)
	}
	for _, row := range plan.rows {
		switch {
		case row.count == nil:
		case sold[row.stock()] > 0:
			plan.Harms.Note("These have sold since the file was saved, so their count may be too high", row.number, "%d of %v", sold[row.stock()], row.stock())
		case !isWhole:
			plan.Harms.Note("Too much has happened since the file was saved to tell whether these have sold", row.number, "%v", row.stock())
		}
	}
	return err
}

func (c *Remote) soldSince(ctx context.Context, since time.Time) (sold tally, isWhole bool, err error) {
	after, err := c.lastSeqBefore(ctx, since)
	if err != nil {
		return nil, false, err
	}
	sold = tally{}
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
		sold.add(order)
	}
	return sold, true, nil
}

// soldAtBranchSince is for a location's key, which may not read the feed. Orders are listed by the day on which they
// were confirmed, and that may have begun on the date before.
func (c *Remote) soldAtBranchSince(ctx context.Context, since time.Time) (sold tally, isWhole bool, err error) {
	sold, read := tally{}, 0
	for order, err := range c.shop.Orders(ctx, client.OrderQuery{From: client.DateOf(since.In(c.zone).AddDate(0, 0, -1))}) {
		if read++; err != nil || read > maxEventsRead {
			return sold, false, err
		} else if !order.ConfirmedAt.Before(since) {
			sold.add(order)
		}
	}
	return sold, true, nil
}

// A tally has units both at their location and in all, since an item may have either kind of stock.
type tally map[stock]int64

func (t tally) add(order *client.Order) {
	for _, location := range slices.Compact([]string{"", order.Location}) {
		for _, line := range order.Lines {
			t[stock{line.SKU, location}] += line.Quantity
			for _, part := range line.Uses {
				t[stock{part.SKU, location}] += line.Quantity * part.Quantity
			}
		}
	}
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
