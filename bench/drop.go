package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"till/bench/internal/load"
	"till/bench/internal/rig"
	"till/bench/internal/sale"
	"till/bench/internal/scenario"
	"till/client"
)

const (
	lateShare = 10 // One visitor in so many joins after the opening.
	// farOff is a time that is past, or to come, by any server's clock.
	farOff = 24 * time.Hour

	pollInterval, longestWait = 5 * time.Millisecond, 5 * time.Minute
)

// A drop is the sale of one item to a line. Its stock comes last, so that the line stands still
// until every ticket has shown a place, and the turns can be held against those.
type drop struct {
	*session
	sale       *sale.Sale
	crowd      *scenario.Crowd
	shop       *client.ShopClient
	sku        string
	definition client.ItemDefinition
	rate       float64
}

func (s *session) runDrop(ctx context.Context, v *rig.Service, rate float64) error {
	return s.withSale(ctx, v, s.plan(scenario.Drop), func(p *sale.Sale) error {
		item := scenario.Drop.Items(0)[0]
		shop, crowd := p.First()
		d := &drop{
			session: s, sale: p, crowd: crowd, shop: shop, rate: rate,
			sku: item.SKU, definition: client.ItemDefinition{Name: item.SKU, Price: item.Price, LimitPerCustomer: new(int64(1))},
		}
		for _, step := range []func(context.Context) error{d.formLine, d.sellOut, d.checkTurns, d.dismissLine} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

func (d *drop) formLine(ctx context.Context) error {
	late := d.Customers / lateShare
	early := d.Customers - late
	d.crowd.Gather(early, late)

	d.definition.LineOpensAt, d.definition.StartsAt = fromNow(-3*farOff), fromNow(farOff)
	if err := d.saveItem(ctx); err != nil {
		return err
	}
	if err := d.send(ctx, "joining early", load.Schedule{Requests: int64(early)}); err != nil {
		return err
	}
	d.definition.StartsAt = fromNow(-2 * farOff)
	if err := d.saveItem(ctx); err != nil {
		return err
	}
	if err := d.send(ctx, "joining late", load.Schedule{Requests: int64(late)}); err != nil {
		return err
	}
	return d.send(ctx, "reading places", load.Schedule{Until: d.crowd.DonePolling})
}

func (d *drop) sellOut(ctx context.Context) error {
	units := int64(d.Customers / scenario.SmallestDrop)
	if _, err := d.shop.AdjustStock(ctx, d.sku, client.StockAdjustment{Add: &units}); err != nil {
		return fmt.Errorf("release the stock: %w", err)
	}
	d.crowd.Release(units)
	return d.send(ctx, "taking turns", load.Schedule{Until: d.crowd.DonePolling})
}

func (d *drop) checkTurns(ctx context.Context) error {
	d.progress.Update("checking the order of turns")
	record, err := d.readRecord(ctx)
	if err != nil {
		return fmt.Errorf("read the events: %w", err)
	}
	run := d.report.Runs[len(d.report.Runs)-1]
	if run.Differences = d.crowd.LineDifferences(record); len(run.Differences) > 0 {
		return errBooksDiffer
	}
	d.report.Find("joined the line", "visitors", float64(len(record.Joins)))
	d.report.Find("had a turn, in the order of their places", "visitors", float64(len(record.Turns)))
	d.report.Find("walked away", "visitors", float64(int64(len(record.Turns))-run.Orders))
	d.report.Find("sold out after", "s", run.Seconds)
	return nil
}

// readRecord reads up to the ledger's last event, which the feed may take a second to show.
func (d *drop) readRecord(ctx context.Context) (record scenario.LineRecord, err error) {
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	shop, err := d.shop.Get(ctx)
	if err != nil {
		return record, err
	}
	lists := map[client.EventType]*[]string{client.EventOrderWaiting: &record.Joins, client.EventOrderHeld: &record.Turns}
	for event, err := range d.shop.Events(ctx, client.EventQuery{Follow: true}) {
		if err != nil {
			return record, err
		}
		if list := lists[event.Type]; list != nil {
			order, err := event.Order()
			if err != nil {
				return record, err
			}
			*list = append(*list, order.ID)
		}
		if event.Seq >= shop.Status.Seq {
			break
		}
	}
	return record, nil
}

// dismissLine ends the sale, so that nobody is left waiting in a shop that stays.
func (d *drop) dismissLine(ctx context.Context) error {
	d.progress.Update("ending the sale")
	d.definition.EndsAt = fromNow(-farOff)
	if err := d.saveItem(ctx); err != nil {
		return err
	}
	_, err := backoff.Retry(ctx, func() (*client.Item, error) {
		item, err := d.shop.Item(ctx, d.sku)
		if err != nil {
			return nil, backoff.Permanent(err)
		}
		if item.Waiting > 0 {
			return nil, fmt.Errorf("%d orders still wait, %v after the sale ended", item.Waiting, longestWait)
		}
		return item, nil
	}, backoff.WithBackOff(backoff.NewConstantBackOff(pollInterval)), backoff.WithMaxElapsedTime(longestWait))
	return err
}

func (d *drop) send(ctx context.Context, name string, schedule load.Schedule) error {
	schedule.Rate, schedule.Duration = d.rate, maxDuration
	_, err := d.measure(ctx, d.sale, name, schedule, d.Connections)
	return err
}

func (d *drop) saveItem(ctx context.Context) error {
	if _, err := d.shop.SaveItem(ctx, d.sku, d.definition); err != nil {
		return fmt.Errorf("set the times of the sale: %w", err)
	}
	return nil
}

func fromNow(offset time.Duration) *time.Time { return new(time.Now().Add(offset)) }
