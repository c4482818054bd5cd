package ledger

import (
	"context"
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
	upkeepDue         = sqlFile("upkeep_due")
	listed            = sqlFile("listed")
	queueHeadsOfWants = sqlFile("queue_heads")
	queueFronts       = sqlFile("queue_fronts")
	waitingOrders     = sqlFile("waiting_orders")
)

const (
	itemsDue    = `SELECT subject FROM till.outlooks WHERE shop = $1 AND kind = 'due' AND value BETWEEN $2 AND $3 ORDER BY value, subject LIMIT $4`
	waitsRunOut = `SELECT spot FROM till.waits WHERE shop = $1 AND seconds = 0 AND expires_at <= $2 ORDER BY expires_at, spot LIMIT $3`
)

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
	}, upkeepDue, numbers, now.Time(), int64(now))
}

// Read is part of post.Reader.
func (t *Tx) Read(ctx context.Context, topics []shop.Topic, names []account.Name) (definitions []shop.Defined, values []int64, err error) {
	queries, defined, accounts := &pgx.Batch{}, map[shop.Topic]shop.Defined{}, map[account.Name]int64{}
	t.queueTopics(queries, topics, defined)
	queueAccounts(queries, t.Shop.Number, names, accounts)
	err = t.Send(ctx, queries)
	return inOrder(defined, topics), inOrder(accounts, names), err
}

// Overdue is part of post.Reader.
func (t *Tx) Overdue(ctx context.Context, now shop.Instant, items, waiters int) (overdue post.Overdue, err error) {
	queries := &pgx.Batch{}
	t.queueOverdue(queries, now, items, waiters, &overdue)
	err = t.Send(ctx, queries)
	return overdue, err
}

func (t *Tx) queueOverdue(queries *pgx.Batch, now shop.Instant, items, waiters int, into *post.Overdue) {
	into.Head = t.Shop.Head
	due := func(from, to shop.Instant, skus *[]string) {
		queries.Queue(itemsDue, t.Shop.Number, int64(from), int64(to), items).Query(pg.EachRow(func(row pgx.Row) error {
			sku, err := pg.Scalar[string](row)
			*skus = append(*skus, sku)
			return err
		}))
	}
	due(0, now, &into.Unsettled)
	due(account.Pending, account.Pending, &into.Pending)
	queries.Queue(waitsRunOut, t.Shop.Number, now.Time(), waiters).Query(pg.EachRow(func(row pgx.Row) error {
		var waiter storedWaiter
		err := row.Scan(&waiter)
		into.Waiters = append(into.Waiters, shop.Waiter(waiter))
		return err
	}))
}

// Listed is part of post.Reader.
func (t *Tx) Listed(ctx context.Context, skus []string) ([]account.Name, error) {
	return pg.Collect(ctx, t, func(row pgx.Row) (account.Name, error) { return scanName(row) },
		listed, t.Shop.Number, skus, account.AwaitedIn.String(), account.Gained.String())
}

// Heads is part of post.Reader.
func (t *Tx) Heads(ctx context.Context, waitlists []string) ([]shop.Member, error) {
	if len(waitlists) == 0 {
		return nil, nil
	}
	return pg.Collect(ctx, t, scanMember, queueHeadsOfWants, t.Shop.Number, waitlists)
}

// Fronts is part of post.Reader.
func (t *Tx) Fronts(ctx context.Context, lengths map[shop.Queue]int) (map[shop.Queue][]shop.Member, error) {
	var (
		names, wants []string
		limits       []int64
		fronts       = map[shop.Queue][]shop.Member{}
	)
	for queue, length := range lengths {
		names, wants, limits = append(names, queue.Name), append(wants, queue.Want.ID()), append(limits, int64(length))
	}
	return fronts, t.each(ctx, func(row pgx.Row) error {
		member, err := scanMember(row)
		fronts[member.Queue] = append(fronts[member.Queue], member)
		return err
	}, queueFronts, names, wants, limits)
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
		SELECT sku FROM till.items WHERE shop = $1 AND sku >= $2 AND definition ->> 'restock_to' IS NOT NULL AND low
			AND definition ->> 'by_location' IS DISTINCT FROM 'true' ORDER BY sku LIMIT $3`,
		t.Shop.Number, from, limit)
}

// BestSellers is part of post.Reader.
func (t *Tx) BestSellers(ctx context.Context, day shop.Day, limit int) ([]shop.BestSeller, error) {
	return query.BestSellers(ctx, t, t.Shop.Number, shop.RankingPage{From: day, To: day, Limit: limit})
}
