package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"till/ledger/pg"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// An erasure begins in the commit of its event, which drops the customer's accounts and adds a row
// to till.erasures. Package erase then rewrites the record.

var (
	beginErasure = sqlFile("begin_erasure")
	readCustomer = sqlFile("customer")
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
	return read, l.pools.Reads.AtOnce(ctx, func(batch *pgx.Batch) { queueCustomer(batch, number, customer, read) })
}

// Customer returns what an erasure must know.
func (t *Tx) Customer(ctx context.Context, customer string) (*post.CustomerRead, error) {
	read, batch := &post.CustomerRead{}, &pgx.Batch{}
	queueCustomer(batch, t.Shop.Number, customer, read)
	return read, t.Send(ctx, batch)
}

// HasErasure reports whether the erasure with an alias has been committed, within the last day.
func (l *Ledger) HasErasure(ctx context.Context, number int32, alias string) (bool, error) {
	return pg.One(ctx, l.pools.Reads, pg.Scalar[bool], `SELECT EXISTS (SELECT FROM till.erasures WHERE shop = $1 AND alias = $2)`, number, alias)
}

// UnfinishedErasure returns the alias that a customer is being given, or "".
func (l *Ledger) UnfinishedErasure(ctx context.Context, number int32, customer string) (string, error) {
	return pg.One(ctx, l.pools.Reads, pg.Scalar[string], `SELECT coalesce(
		(SELECT alias FROM till.erasures WHERE shop = $1 AND customer = $2 AND seq > 0 ORDER BY seq DESC LIMIT 1), '')`, number, customer)
}

// EraseStranger begins the erasure of someone whom no event names, though orphans may. It makes no
// event, so its key is kept here.
func (l *Ledger) EraseStranger(ctx context.Context, ref shop.Ref, customer, alias string, key shop.Key, now shop.Instant) error {
	_, err := l.locked(ctx, ref, func(t *Tx) error {
		t.uncommitted = true
		_, err := t.Connection.Exec(ctx, `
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
	return pg.One(ctx, l.pools.Reads, pg.Scalar[bool], `SELECT EXISTS (SELECT FROM till.erasures WHERE digest = till.digest($2) AND shop = $1 AND key_digest = $3)`,
		number, customer, [16]byte(key.Digest))
}

// IsErasing reports whether some events that name an erased customer have yet to be rewritten.
func (t *Tx) IsErasing(ctx context.Context) (bool, error) {
	return pg.One(ctx, t, pg.Scalar[bool], `SELECT EXISTS (SELECT FROM till.erasures WHERE shop = $1 AND customer IS NOT NULL AND seq > 0)`, t.Shop.Number)
}
