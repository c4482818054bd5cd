package ledger

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/ledger/query"
	"till/ledger/record"
	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// A Tx is the post.Reader of a shop that the ledger decides.

var (
	isDue         = strings.NewReplacer("{is_due}", sqlFile("waitlist_is_due")).Replace
	upkeepDue     = isDue(sqlFile("upkeep_due"))
	waitlistsDue  = isDue(`SELECT sku FROM till.items i WHERE shop = $1 AND {is_due} ORDER BY sku LIMIT $3`)
	queueFronts   = sqlFile("queue_fronts")
	waitingOrders = sqlFile("waiting_orders")
)

const waitsRunOut = `SELECT spot FROM till.waits WHERE shop = $1 AND seconds = 0 AND expires_at <= $2 ORDER BY expires_at, spot LIMIT $3`

// Upkeep is what time holds for a shop.
type Upkeep struct {
	Shop int32
	// NextExpiry is when its first hold runs out, or zero.
	NextExpiry shop.Instant
	// Due means that it has a turn to give, or a hold or a wait to end.
	Due bool
}

// Upkeep returns that of each of some shops.
func (l *Ledger) Upkeep(ctx context.Context, numbers []int32, now shop.Instant) ([]Upkeep, error) {
	return pg.Collect(ctx, l.pools.Chain, func(row pgx.Row) (upkeep Upkeep, err error) {
		var expiry *time.Time
		if err = row.Scan(&upkeep.Shop, &expiry, &upkeep.Due); expiry != nil {
			upkeep.NextExpiry = shop.InstantOf(*expiry)
		}
		return upkeep, err
	}, upkeepDue, numbers, now.Time())
}

// Read is part of post.Reader.
func (t *Tx) Read(ctx context.Context, topics []shop.Topic, names []account.Name) (definitions []shop.Defined, values []int64, err error) {
	queries, defined, accounts := &pgx.Batch{}, map[shop.Topic]shop.Defined{}, map[account.Name]int64{}
	t.queueTopics(queries, topics, defined)
	queueAccounts(queries, t.Shop.Number, names, accounts)
	err = t.Send(ctx, queries)
	for _, topic := range topics {
		definitions = append(definitions, defined[topic])
	}
	for _, name := range names {
		values = append(values, accounts[name])
	}
	return definitions, values, err
}

// Overdue is part of post.Reader.
func (t *Tx) Overdue(ctx context.Context, now shop.Instant, waitlists, waiters int) (overdue post.Overdue, err error) {
	queries := &pgx.Batch{}
	t.queueOverdue(queries, now, waitlists, waiters, &overdue)
	err = t.Send(ctx, queries)
	return overdue, err
}

func (t *Tx) queueOverdue(queries *pgx.Batch, now shop.Instant, waitlists, waiters int, into *post.Overdue) {
	into.Head = t.Shop.Head
	queries.Queue(waitlistsDue, t.Shop.Number, now.Time(), waitlists).Query(pg.EachRow(func(row pgx.Row) error {
		sku, err := pg.Scalar[string](row)
		into.Waitlists = append(into.Waitlists, post.Timer{SKU: sku})
		return err
	}))
	queries.Queue(waitsRunOut, t.Shop.Number, now.Time(), waiters).Query(pg.EachRow(func(row pgx.Row) error {
		var waiter storedWaiter
		err := row.Scan(&waiter)
		into.Waiters = append(into.Waiters, shop.Waiter(waiter))
		return err
	}))
}

// Fronts is part of post.Reader.
func (t *Tx) Fronts(ctx context.Context, lengths map[shop.Queue]int) (map[shop.Queue][]shop.Member, error) {
	var (
		skus               []string
		quantities, limits []int64
		fronts             = map[shop.Queue][]shop.Member{}
	)
	for queue, length := range lengths {
		skus, quantities, limits = append(skus, queue.SKU), append(quantities, queue.Quantity), append(limits, int64(length))
	}
	return fronts, t.each(ctx, func(row pgx.Row) error {
		member, err := scanMember(row)
		fronts[member.Queue] = append(fronts[member.Queue], member)
		return err
	}, queueFronts, skus, quantities, limits, shop.EarlyWaits)
}

// Waiting is part of post.Reader.
func (t *Tx) Waiting(ctx context.Context, waiters []shop.Waiter) (map[shop.Waiter]*shop.Order, error) {
	queries, orders := &pgx.Batch{}, map[shop.Waiter]*shop.Order{}
	t.queueWaiting(queries, waiters, func(order *shop.Order) { orders[order.Waiter()] = order })
	return orders, t.Send(ctx, queries)
}

func (t *Tx) queueWaiting(queries *pgx.Batch, waiters []shop.Waiter, visit func(*shop.Order)) {
	asked := make([][]byte, len(waiters))
	for i := range waiters {
		asked[i] = waiters[i][:]
	}
	if len(asked) > 0 {
		queries.Queue(waitingOrders, t.Shop.Number, asked).Query(record.EachOrder(visit))
	}
}

// Low is part of post.Reader.
func (t *Tx) Low(ctx context.Context, from string, limit int) ([]string, error) {
	return pg.Collect(ctx, t, pg.Scalar[string], `
		SELECT sku FROM till.items WHERE shop = $1 AND sku >= $2 AND definition ->> 'restock_to' IS NOT NULL AND low ORDER BY sku LIMIT $3`,
		t.Shop.Number, from, limit)
}

// BestSellers is part of post.Reader.
func (t *Tx) BestSellers(ctx context.Context, day shop.Day, limit int) ([]shop.BestSeller, error) {
	return query.BestSellers(ctx, t, t.Shop.Number, day, day, limit)
}
