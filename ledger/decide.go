package ledger

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/shop"
)

var (
	// ErrNotDeciding means that the shop's row does not let the ledger decide. Nothing was done.
	ErrNotDeciding = errors.New("the ledger is not deciding this shop")
	// ErrClock means that the server's time is far from Postgres's. Nothing was done.
	ErrClock = errors.New("the clocks of till and Postgres differ by over 2 s")
)

const maxClockSkew = 2 * time.Second

var (
	keyPeriods = statement("key_periods")
	holdsDue   = `SELECT e.* FROM (
		SELECT shop, last_seq FROM till.order_states WHERE shop = $1 AND status = 'held' AND expires_at <= $2
		ORDER BY expires_at, id LIMIT $3
	) o, ` + lastEvent
)

// Decide takes one step with the Go rules, under the shop's row lock. The caller names the newest
// position that it has seen committed, so that a restored ledger decides nothing. Like Append,
// it returns the row even with an error.
func (l *Ledger) Decide(ctx context.Context, id string, committed shop.Position, batch shop.Batch) (ShopRow, shop.Step, error) {
	var step shop.Step
	asked := time.Now()
	row, err := l.locked(ctx, id, func(t *Tx) error {
		if t.Shop.DecidedBy != shop.ByLedger || t.Shop.Halted || t.Shop.Lacks(committed) {
			return ErrNotDeciding
		}
		if t.Shop.readAt.Before(asked.Add(-maxClockSkew)) || time.Until(t.Shop.readAt) > maxClockSkew {
			return ErrClock
		}
		view, err := t.view(ctx, batch)
		if err != nil {
			return err
		}
		if step = view.Decide(batch); step.Entry == nil {
			return nil
		}
		return t.commitEntries(ctx, extension{&t.Shop, []*shop.Entry{step.Entry}})
	})
	return row, step, err
}

// view reads what the batch can touch, in a round trip for each level of what it needs.
func (t *Tx) view(ctx context.Context, batch shop.Batch) (*shop.View, error) {
	view := &shop.View{Settings: t.Shop.Settings, Head: t.Shop.Head, State: shop.NewTally(), Orders: map[uuid.UUID]*shop.Order{}}
	if batch.Today > view.Head.Day {
		return view, t.viewClosingDay(ctx, view)
	}
	needs, queries := shop.NeedsOf(batch), &pgx.Batch{}
	t.queueHoldsDue(queries, view, view.Head.Time(batch))
	for t.queueWanted(queries, view, needs); queries.Len() > 0; t.queueWanted(queries, view, needs) {
		if err := t.send(ctx, queries); err != nil {
			return nil, err
		}
		queries = &pgx.Batch{}
	}
	return view, nil
}

func (t *Tx) viewClosingDay(ctx context.Context, view *shop.View) error {
	low, err := collect(ctx, t, scanItem, selectItems+` AND low ORDER BY sku LIMIT $2`, t.Shop.Number, shop.RefillsPerStep)
	if err != nil {
		return err
	}
	for _, item := range low {
		view.Low = append(view.Low, item.SKU)
		view.State.Definitions[item.SKU], view.State.Stock[item.SKU] = item.Definition, item.Stock
	}
	if len(low) < shop.RefillsPerStep {
		view.Ranking, err = ranking(ctx, t, t.Shop.Number, view.Head.Day, view.Head.Day, shop.ClosedDayRanking)
	}
	return err
}

func (t *Tx) queueHoldsDue(queries *pgx.Batch, view *shop.View, now shop.Instant) {
	reader := newRecordReader()
	queries.Queue(holdsDue, t.Shop.Number, now.Time(), shop.ExpiriesPerStep).Query(eachRow(func(row pgx.Row) error {
		order, err := reader.order(row)
		if err == nil {
			view.Due, view.Orders[order.ID] = append(view.Due, order.ID), order
		}
		return err
	}))
}

func (t *Tx) queueWanted(queries *pgx.Batch, view *shop.View, needs *shop.Needs) {
	wanted, number := needs.Take(), t.Shop.Number
	if len(wanted.Keys) > 0 {
		var (
			digest [16]byte
			period int64
		)
		queries.Queue(keyPeriods, number, asUUIDs(wanted.Keys)).Query(eachRow(func(row pgx.Row) error {
			err := row.Scan(&digest, &period)
			view.State.Keys[digest] = period
			return err
		}))
	}
	if len(wanted.Orders) > 0 {
		reader, shops := newRecordReader(nil, nil, nil), slices.Repeat([]int32{number}, len(wanted.Orders))
		queries.Queue(ordersByID, shops, asUUIDs(wanted.Orders)).Query(eachRow(func(row pgx.Row) error {
			order, err := reader.order(row)
			if err == nil {
				view.Orders[order.ID] = order
				needs.Found(order)
			}
			return err
		}))
	}
	if len(wanted.SKUs) > 0 {
		queries.Queue(itemsBySKU, number, wanted.SKUs).Query(eachRow(func(row pgx.Row) error {
			item, err := scanItem(row)
			view.State.Definitions[item.SKU], view.State.Stock[item.SKU] = item.Definition, item.Stock
			needs.Define(item.SKU, &item.Definition)
			return err
		}))
	}
	queueCounters(queries, number, wanted.Counters, view.State.Counters)
}

// asUUIDs gives pgx the one type that it sends without going through text.
func asUUIDs[T ~[16]byte](values []T) [][16]byte {
	uuids := make([][16]byte, len(values))
	for i, value := range values {
		uuids[i] = value
	}
	return uuids
}
