package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// An erasure begins in the commit of its event, which drops the customer's accounts and adds a row
// to till.erasures. The record is then rewritten in steps, which any server may take any number of times.

// rewrittenAtOnce keeps the steps short that hold the shop's lock.
const rewrittenAtOnce = 200

var (
	beginErasure     = sqlFile("begin_erasure")
	readCustomer     = sqlFile("customer")
	eraseRecords     = sqlFile("erase_records")
	eraseOrderStates = sqlFile("erase_order_states")
	eraseOrphans     = sqlFile("erase_orphans")
	finishErasure    = sqlFile("finish_erasure")
	forgetErasures   = sqlFile("forget_erasures")
)

func queueErasure(batch *pgx.Batch, row *ShopRow, e *event.Event) {
	for _, table := range accountTables {
		if table.customer != "" {
			batch.Queue(`DELETE FROM till.`+table.name+` WHERE shop = $1 AND `+table.customer+` = $2`, row.Number, e.Erasure.Customer)
		}
	}
	batch.Queue(beginErasure, row.Number, e.Erasure.Customer, e.Erasure.Alias, row.Head.Epoch, e.Seq, e.At.Time())
}

func queueCustomer(batch *pgx.Batch, number int32, customer string, read *post.CustomerRead) {
	batch.Queue(readCustomer, number, customer).QueryRow(func(row pgx.Row) error {
		return row.Scan(&read.Epoch, &read.Seq, &read.FirstSeq, &read.OpenOrders)
	})
	for _, table := range accountTables {
		if table.customer != "" {
			batch.Queue(table.list+` AND `+table.customer+` = $2`, number, customer).Query(table.eachAccount(func(name account.Name, _ int64) error {
				read.Accounts = append(read.Accounts, name)
				return nil
			}))
		}
	}
}

// Customer returns what an erasure must know.
func (l *Ledger) Customer(ctx context.Context, number int32, customer string) (*post.CustomerRead, error) {
	read := &post.CustomerRead{}
	return read, l.reads.atOnce(ctx, func(batch *pgx.Batch) { queueCustomer(batch, number, customer, read) })
}

// Customer returns what an erasure must know.
func (t *Tx) Customer(ctx context.Context, customer string) (*post.CustomerRead, error) {
	read, batch := &post.CustomerRead{}, &pgx.Batch{}
	queueCustomer(batch, t.Shop.Number, customer, read)
	return read, t.send(ctx, batch)
}

// HasErasure reports whether the erasure with an alias has been committed, within the last day.
func (l *Ledger) HasErasure(ctx context.Context, number int32, alias string) (bool, error) {
	return one(ctx, l.reads, scalar[bool], `SELECT EXISTS (SELECT FROM till.erasures WHERE shop = $1 AND alias = $2)`, number, alias)
}

// UnfinishedErasure returns the alias that a customer is being given, or "".
func (l *Ledger) UnfinishedErasure(ctx context.Context, number int32, customer string) (string, error) {
	return one(ctx, l.reads, scalar[string], `SELECT coalesce(
		(SELECT alias FROM till.erasures WHERE shop = $1 AND customer = $2 AND seq > 0 ORDER BY seq DESC LIMIT 1), '')`, number, customer)
}

// EraseStranger begins the erasure of someone whom no event names, though orphans may. It makes no
// event, so its key is kept here.
func (l *Ledger) EraseStranger(ctx context.Context, ref Ref, customer, alias string, key shop.Key, now shop.Instant) error {
	_, err := l.locked(ctx, ref, func(t *Tx) error {
		t.uncommitted = true
		_, err := t.connection.Exec(ctx, `
			INSERT INTO till.erasures (shop, customer, digest, alias, epoch, seq, at, key_digest)
			VALUES ($1, $2, till.digest($2), $3, $4, 0, $5, $6)`,
			t.Shop.Number, customer, alias, t.Shop.Head.Epoch, now.Time(), pgtype.UUID{Bytes: key.Digest, Valid: !key.IsZero()})
		return err
	})
	return err
}

