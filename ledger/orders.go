package ledger

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"till/ledger/pg"
	"till/shop"
)

var (
	widenOrderDays = sqlFile("widen_order_days")
	addUnconfirmed = sqlFile("add_unconfirmed")
	changeOrders   = sqlFile("change_orders")

	errVersion = fmt.Errorf("%w: it changes an order from a version that is not the last", ErrRejected)
)

// An orderChange is what some events did to one order.
type orderChange struct {
	fromVersion       int64
	firstSeq, lastSeq int64
	order             *shop.Order
}

// queueOrders brings unconfirmed_orders and order_days up to date with the events.
func queueOrders(batch *pgx.Batch, extensions []extension) error {
	var (
		placed, changed stateColumns
		days            dayColumns
	)
	for _, x := range extensions {
		changes, err := changesOf(x)
		if err != nil {
			return err
		}
		for i := range changes {
			c := &changes[i]
			if c.fromVersion > 0 {
				changed.add(x.row.Number, c, c.fromVersion)
				continue
			}
			days.cover(x.row.Number, c.order.BusinessDate, c.firstSeq)
			if c.order.Status != shop.Confirmed {
				placed.add(x.row.Number, c, c.firstSeq)
			}
		}
	}
	if len(days.shops) > 0 {
		batch.Queue(widenOrderDays, days.shops, days.dates, days.firstSeqs, days.lastSeqs)
	}
	if len(placed.ids) > 0 {
		batch.Queue(addUnconfirmed, placed.args()...)
	}
	if len(changed.ids) > 0 {
		batch.Queue(changeOrders, changed.args()...)
	}
	return nil
}

// changesOf folds the events into one change per order, in the order of their first events.
func changesOf(x extension) ([]orderChange, error) {
	count, onlyNew := 0, true
	for e := range x.events {
		if e.Order != nil {
			count, onlyNew = count+1, onlyNew && e.Order.Version == 1
		}
	}
	changes, places := make([]orderChange, 0, count), map[uuid.UUID]int{}
	for e := range x.events {
		if e.Order == nil {
			continue
		}
		place, seen := places[e.Order.ID]
		switch {
		case !seen:
			if !onlyNew { // Otherwise there is nothing to fold, and an index refuses an id that is used twice.
				places[e.Order.ID] = len(changes)
			}
			changes = append(changes, orderChange{e.Order.Version - 1, e.Seq, e.Seq, e.Order})
		case e.Order.Version == changes[place].order.Version+1:
			changes[place].lastSeq, changes[place].order = e.Seq, e.Order
		default:
			return nil, errVersion
		}
	}
	return changes, nil
}

// stateColumns are the arguments of both statements that write unconfirmed_orders.
type stateColumns struct {
	shops                      []int32
	ids                        [][16]byte
	starts, lastSeqs, versions []int64
	statuses                   []string
	dates                      []time.Time
	expiries                   []pgtype.Timestamptz
}

// add takes where the change starts: the seq of a new order, or the version of an earlier one.
func (s *stateColumns) add(number int32, c *orderChange, start int64) {
	o := c.order
	s.shops, s.ids = append(s.shops, number), append(s.ids, o.ID)
	s.starts, s.lastSeqs, s.versions = append(s.starts, start), append(s.lastSeqs, c.lastSeq), append(s.versions, o.Version)
	s.statuses, s.dates = append(s.statuses, string(o.Status)), append(s.dates, o.BusinessDate.Date())
	s.expiries = append(s.expiries, pgtype.Timestamptz{Time: o.ExpiresAt.Time(), Valid: o.ExpiresAt != 0})
}

func (s *stateColumns) args() []any {
	return []any{s.shops, s.ids, s.starts, s.lastSeqs, s.versions, s.statuses, s.dates, s.expiries}
}

// dayColumns are the stretches of events that placed the orders of each date.
type dayColumns struct {
	shops               []int32
	dates               []time.Time
	firstSeqs, lastSeqs []int64
}

// cover must be called shop by shop, in order of seq.
func (d *dayColumns) cover(number int32, day shop.Day, seq int64) {
	date := day.Date()
	for i := len(d.shops) - 1; i >= 0 && d.shops[i] == number; i-- {
		if d.dates[i].Equal(date) {
			d.lastSeqs[i] = seq
			return
		}
	}
	d.shops, d.dates = append(d.shops, number), append(d.dates, date)
	d.firstSeqs, d.lastSeqs = append(d.firstSeqs, seq), append(d.lastSeqs, seq)
}

// An OrderDifference is a row of the index of orders that the events do not bear out.
type OrderDifference struct{ ID, Stored, Derived string }

// OrderDifferences checks the index of orders. Postgres does it, since there may be more orders
// than a server has memory for.
func (t *Tx) OrderDifferences(ctx context.Context, limit int) ([]OrderDifference, error) {
	return pg.Collect(ctx, t, func(row pgx.Row) (d OrderDifference, err error) {
		err = row.Scan(&d.ID, &d.Stored, &d.Derived)
		return d, err
	}, sqlFile("order_differences"), t.Shop.Number, limit)
}
