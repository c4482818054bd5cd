package ledger

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/shop"
)

var (
	widenOrderDay = statement("widen_order_day")
	updateOrders  = statement("update_orders")

	errVersion = fmt.Errorf("%w: it changes an order from a version that is not the last", ErrRejected)
)

// An orderChange is what some events did to one order.
type orderChange struct {
	fromVersion       int64
	firstSeq, lastSeq int64
	order             *shop.Order
}

// indexOrders brings the orders table up to date with the events.
func (t *Tx) indexOrders(ctx context.Context, batch *pgx.Batch, events []*shop.Event) error {
	changes, err := changesOf(events)
	if err != nil {
		return err
	}
	type stretch struct{ first, last int64 }
	var (
		rows    = newCopyRows(len(changes), 128)
		days    = map[shop.Day]stretch{}
		updates []orderChange
	)
	for _, c := range changes {
		if c.fromVersion > 0 {
			updates = append(updates, c)
			continue
		}
		o := c.order
		rows.start(10).bytes(o.ID[:]).bigint(c.firstSeq).bigint(c.lastSeq).bigint(o.Version).timestamp(o.ExpiresAt).
			integer(t.Shop.Number).date(o.BusinessDate).text(string(o.Status)).text(o.Customer).text(o.Reference)
		day, seen := days[o.BusinessDate]
		if !seen {
			day.first = c.firstSeq
		}
		days[o.BusinessDate] = stretch{day.first, c.firstSeq}
	}
	for day, placed := range days {
		batch.Queue(widenOrderDay, t.Shop.Number, day.Date(), placed.first, placed.last)
	}
	if len(updates) > 0 {
		t.queueUpdates(batch, updates)
	}
	return rows.copyTo(ctx, t.tx,
		"till.orders (id, seq, last_seq, version, expires_at, shop, business_date, status, customer, reference)")
}

// changesOf folds the events into one change per order, in the order of their first events.
func changesOf(events []*shop.Event) ([]orderChange, error) {
	changes := make([]orderChange, 0, len(events))
	places := make(map[uuid.UUID]int, len(events))
	for _, e := range events {
		if e.Order == nil {
			continue
		}
		place, seen := places[e.Order.ID]
		switch {
		case !seen:
			places[e.Order.ID] = len(changes)
			changes = append(changes, orderChange{e.Order.Version - 1, e.Seq, e.Seq, e.Order})
		case e.Order.Version == changes[place].order.Version+1:
			changes[place].lastSeq, changes[place].order = e.Seq, e.Order
		default:
			return nil, errVersion
		}
	}
	return changes, nil
}

func (t *Tx) queueUpdates(batch *pgx.Batch, updates []orderChange) {
	var (
		ids                              [][16]byte
		fromVersions, versions, lastSeqs []int64
		statuses                         []string
		dates                            []time.Time
		expiries                         []*time.Time
	)
	for _, c := range updates {
		var expiry *time.Time
		if c.order.ExpiresAt != 0 {
			expiry = new(c.order.ExpiresAt.Time())
		}
		ids, fromVersions, versions = append(ids, c.order.ID), append(fromVersions, c.fromVersion), append(versions, c.order.Version)
		lastSeqs, statuses = append(lastSeqs, c.lastSeq), append(statuses, string(c.order.Status))
		dates, expiries = append(dates, c.order.BusinessDate.Date()), append(expiries, expiry)
	}
	batch.Queue(updateOrders, t.Shop.Number, ids, fromVersions, versions, lastSeqs, statuses, dates, expiries).
		QueryRow(func(row pgx.Row) error {
			var updated int
			if err := row.Scan(&updated); err != nil || updated == len(updates) {
				return err
			}
			return errVersion
		})
}
