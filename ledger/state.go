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
	row := r.tx.Shop
	return r.read(ctx, r.items, r.coupons, r.countersFrom(row.Settings.WindowStart(row.Head.Day)), r.holds, r.waits, r.keys)
}

// Totals reads every projection that is a sum over events.
func (r *StateReader) Totals(ctx context.Context) error {
	return r.read(ctx, r.items, r.coupons, r.countersFrom(0), r.sales)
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
func (r *StateReader) rows(ctx context.Context, keep func(pgx.Row) error, sql string, args ...any) error {
	return r.tx.each(ctx, func(row pgx.Row) error {
		if err := keep(row); err != nil {
			return err
		}
		return r.visitIfFull()
	}, sql, args...)
}

func (r *StateReader) visitIfFull() error {
	if r.chunk.Size() < r.size {
		return nil
	}
	full := r.chunk
	r.chunk = shop.NewTally()
	return r.visit(full)
}

func (r *StateReader) items(ctx context.Context) error {
	return r.rows(ctx, func(row pgx.Row) error {
		item, err := scanItem(row)
		r.chunk.Definitions[item.SKU], r.chunk.Stock[item.SKU] = item.Definition, item.Stock
		return err
	}, selectItems)
}

func (r *StateReader) coupons(ctx context.Context) error {
	return r.rows(ctx, func(row pgx.Row) error {
		coupon, err := scanCoupon(row)
		r.chunk.Coupons[coupon.Code] = coupon.Coupon
		return err
	}, selectCoupons)
}

func (r *StateReader) countersFrom(first shop.Day) func(context.Context) error {
	return func(ctx context.Context) error {
		return r.tx.eachCounter(ctx, first, func(counter shop.Counter, value int64) error {
			r.chunk.Counters[counter] = value
			return r.visitIfFull()
		})
	}
}

func (r *StateReader) holds(ctx context.Context) error {
	reader := newRecordReader()
	return r.rows(ctx, func(row pgx.Row) error {
		order, err := reader.order(row)
		if err == nil {
			r.chunk.Holds[order.ID] = order
		}
		return err
	}, `SELECT e.* FROM till.order_states o, `+lastEvent+` WHERE o.shop = $1 AND o.status = 'held'`)
}

func (r *StateReader) waits(ctx context.Context) error {
	reader := newRecordReader()
	return r.rows(ctx, func(row pgx.Row) error {
		order, err := reader.order(row)
		if err == nil {
			r.chunk.Waits[order.Spot()] = order
		}
		return err
	}, withColumns.Replace(`
		SELECT e.* FROM till.waits w, LATERAL (SELECT {record} FROM till.records e WHERE shop = $1 AND seq = w.seq LIMIT 1) e
		WHERE w.shop = $1`))
}

func (r *StateReader) keys(ctx context.Context) error {
	var (
		digest [16]byte
		period int64
	)
	return r.rows(ctx, func(row pgx.Row) error {
		err := row.Scan(&digest, &period)
		r.chunk.Keys[digest] = period
		return err
	}, `SELECT key_digest, period FROM till.events WHERE shop = $1 AND seq > $2 AND key_digest IS NOT NULL`,
		r.tx.Shop.Head.LastPeriodSeq)
}

func (r *StateReader) sales(ctx context.Context) error {
	var (
		day     time.Time
		payment shop.Payment
		sales   shop.Sales
	)
	return r.rows(ctx, func(row pgx.Row) error {
		err := row.Scan(&day, &payment, &sales.Orders, &sales.Total, &sales.Refunded, &sales.Points, &sales.PointsRefunded)
		r.chunk.Sales[shop.PaymentDay{Day: shop.DayOf(day), Payment: payment}] = sales
		return err
	}, `SELECT day, payment, orders, total, refunded, points, points_refunded FROM till.daily_sales WHERE shop = $1`)
}
