package query

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/ledger/record"
	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

var (
	eventsByKey = sqlFile("events_by_key")
	ordersByID  = sqlFile("orders_by_id")
)

type keyLookup struct {
	shop   int32
	digest shop.Digest
}

type orderLookup struct {
	shop int32
	id   uuid.UUID
}

// EventsByKey returns, for each idempotency key, the event of the last request to succeed under it,
// or nil. Concurrent calls share a query.
func (q *Queries) EventsByKey(ctx context.Context, number int32, digests ...shop.Digest) ([]*event.Event, error) {
	lookups := make([]keyLookup, len(digests))
	for i, digest := range digests {
		lookups[i] = keyLookup{number, digest}
	}
	return q.keyLookups.Ask(ctx, lookups...)
}

func (q *Queries) findKeys(ctx context.Context, lookups []keyLookup) ([]*event.Event, error) {
	shops, digests := make([]int32, len(lookups)), make([][16]byte, len(lookups))
	for i, lookup := range lookups {
		shops[i], digests[i] = lookup.shop, lookup.digest
	}
	var place int64
	events, reader := make([]*event.Event, len(lookups)), record.NewReader(&place)
	err := q.pools.Reads.Query(ctx, pg.EachRow(func(row pgx.Row) error {
		event, err := reader.Event(row)
		if err == nil {
			events[place-1] = event
		}
		return err
	}), eventsByKey, shops, digests)
	return events, err
}

// Order returns an order, with the epoch and period that the shop was in at that moment.
// Concurrent calls share a query.
func (q *Queries) Order(ctx context.Context, number int32, id uuid.UUID) (*post.OrderRead, error) {
	reads, err := q.orderLookups.Ask(ctx, orderLookup{number, id})
	if err != nil {
		return nil, err
	}
	if reads[0] == nil {
		return nil, pg.ErrNotFound
	}
	return reads[0], nil
}

func (q *Queries) findOrders(ctx context.Context, lookups []orderLookup) ([]*post.OrderRead, error) {
	shops, ids := make([]int32, len(lookups)), make([][16]byte, len(lookups))
	for i, lookup := range lookups {
		shops[i], ids[i] = lookup.shop, lookup.id
	}
	reads := make([]*post.OrderRead, len(lookups))
	err := q.pools.Reads.Query(ctx, eachOrderRead(func(place int, read *post.OrderRead) { reads[place] = read }), ordersByID, shops, ids)
	return reads, err
}

// eachOrderRead reads the rows of ordersByID.
func eachOrderRead(visit func(place int, read *post.OrderRead)) func(pgx.Rows) error {
	var (
		place              int
		read               post.OrderRead
		alias, paymentMark string
	)
	reader := record.NewReader(&place, &read.Epoch, &read.Period, &read.LastErasure, &read.Fenced, &alias, &paymentMark)
	return pg.EachRow(func(row pgx.Row) (err error) {
		if read.Order, err = reader.Order(row); err != nil {
			return err
		}
		if alias != "" {
			read.Order = read.Order.Under(alias, paymentMark)
		}
		visit(place-1, new(read))
		return nil
	})
}

// QueueOrders reads those of some orders that a shop has.
func QueueOrders(batch *pgx.Batch, number int32, ids [][16]byte, visit func(*shop.Order)) {
	if len(ids) > 0 {
		batch.Queue(ordersByID, slices.Repeat([]int32{number}, len(ids)), ids).Query(eachOrderRead(func(_ int, read *post.OrderRead) { visit(read.Order) }))
	}
}