// FoundStranger reports whether an erasure under the key has found the customer to be one.
func (l *Ledger) FoundStranger(ctx context.Context, number int32, customer string, key shop.Key) (bool, error) {
	if key.IsZero() {
		return false, nil
	}
	return one(ctx, l.reads, scalar[bool], `SELECT EXISTS (SELECT FROM till.erasures WHERE digest = till.digest($2) AND shop = $1 AND key_digest = $3)`,
		number, customer, [16]byte(key.Digest))
}

// IsErasing reports whether some events that name an erased customer have yet to be rewritten.
func (t *Tx) IsErasing(ctx context.Context) (bool, error) {
	return one(ctx, t, scalar[bool], `SELECT EXISTS (SELECT FROM till.erasures WHERE shop = $1 AND customer IS NOT NULL AND seq > 0)`, t.Shop.Number)
}

type erasure struct {
	ref             Ref
	customer, alias string
	seq             int64
}

// FinishErasures rewrites all that the erasures so far have left in a shop. It calls rest between steps.
func (l *Ledger) FinishErasures(ctx context.Context, row ShopRow, rest func()) error {
	unfinished, err := collect(ctx, l.reads, func(found pgx.Row) (erasure, error) {
		e := erasure{ref: row.Ref}
		err := found.Scan(&e.customer, &e.alias, &e.seq)
		return e, err
	}, `SELECT customer, alias, seq FROM till.erasures WHERE shop = $1 AND customer IS NOT NULL ORDER BY seq`, row.Number)
	if err != nil {
		return err
	}
	for _, e := range unfinished {
		if err := l.finishErasure(ctx, e, rest); err != nil {
			return err
		}
	}
	_, err = collect(ctx, l.reads, scalar[bool], forgetErasures, row.Number, row.DecidedBy == shop.ByRedis)
	return err
}

func (l *Ledger) finishErasure(ctx context.Context, e erasure, rest func()) error {
	for _, sql := range []string{eraseRecords, eraseOrderStates} {
		for {
			found, err := l.rewriteSome(ctx, e, sql)
			if err != nil {
				return err
			}
			if found < rewrittenAtOnce {
				break
			}
			rest()
		}
	}
	if err := l.rewriteOrphans(ctx, e.ref, rest); err != nil {
		return err
	}
	// The erasure's row is locked before the shop's, as in rewriteSome.
	return l.reads.atOnce(ctx, func(batch *pgx.Batch) {
		batch.Queue(finishErasure, e.ref.Number, e.alias)
		batch.Queue(wantAOFRewrite)
		if e.seq > 0 {
			batch.Queue(`UPDATE till.shops SET rewrites = rewrites + 1, revision = revision + 1 WHERE number = $1`, e.ref.Number)
		}
	})
}

// rewriteSome takes the shop's lock only for order_states. A commit merely adds to the other tables.
func (l *Ledger) rewriteSome(ctx context.Context, e erasure, sql string) (found int, err error) {
	err = l.reads.atOnce(ctx, func(batch *pgx.Batch) {
		batch.Queue(allowDeleting)
		// Other servers keep off while this one is at it.
		batch.Queue(`UPDATE till.erasures SET due_at = now() + interval '2 seconds' WHERE shop = $1 AND alias = $2 AND customer IS NOT NULL`,
			e.ref.Number, e.alias)
		if sql == eraseOrderStates {
			batch.Queue(`SELECT FROM till.shops WHERE number = $1 FOR NO KEY UPDATE`, e.ref.Number)
		}
		batch.Queue(sql, e.ref.Number, e.customer, e.alias, e.seq, rewrittenAtOnce).QueryRow(func(row pgx.Row) error { return row.Scan(&found) })
	})
	return found, err
}

// rewriteOrphans does those that there are. KeepOrphans sees to any later ones.
func (l *Ledger) rewriteOrphans(ctx context.Context, ref Ref, rest func()) error {
	const page = 5000
	row, err := l.ShopForReader(ctx, ref)
	for after := int64(0); err == nil && after < row.Orphans; after += page {
		_, err = collect(ctx, l.reads, scalar[bool], eraseOrphans, ref.Number, after, after+page)
		rest()
	}
	return err
}
