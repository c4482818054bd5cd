package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/shop"
)

// MaxKeys bounds the keys of one shop, since every server holds all keys in memory.
const MaxKeys = 1000

// ErrTooManyKeys means that the shop has MaxKeys.
var ErrTooManyKeys = errors.New("the shop has too many keys")

// A Key lets its holder act on one shop. Its secret is kept nowhere.
type Key struct {
	ID        uuid.UUID    `json:"id"`
	Shop      string       `json:"-"`
	Scope     string       `json:"scope"`
	Name      *string      `json:"name"`
	Hash      []byte       `json:"-"`
	CreatedAt shop.Instant `json:"created_at"`
}

const selectKeys = `SELECT k.id, s.id, k.scope, k.name, k.hash, k.created_at FROM till.keys k JOIN till.shops s ON s.number = k.shop`

func scanKey(row pgx.Row) (k Key, err error) {
	var createdAt time.Time
	err = row.Scan(&k.ID, &k.Shop, &k.Scope, &k.Name, &k.Hash, &createdAt)
	k.CreatedAt = shop.InstantOf(createdAt)
	return k, err
}

// AddKey stores a key.
func (l *Ledger) AddKey(ctx context.Context, k Key) error {
	return l.changeKeys(ctx, ErrTooManyKeys, `
		INSERT INTO till.keys (id, shop, scope, name, hash, created_at)
		SELECT $1, number, $3, $4, $5, $6 FROM till.shops
		WHERE id = $2 AND (SELECT count(*) FROM till.keys WHERE shop = number) < $7`,
		k.ID, k.Shop, k.Scope, k.Name, k.Hash, k.CreatedAt.Time(), MaxKeys)
}

// DeleteKey deletes one of a shop's keys.
func (l *Ledger) DeleteKey(ctx context.Context, shopID string, id uuid.UUID) error {
	return l.changeKeys(ctx, ErrNotFound,
		`DELETE FROM till.keys WHERE id = $2 AND shop = (SELECT number FROM till.shops WHERE id = $1)`, shopID, id)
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

// Keys returns a shop's keys after the given id, oldest first.
func (l *Ledger) Keys(ctx context.Context, shopID string, after uuid.UUID, limit int) ([]Key, error) {
	return collect(ctx, l.reads, scanKey, selectKeys+` WHERE s.id = $1 AND k.id > $2 ORDER BY k.id LIMIT $3`, shopID, after, limit)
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
