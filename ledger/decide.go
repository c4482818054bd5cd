package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/ledger/query"
	"till/ledger/record"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

var (
	// ErrNotDeciding means that the shop's row does not let the ledger decide. Nothing was done.
	ErrNotDeciding = errors.New("the ledger is not deciding this shop")
	// ErrClock means that the server's time is far from Postgres's. Nothing was done.
	ErrClock = errors.New("the clocks of till and Postgres differ by over 2 s")

	keyPeriods = sqlFile("key_periods")
	holdsDue   = sqlFile("holds_due")
)

const maxClockSkew = 2 * time.Second

// LetsTheLedgerDecide reports whether the row does, for a caller that has seen a position committed.
func (r *ShopRow) LetsTheLedgerDecide(committed shop.Position) bool {
	return r.DecidedBy == shop.ByLedger && !r.Halted && !r.Lacks(committed)
}

// Decide plans one step and takes it, under the shop's row lock. The caller names the newest
// position that it has seen committed, so that a restored ledger decides nothing. Like Append,
// it returns the row even with an error.
func (l *Ledger) Decide(ctx context.Context, ref shop.Ref, committed shop.Position, plan func(View) (*post.Batch, error)) (ShopRow, post.Step, error) {
	var step post.Step
	asked := time.Now()
	row, err := l.locked(ctx, ref, func(t *Tx) error {
		if !t.Shop.LetsTheLedgerDecide(committed) {
			return ErrNotDeciding
		}
		if t.Shop.readAt.Before(asked.Add(-maxClockSkew)) || time.Until(t.Shop.readAt) > maxClockSkew {
			return ErrClock
		}
		batch, err := plan(t)
		if err != nil {
			return err
		}
		state, err := t.stateFor(ctx, batch)
		if err != nil {
			return err
		}
		if step, err = state.Post(batch); err != nil || step.Entry == nil {
			return err
		}
		return commitEntries(ctx, t.Tx, extension{&t.Shop, []*event.Entry{step.Entry}})
	})
	return row, step, err
}

// stateFor reads all that a batch names in one round trip, or in two if it ends holds.
func (t *Tx) stateFor(ctx context.Context, batch *post.Batch) (*post.State, error) {
	state, named, queries := post.NewState(t.Shop.Settings, t.Shop.Head), batch.Names(), &pgx.Batch{}
	number, now := t.Shop.Number, state.Time(batch)
	var overdue post.Overdue
	t.queueOverdue(queries, now, 1, 1, &overdue)
	queries.Queue(holdsDue, number, now.Time(), post.ExpiriesPerStep).Query(record.EachOrder(func(hold *shop.Order) {
		state.Overdue, state.Orders[hold.ID] = append(state.Overdue, hold.ID), hold
	}))
	t.queueTopics(queries, named.Topics, state.Definitions)
	t.queueWaiting(queries, named.Waiters, func(order *shop.Order) { state.Waiters[order.Waiter()] = order.ID })
	t.queueKeys(queries, named.Keys, state.Keys)
	t.queueTargets(queries, named.Orders, state.Orders)
	queueAccounts(queries, number, named.Accounts, state.Accounts)
	if err := t.Send(ctx, queries); err != nil {
		return nil, err
	}
	state.WaitlistsDue = len(overdue.Waitlists)+len(overdue.Waiters) > 0

	var carried []account.Name
	for _, order := range state.Orders {
		carried = append(carried, post.NamesCarriedBy(order)...)
	}
	queries = &pgx.Batch{}
	queueAccounts(queries, number, carried, state.Accounts)
	return state, t.Send(ctx, queries)
}

func (t *Tx) queueKeys(queries *pgx.Batch, digests []shop.Digest, into map[shop.Digest]int64) {
	if len(digests) == 0 {
		return
	}
	var (
		digest [16]byte
		period int64
	)
	queries.Queue(keyPeriods, t.Shop.Number, asUUIDs(digests)).Query(pg.EachRow(func(row pgx.Row) error {
		err := row.Scan(&digest, &period)
		into[digest] = period
		return err
	}))
}

func (t *Tx) queueTargets(queries *pgx.Batch, ids []uuid.UUID, into map[uuid.UUID]*shop.Order) {
	query.QueueOrders(queries, t.Shop.Number, asUUIDs(ids), func(order *shop.Order) { into[order.ID] = order })
}

// asUUIDs gives pgx the one type that it sends without going through text.
func asUUIDs[T ~[16]byte](values []T) [][16]byte {
	uuids := make([][16]byte, len(values))
	for i, value := range values {
		uuids[i] = value
	}
	return uuids
}
