package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/shop"
)

// MaxKeys bounds the keys of one shop, and those of the service, since every server holds all keys in memory.
const MaxKeys = 1000

// ErrTooManyKeys means that the shop, or the service, has MaxKeys.
var ErrTooManyKeys = errors.New("there are too many keys")

// A Key lets its holder act on one shop, or on the service if Shop is zero. Its secret is kept nowhere.
type Key struct {
	ID        uuid.UUID    `json:"id"`
	Shop      Ref          `json:"-"`
	Scope     string       `json:"scope"`
	Name      *string      `json:"name"`
	Hash      []byte       `json:"-"`
	CreatedAt shop.Instant `json:"created_at"`
}

const selectKeys = `SELECT k.id, coalesce(s.number, 0), coalesce(s.id, ''), k.scope, k.name, k.hash, k.created_at
	FROM till.keys k LEFT JOIN till.shops s ON s.number = k.shop WHERE s.deleted_at IS NULL`

func scanKey(row pgx.Row) (k Key, err error) {
	var createdAt time.Time
	err = row.Scan(&k.ID, &k.Shop.Number, &k.Shop.ID, &k.Scope, &k.Name, &k.Hash, &createdAt)
	k.CreatedAt = shop.InstantOf(createdAt)
	return k, err
}

// keyOwner is a condition on a key k, given a shop's number or zero as $2.
const keyOwner = `(k.shop = $2 OR k.shop IS NULL AND $2 = 0)`

// AddKey stores a key.
func (l *Ledger) AddKey(ctx context.Context, k Key) error {
	return l.changeKeys(ctx, ErrTooManyKeys, `
		INSERT INTO till.keys (id, shop, scope, name, hash, created_at)
		SELECT $1, nullif($2, 0), $3, $4, $5, $6 WHERE (SELECT count(*) FROM till.keys k WHERE `+keyOwner+`) < $7`,
		k.ID, k.Shop.Number, k.Scope, k.Name, k.Hash, k.CreatedAt.Time(), MaxKeys)
}

// DeleteKey deletes one of a shop's keys, or with a number of zero one of the service's.
func (l *Ledger) DeleteKey(ctx context.Context, number int32, id uuid.UUID) error {
	return l.changeKeys(ctx, ErrNotFound, `DELETE FROM till.keys k WHERE id = $1 AND `+keyOwner, id, number)
}

// changeKeys runs one change at a time, and returns noRows if it changed nothing.
func (l *Ledger) changeKeys(ctx context.Context, noRows error, sql string, args ...any) error {
	lock := func(batch *pgx.Batch) { batch.Queue(`SELECT FROM till.keys_version FOR UPDATE`) }
	return l.reads.transact(ctx, brief, lock, func(t transaction) error {
		tag, err := t.connection.Exec(ctx, sql, args...)
		if err != nil {
			return err
		}
		if tag.RowsAffected() == 0 {
			return noRows
		}
		return t.commit(ctx)
	})
}

// Keys returns a shop's keys, or the service's, after the given id, oldest first.
func (l *Ledger) Keys(ctx context.Context, number int32, after uuid.UUID, limit int) ([]Key, error) {
	return collect(ctx, l.reads, scanKey, selectKeys+` AND k.id > $1 AND `+keyOwner+` ORDER BY k.id LIMIT $3`, after, number, limit)
}

// KeysSince returns the version of the keys and, unless that is the known one, the keys of all
// shops. It uses the chain's pool, so that no crowd of readers can hold a revocation up.
func (l *Ledger) KeysSince(ctx context.Context, known uuid.UUID) (version uuid.UUID, keys []Key, err error) {
	version, err = one(ctx, l.chain, scalar[uuid.UUID], `SELECT version FROM till.keys_version`)
	if err != nil || version == known {
		return version, nil, err
	}
	keys, err = collect(ctx, l.chain, scanKey, selectKeys)
	return version, keys, err
}
