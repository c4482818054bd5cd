package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"till/shop"
)

// A StateReader streams a shop's projections in chunks. The chunks add up to its state.
type StateReader struct {
	tx    *Tx
	size  int
	visit func(*shop.Tally) error
	chunk *shop.Tally
}

// ReadState returns a reader that calls visit each time it has a tally of the given Size.
func (t *Tx) ReadState(size int, visit func(*shop.Tally) error) *StateReader {
	return &StateReader{t, size, visit, shop.NewTally()}
}

// Working reads all that Redis needs to decide.
func (r *StateReader) Working(ctx context.Context) error {
	s := r.tx.Shop
	return r.read(ctx, r.items, r.balances, r.counts, r.holds, r.keys, r.unitsFrom(s.Settings.WindowStart(s.Head.Day)))
}

// Totals reads every projection that is a sum over events.
func (r *StateReader) Totals(ctx context.Context) error {
	return r.read(ctx, r.items, r.balances, r.counts, r.unitsFrom(0), r.sales)
}

func (r *StateReader) read(ctx context.Context, parts ...func(context.Context) error) error {
	for _, part := range parts {
		if err := part(ctx); err != nil {
			return err
		}
	}
	return r.visit(r.chunk)
}

// rows runs a query, and lets keep add each row to the chunk.
func (r *StateReader) rows(ctx context.Context, keep func(pgx.Rows) error, sql string, args ...any) error {
	return r.tx.each(ctx, func(rows pgx.Rows) error {
		if err := keep(rows); err != nil || r.chunk.Size() < r.size {
			return err
		}
		full := r.chunk
		r.chunk = shop.NewTally()
		return r.visit(full)
	}, sql, args...)
}

func (r *StateReader) items(ctx context.Context) error {
	return r.rows(ctx, func(rows pgx.Rows) error {
		item, err := scanItem(rows)
		r.chunk.Definitions[item.SKU], r.chunk.Stock[item.SKU] = item.Definition, item.Stock
		return err
	}, `SELECT `+itemColumns+` FROM till.items WHERE shop = $1`)
}

func (r *StateReader) balances(ctx context.Context) error {
	var balance shop.Balance
	return r.rows(ctx, func(rows pgx.Rows) error {
		err := rows.Scan(&balance.Customer, &balance.Points)
		r.chunk.Points[balance.Customer] = balance.Points
		return err
	}, `SELECT customer, points FROM till.balances WHERE shop = $1 AND points <> 0`)
}

func (r *StateReader) counts(ctx context.Context) error {
	var (
		allowance shop.Allowance
		units     int64
	)
	return r.rows(ctx, func(rows pgx.Rows) error {
		err := rows.Scan(&allowance.Customer, &allowance.Group, &units)
		r.chunk.Counts[allowance] = units
		return err
	}, `SELECT customer, limit_group, units FROM till.allowances WHERE shop = $1 AND units <> 0`)
}

func (r *StateReader) holds(ctx context.Context) error {
	return r.rows(ctx, func(rows pgx.Rows) error {
		order, err := scanOrder(rows)
		if err == nil {
			r.chunk.Holds[order.ID] = order
		}
		return err
	}, `SELECT `+eventColumns+` FROM till.orders o, `+lastEvent+` WHERE o.shop = $1 AND o.status = 'held'`)
}

func (r *StateReader) keys(ctx context.Context) error {
	var (
		digest [16]byte
		period int64
	)
	return r.rows(ctx, func(rows pgx.Rows) error {
		err := rows.Scan(&digest, &period)
		r.chunk.Keys[digest] = period
		return err
	}, `SELECT key_digest, period FROM till.events WHERE shop = $1 AND seq > $2 AND key_digest IS NOT NULL`,
		r.tx.Shop.Head.LastPeriodSeq)
}

func (r *StateReader) unitsFrom(first shop.Day) func(context.Context) error {
	var (
		day   time.Time
		sku   string
		units int64
	)
	return func(ctx context.Context) error {
		return r.rows(ctx, func(rows pgx.Rows) error {
			err := rows.Scan(&day, &sku, &units)
			r.chunk.Units[shop.ItemDay{Day: shop.DayOf(day), SKU: sku}] = units
			return err
		}, `SELECT day, sku, units FROM till.daily_units WHERE shop = $1 AND day >= $2 AND units <> 0`, first.Date())
	}
}

func (r *StateReader) sales(ctx context.Context) error {
	var (
		day     time.Time
		payment shop.Payment
		sales   shop.Sales
	)
	return r.rows(ctx, func(rows pgx.Rows) error {
		err := rows.Scan(&day, &payment, &sales.Orders, &sales.Total, &sales.Refunded)
		r.chunk.Sales[shop.PaymentDay{Day: shop.DayOf(day), Payment: payment}] = sales
		return err
	}, `SELECT day, payment, orders, total, refunded FROM till.daily_sales WHERE shop = $1`)
}

// An OrderDifference is a row of the orders table that the events do not bear out.
type OrderDifference struct{ ID, Stored, Derived string }

var orderDifferences = statement("order_differences")

// OrderDifferences checks the orders table. Postgres does it, since there may be more orders
// than a server has memory for.
func (t *Tx) OrderDifferences(ctx context.Context, limit int) ([]OrderDifference, error) {
	return collect(ctx, t.tx, pgx.RowToStructByPos[OrderDifference], orderDifferences, t.Shop.Number, limit)
}
