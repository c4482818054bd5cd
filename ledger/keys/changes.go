package keys

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/ledger/trail"
	"till/shop"
)

// RecentKeyChanges is how many changes the servers and Redis remember.
const RecentKeyChanges = 10_000

// ForRevokedKey is the paused_for of a webhook that a revocation has paused.
const ForRevokedKey = "revoked key"

// A KeyAction is something that changes whether a key works.
type KeyAction string

// The actions. KeyRotated is a revocation that leaves what was done with the key.
const (
	KeyRevoked   KeyAction = "revoked"
	KeyRotated   KeyAction = "rotated"
	KeySuspended KeyAction = "suspended"
	KeyResumed   KeyAction = "resumed"
)

// A KeyChange is an action on a key. Of two on one key, that with the higher stamp holds.
type KeyChange struct {
	ID     uuid.UUID
	Action KeyAction
	Stamp  int64
}

// A Revocation asks for a key to be revoked.
type Revocation struct {
	Owner int32 // The shop's number, or zero for the service.
	ID    uuid.UUID
	By    shop.Actor
	// Keep leaves what was done with the key. So does a By that is the key, or was made with it.
	Keep bool
	// Again also accepts a key that is gone, if something that was done with it is left.
	Again bool
}

// Ended is what a revocation has suspended and paused.
type Ended struct {
	Keys     []uuid.UUID `json:"keys"`
	Webhooks []uuid.UUID `json:"webhooks"`
}

// Any reports whether there is anything.
func (e Ended) Any() bool { return len(e.Keys)+len(e.Webhooks) > 0 }

// RevokeKey deletes a key, and ends what was done with it.
func (r *Registry) RevokeKey(ctx context.Context, revocation Revocation) (ended Ended, err error) {
	err = r.changeKeysAs(ctx, revocation.By, func(t pg.Tx, lineage []uuid.UUID) error {
		keep := revocation.Keep || slices.Contains(lineage, revocation.ID)
		owner, err := deleteKey(ctx, t, revocation.ID)
		wasGone := errors.Is(err, pg.ErrNotFound)
		switch {
		case wasGone && revocation.Again && !keep:
		case err != nil:
			return err
		case owner != revocation.Owner:
			return pg.ErrNotFound
		case keep:
			return noteKeyChanges(ctx, t, KeyRotated, revocation.ID)
		}
		if ended, err = endWorkOf(ctx, t, revocation.ID, revocation.Owner); err != nil {
			return err
		}
		if wasGone && !ended.Any() {
			return pg.ErrNotFound
		}
		if err := noteKeyChanges(ctx, t, KeySuspended, ended.Keys...); err != nil {
			return err
		}
		return noteKeyChanges(ctx, t, KeyRevoked, revocation.ID)
	})
	return ended, err
}

func deleteKey(ctx context.Context, t pg.Tx, id uuid.UUID) (owner int32, _ error) {
	if err := leaveTrail(ctx, t, trail.KeyRevoked, id); err != nil {
		return 0, err
	}
	return pg.One(ctx, t, pg.Scalar[int32], `DELETE FROM till.keys WHERE id = $1 RETURNING coalesce(shop, 0)`, id)
}

// endWorkOf suspends and pauses what was done with a key: in one shop, or with zero anywhere.
// The keys go first, since that waits for any webhook that one of them is in the middle of making.
func endWorkOf(ctx context.Context, t pg.Tx, id uuid.UUID, number int32) (ended Ended, err error) {
	ended.Keys, err = pg.Collect(ctx, t, pg.Scalar[uuid.UUID], `
		WITH ended AS (
			UPDATE till.keys SET status = 'suspended'
			WHERE $1 = ANY (made_with) AND $2 IN (shop, 0) AND status = 'active' RETURNING id
		) SELECT id FROM ended ORDER BY id`, id, number)
	if err == nil {
		err = leaveTrail(ctx, t, trail.KeySuspended, ended.Keys...)
	}
	if err != nil {
		return ended, err
	}
	paused, err := pg.Collect(ctx, t, func(row pgx.Row) (trail.Change, error) {
		var (
			owner    int32
			webhook  uuid.UUID
			endpoint string
		)
		err := row.Scan(&owner, &webhook, &endpoint)
		ended.Webhooks = append(ended.Webhooks, webhook)
		return WebhookChange(trail.WebhookChanged, owner, webhook, endpoint, "paused"), err
	}, `
		WITH ended AS (
			UPDATE till.webhooks SET status = 'paused', paused_for = $3, revision = revision + 1
			WHERE $1 = ANY (made_with || changed_with) AND $2 IN (shop, 0) AND paused_for IS DISTINCT FROM $3 RETURNING shop, id, url
		) SELECT * FROM ended ORDER BY id`, id, number, ForRevokedKey)
	if err != nil {
		return ended, err
	}
	return ended, trail.Leave(ctx, t, paused...)
}

