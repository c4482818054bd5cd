package ledger

import (
	"context"
	"errors"
	"maps"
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

// Decide takes one step with the Go rules, under the shop's row lock. The caller names the newest
// position that it has seen committed, so that a restored ledger decides nothing. Like Append,
// it returns the row even with an error.
func (l *Ledger) Decide(ctx context.Context, id string, committed shop.Position, batch shop.Batch) (Shop, shop.Step, error) {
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
		return t.write(ctx, []*shop.Entry{step.Entry})
	})
	return row, step, err
}

// view reads what the batch can touch. What a rule only gives back it need not read, because the
// projections are written as differences.
func (t *Tx) view(ctx context.Context, batch shop.Batch) (view *shop.View, err error) {
	view = &shop.View{Settings: t.Shop.Settings, Head: t.Shop.Head, State: shop.NewTally(), Orders: map[uuid.UUID]*shop.Order{}}
	if batch.Today > view.Head.Day {
		return view, t.viewClosingDay(ctx, view)
	}
	n := needsOf(batch)
	if err := t.viewOrders(ctx, view, n, view.Head.Time(batch)); err != nil {
		return nil, err
	}
	items, err := itemsBySKU(ctx, t.tx, t.Shop.Number, slices.Collect(maps.Keys(n.skus)))
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		view.State.Definitions[item.SKU], view.State.Stock[item.SKU] = item.Definition, item.Stock
		n.addLimit(item.SKU, item.Definition)
	}
	return view, t.viewCustomers(ctx, view.State, n)
}

func (t *Tx) viewClosingDay(ctx context.Context, view *shop.View) error {
	low, err := collect(ctx, t.tx, scanItem,
		`SELECT `+itemColumns+` FROM till.items WHERE shop = $1 AND low ORDER BY sku LIMIT $2`, t.Shop.Number, shop.RefillsPerStep)
	if err != nil {
		return err
	}
	for _, item := range low {
		view.Low = append(view.Low, item.SKU)
		view.State.Definitions[item.SKU], view.State.Stock[item.SKU] = item.Definition, item.Stock
	}
	if len(low) < shop.RefillsPerStep {
		view.Ranking, err = ranking(ctx, t.tx, t.Shop.Number, view.Head.Day, view.Head.Day, shop.ClosedDayRanking)
	}
	return err
}

func (t *Tx) viewOrders(ctx context.Context, view *shop.View, n *needs, now shop.Instant) (err error) {
	view.Due, err = collect(ctx, t.tx, pgx.RowTo[uuid.UUID], `
		SELECT id FROM till.orders WHERE shop = $1 AND status = 'held' AND expires_at <= $2
		ORDER BY expires_at, id LIMIT $3`, t.Shop.Number, now.Time(), shop.ExpiriesPerStep)
	if err != nil {
		return err
	}
	orders, err := ordersByID(ctx, t.tx, t.Shop.Number, slices.Concat(n.orders, view.Due))
	for _, order := range orders {
		view.Orders[order.ID] = order
	}
	for _, id := range n.late {
		if order := view.Orders[id]; order != nil {
			for _, line := range order.Lines {
				n.addPurchase(order.Customer, line.SKU)
			}
		}
	}
	return err
}

func (t *Tx) viewCustomers(ctx context.Context, state *shop.Tally, n *needs) error {
	batch := &pgx.Batch{}
	var (
		customer, group string
		digest          [16]byte
		number          int64
	)
	each := func(scans []any, keep func()) func(pgx.Rows) error {
		return func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, scans, func() error { keep(); return nil })
			return err
		}
	}
	batch.Queue(`
		SELECT asked, b.points FROM unnest($2::text[]) AS asked,
		LATERAL (SELECT points FROM till.balances WHERE shop = $1 AND customer = asked LIMIT 1) b`,
		t.Shop.Number, slices.Collect(maps.Keys(n.customers)),
	).Query(each([]any{&customer, &number}, func() { state.Points[customer] = number }))

	customers, groups := n.allowances()
	batch.Queue(`
		SELECT who, which, a.units FROM unnest($2::text[], $3::text[]) AS asked (who, which),
		LATERAL (SELECT units FROM till.allowances WHERE shop = $1 AND customer = who AND limit_group = which LIMIT 1) a`,
		t.Shop.Number, customers, groups,
	).Query(each([]any{&customer, &group, &number}, func() {
		state.Counts[shop.Allowance{Customer: customer, Group: group}] = number
	}))

	batch.Queue(`
		SELECT asked, e.period FROM unnest($2::uuid[]) AS asked,
		LATERAL (SELECT period FROM till.events WHERE shop = $1 AND key_digest = asked ORDER BY period DESC LIMIT 1) e`,
		t.Shop.Number, n.digests,
	).Query(each([]any{&digest, &number}, func() { state.Keys[digest] = number }))
	return t.tx.SendBatch(ctx, batch).Close()
}
