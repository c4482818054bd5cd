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

// Decide plans one step of so many requests and takes it, under the shop's row lock. The caller names the
// newest position that it has seen committed, so that a restored ledger decides nothing. Like Append, it
// returns the row even with an error.
func (l *Ledger) Decide(
	ctx context.Context, ref shop.Ref, committed shop.Position, requests int, plan func(View) (*post.Batch, error),
) (ShopRow, post.Step, error) {
	d := &decision{asked: time.Now(), committed: committed, plan: plan}
	row, err := l.inCompany(ctx, int64(requests), newJob(ref, d.readNamed, d.readCarried, d.post))
	return row, d.step, err
}

// A decision is one step, on its way through its stages.
type decision struct {
	asked     time.Time
	committed shop.Position
	plan      func(View) (*post.Batch, error)

	batch   *post.Batch
	state   *post.State
	overdue post.Overdue
	step    post.Step
}

// readNamed plans the step, and reads all that its batch names.
func (d *decision) readNamed(t *Tx, queries *pgx.Batch) (err error) {
	if !t.Shop.LetsTheLedgerDecide(d.committed) {
		return ErrNotDeciding
	}
	if t.Shop.readAt.Before(d.asked.Add(-maxClockSkew)) || time.Until(t.Shop.readAt) > maxClockSkew {
		return ErrClock
	}
	if d.batch, err = d.plan(t); err != nil {
		return err
	}
	state, named := post.NewState(t.Shop.Settings, t.Shop.Head), d.batch.Names()
	number, now := t.Shop.Number, state.Time(d.batch)
	d.state, d.overdue = state, post.Overdue{}
	t.queueOverdue(queries, now, 1, 1, &d.overdue)
	queries.Queue(holdsDue, number, now.Time(), post.ExpiriesPerStep).Query(record.EachOrder(func(hold *shop.Order) {
		state.Overdue, state.Orders[hold.ID] = append(state.Overdue, hold.ID), hold
	}))
	t.queueTopics(queries, named.Topics, state.Definitions)
	t.queueWaiting(queries, named.Waiters, func(order *shop.Order) { state.Waiters[order.Waiter()] = order.ID })
	t.queueKeys(queries, named.Keys, state.Keys)
	t.queueTargets(queries, named.Orders, state.Orders)
	queueAccounts(queries, number, named.Accounts, state.Accounts)
	return nil
}

// readCarried costs a round trip only if the step may end holds.
func (d *decision) readCarried(t *Tx, queries *pgx.Batch) error {
	var carried []account.Name
	for _, order := range d.state.Orders {
		carried = append(carried, post.NamesCarriedBy(order)...)
	}
	queueAccounts(queries, t.Shop.Number, carried, d.state.Accounts)
	return nil
}

func (d *decision) post(t *Tx, queries *pgx.Batch) (err error) {
	d.state.Unsettled, d.state.Pending = len(d.overdue.Unsettled) > 0, len(d.overdue.Pending)+len(d.overdue.Waiters) > 0
	if d.step, err = d.state.Post(d.batch); d.step.Entry != nil {
		t.entries = []*event.Entry{d.step.Entry}
		t.queueOutlookChanges(queries, d.step.Outlook)
	}
	return err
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