// ResumeKey makes one of a shop's keys active, or with a number of zero one of the service's.
func (r *Registry) ResumeKey(ctx context.Context, number int32, id uuid.UUID, by shop.Actor) (key Key, err error) {
	err = r.changeKeysAs(ctx, by, func(t pg.Tx, _ []uuid.UUID) error {
		if key, err = pg.One(ctx, t, scanKey, selectKeys+` AND k.id = $1 AND `+keyOwner, id, number); err != nil || key.Status == KeyIsActive {
			return err
		}
		key.Status = KeyIsActive
		if err := setKeyStatus(ctx, t, id, KeyIsActive); err != nil {
			return err
		}
		return noteKeyChanges(ctx, t, KeyResumed, id)
	})
	return key, err
}

func setKeyStatus(ctx context.Context, t pg.Tx, id uuid.UUID, status KeyStatus) error {
	done, err := t.Connection.Exec(ctx, `UPDATE till.keys SET status = $2 WHERE id = $1 AND status <> $2`, id, status)
	if err != nil || done.RowsAffected() == 0 {
		return err
	} else if status == KeyIsSuspended {
		return leaveTrail(ctx, t, trail.KeySuspended, id)
	}
	return leaveTrail(ctx, t, trail.KeyResumed, id)
}

func noteKeyChanges(ctx context.Context, t pg.Tx, action KeyAction, ids ...uuid.UUID) error {
	_, err := t.Connection.Exec(ctx, pg.File(files, "note_key_changes"), ids, action)
	return err
}

// RepeatKeyChanges makes changes that a restored ledger lacks, given oldest first. It skips those that it has.
func (r *Registry) RepeatKeyChanges(ctx context.Context, changes []KeyChange) error {
	return r.changeKeysAs(ctx, shop.Admin, func(t pg.Tx, _ []uuid.UUID) error {
		for _, change := range changes {
			_, err := pg.One(ctx, t, pg.Scalar[bool], pg.File(files, "adopt_key_change"), change.ID, change.Action, change.Stamp)
			if err == nil {
				err = repeat(ctx, t, change)
			}
			if err != nil && !errors.Is(err, pg.ErrNotFound) {
				return err
			}
		}
		return nil
	})
}

func repeat(ctx context.Context, t pg.Tx, change KeyChange) error {
	if change.Action == KeySuspended {
		return setKeyStatus(ctx, t, change.ID, KeyIsSuspended)
	}
	if change.Action == KeyResumed {
		return setKeyStatus(ctx, t, change.ID, KeyIsActive)
	}
	_, err := deleteKey(ctx, t, change.ID)
	if (err == nil || errors.Is(err, pg.ErrNotFound)) && change.Action == KeyRevoked {
		_, err = endWorkOf(ctx, t, change.ID, 0)
	}
	return err
}

func (r *Registry) recentKeyChanges(ctx context.Context) ([]KeyChange, error) {
	return pg.Collect(ctx, r.pools.Chain, func(row pgx.Row) (c KeyChange, err error) {
		err = row.Scan(&c.ID, &c.Action, &c.Stamp)
		return c, err
	}, `SELECT id, action, stamp FROM till.key_changes ORDER BY stamp DESC, id DESC LIMIT $1`, RecentKeyChanges)
}
