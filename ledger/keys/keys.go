package keys

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"till/ledger/pg"
	"till/ledger/trail"
	"till/shop"
)

const (
	// MaxKeys bounds the keys of one shop, and those of the service, since every server holds all keys in memory.
	MaxKeys = 1000
	// MaxLineage bounds a chain of keys of which each made the next.
	MaxLineage = 10_000
)

// Refusals of a change to keys.
var (
	ErrTooManyKeys = errors.New("there are too many keys")
	ErrLongLineage = errors.New("the key comes from too long a chain of keys")
	// ErrActorRevoked is for a change, to webhooks too, by a key whose end a server has yet to hear of.
	ErrActorRevoked = errors.New("the acting key is revoked or suspended")
)

// A KeyStatus says whether a key works.
type KeyStatus string

// The statuses.
const (
	KeyIsActive    KeyStatus = "active"
	KeyIsSuspended KeyStatus = "suspended"
)

// A Key lets its holder act on one shop, or on the service if Shop is zero. Its secret is kept nowhere.
type Key struct {
	ID        uuid.UUID    `json:"id"`
	Shop      shop.Ref     `json:"-"`
	Scope     string       `json:"scope"`
	Name      *string      `json:"name"`
	Status    KeyStatus    `json:"status"`
	Hash      []byte       `json:"-"`
	CreatedAt shop.Instant `json:"created_at"`
	CreatedBy shop.Actor   `json:"created_by"`
	// Location is the only one that it may act for, if it has one.
	Location *string `json:"location"`
}

const selectKeys = `SELECT k.id, coalesce(s.number, 0), coalesce(s.id, ''), k.scope, k.name, k.status, k.hash, k.created_at, k.created_by, k.location
	FROM till.keys k LEFT JOIN till.shops s ON s.number = k.shop WHERE s.deleted_at IS NULL`

func scanKey(row pgx.Row) (k Key, err error) {
	var (
		createdAt time.Time
		createdBy pgtype.UUID
	)
	err = row.Scan(&k.ID, &k.Shop.Number, &k.Shop.ID, &k.Scope, &k.Name, &k.Status, &k.Hash, &createdAt, &createdBy, &k.Location)
	k.CreatedAt, k.CreatedBy = shop.InstantOf(createdAt), createdBy.Bytes
	return k, err
}

// keyOwner is a condition on a key k, given a shop's number or zero as $2.
const keyOwner = `(k.shop = $2 OR k.shop IS NULL AND $2 = 0)`

// AddKey stores an active key.
func (r *Registry) AddKey(ctx context.Context, k Key) error {
	return r.changeKeysAs(ctx, k.CreatedBy, func(t pg.Tx, lineage []uuid.UUID) error {
		if len(lineage) >= MaxLineage {
			return ErrLongLineage
		}
		_, err := pg.One(ctx, t, pg.Scalar[bool], `
			INSERT INTO till.keys (id, shop, scope, name, hash, created_at, created_by, made_with, location)
			SELECT $1, nullif($2, 0), $3, $4, $5, $6, $7, $8, $10 WHERE (SELECT count(*) FROM till.keys k WHERE `+keyOwner+`) < $9
			RETURNING true`,
			k.ID, k.Shop.Number, k.Scope, k.Name, k.Hash, k.CreatedAt.Time(), uuid.UUID(k.CreatedBy), lineage, MaxKeys, k.Location)
		if errors.Is(err, pg.ErrNotFound) {
			return ErrTooManyKeys
		} else if err != nil {
			return err
		}
		return leaveTrail(ctx, t, trail.KeyCreated, k.ID)
	})
}

// changeKeysAs runs one change to the keys at a time.
func (r *Registry) changeKeysAs(ctx context.Context, by shop.Actor, change func(t pg.Tx, lineage []uuid.UUID) error) error {
	lock := func(batch *pgx.Batch) { batch.Queue(`SELECT FROM till.keys_version FOR UPDATE`) }
	return ActAs(ctx, r.pools, by, lock, change)
}

// ActAs commits a change, which is given the actor's lineage.
func ActAs(ctx context.Context, pools pg.Pools, by shop.Actor, first func(*pgx.Batch), change func(pg.Tx, []uuid.UUID) error) error {
	return pools.Reads.Transact(ctx, pg.Brief, first, func(t pg.Tx) error {
		lineage, err := lineageOf(ctx, t, by)
		if err != nil {
			return err
		}
		if err := change(t, lineage); err != nil {
			return err
		}
		return t.Commit(ctx)
	})
}

// lineageOf returns the ids of an acting key and of all the keys that it was made with. It holds
// the key's row, so a revocation either stops the transaction or sees what that has made.
func lineageOf(ctx context.Context, t pg.Tx, actor shop.Actor) ([]uuid.UUID, error) {
	if actor == shop.Admin || actor == (shop.Actor{}) {
		return []uuid.UUID{}, nil
	}
	lineage, err := pg.One(ctx, t, pg.Scalar[[]uuid.UUID],
		`SELECT made_with || id FROM till.keys WHERE id = $1 AND status = 'active' FOR SHARE`, uuid.UUID(actor))
	if errors.Is(err, pg.ErrNotFound) {
		return nil, ErrActorRevoked
	}
	return lineage, err
}

// Keys returns a shop's keys, or the service's, after the given id, oldest first.
func (r *Registry) Keys(ctx context.Context, number int32, after uuid.UUID, limit int) ([]Key, error) {
	return pg.Collect(ctx, r.pools.Reads, scanKey, selectKeys+` AND k.id > $1 AND `+keyOwner+` ORDER BY k.id LIMIT $3`, after, number, limit)
}

// AllKeys is the keys of all shops and of the service.
type AllKeys struct {
	Version uuid.UUID
	Keys    []Key
	// Changes has the most recent ones. Keys reflects them all.
	Changes []KeyChange
}

// KeysSince returns the version of the keys and, unless that is the known one, all of them. It
// uses the chain's pool, so that no crowd of readers can hold a revocation up.
func (r *Registry) KeysSince(ctx context.Context, known uuid.UUID) (all AllKeys, err error) {
	all.Version, err = pg.One(ctx, r.pools.Chain, pg.Scalar[uuid.UUID], `SELECT version FROM till.keys_version`)
	if err != nil || all.Version == known {
		return all, err
	}
	if all.Changes, err = r.recentKeyChanges(ctx); err != nil {
		return all, err
	}
	all.Keys, err = pg.Collect(ctx, r.pools.Chain, scanKey, selectKeys)
	return all, err
}
