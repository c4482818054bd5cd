package ledger

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/shop"
)

// RecentKeyChanges is how many changes the servers and Redis remember.
const RecentKeyChanges = 10_000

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
func (l *Ledger) RevokeKey(ctx context.Context, r Revocation) (ended Ended, err error) {
	err = l.changeKeysAs(ctx, r.By, func(t transaction, lineage []uuid.UUID) error {
		keep := r.Keep || slices.Contains(lineage, r.ID)
		owner, err := one(ctx, t, scalar[int32], `DELETE FROM till.keys WHERE id = $1 RETURNING coalesce(shop, 0)`, r.ID)
		wasGone := errors.Is(err, ErrNotFound)
		switch {
		case wasGone && r.Again && !keep:
		case err != nil:
			return err
		case owner != r.Owner:
			return ErrNotFound
		case keep:
			return t.noteKeyChanges(ctx, KeyRotated, r.ID)
		}
		if ended, err = t.endWorkOf(ctx, r.ID, r.Owner); err != nil {
			return err
		}
		if wasGone && !ended.Any() {
			return ErrNotFound
		}
		if err := t.noteKeyChanges(ctx, KeySuspended, ended.Keys...); err != nil {
			return err
		}
		return t.noteKeyChanges(ctx, KeyRevoked, r.ID)
	})
	return ended, err
}

// endWorkOf suspends and pauses what was done with a key: in one shop, or with zero anywhere.
// The keys go first, since that waits for any webhook that one of them is in the middle of making.
func (t transaction) endWorkOf(ctx context.Context, id uuid.UUID, number int32) (ended Ended, err error) {
	ended.Keys, err = collect(ctx, t, scalar[uuid.UUID], `
		WITH ended AS (
			UPDATE till.keys SET status = 'suspended'
			WHERE $1 = ANY (made_with) AND $2 IN (shop, 0) AND status = 'active' RETURNING id
		) SELECT id FROM ended ORDER BY id`, id, number)
	if err != nil {
		return ended, err
	}
	ended.Webhooks, err = collect(ctx, t, scalar[uuid.UUID], `
		WITH ended AS (
			UPDATE till.webhooks SET status = 'paused', paused_for = $3, revision = revision + 1
			WHERE $1 = ANY (made_with || changed_with) AND $2 IN (shop, 0) AND paused_for IS DISTINCT FROM $3 RETURNING id
		) SELECT id FROM ended ORDER BY id`, id, number, forRevokedKey)
	return ended, err
}

// ResumeKey makes one of a shop's keys active, or with a number of zero one of the service's.
func (l *Ledger) ResumeKey(ctx context.Context, number int32, id uuid.UUID, by shop.Actor) (key Key, err error) {
	err = l.changeKeysAs(ctx, by, func(t transaction, _ []uuid.UUID) error {
		if key, err = one(ctx, t, scanKey, selectKeys+` AND k.id = $1 AND `+keyOwner, id, number); err != nil || key.Status == KeyIsActive {
			return err
		}
		key.Status = KeyIsActive
		if err := t.setKeyStatus(ctx, id, KeyIsActive); err != nil {
			return err
		}
		return t.noteKeyChanges(ctx, KeyResumed, id)
	})
	return key, err
}

func (t transaction) setKeyStatus(ctx context.Context, id uuid.UUID, status KeyStatus) error {
	_, err := t.connection.Exec(ctx, `UPDATE till.keys SET status = $2 WHERE id = $1`, id, status)
	return err
}

func (t transaction) noteKeyChanges(ctx context.Context, action KeyAction, ids ...uuid.UUID) error {
	_, err := t.connection.Exec(ctx, sqlFile("note_key_changes"), ids, action)
	return err
}

// RepeatKeyChanges makes changes that a restored ledger lacks, given oldest first. It skips those that it has.
func (l *Ledger) RepeatKeyChanges(ctx context.Context, changes []KeyChange) error {
	return l.changeKeysAs(ctx, shop.Admin, func(t transaction, _ []uuid.UUID) error {
		for _, change := range changes {
			_, err := one(ctx, t, scalar[bool], sqlFile("adopt_key_change"), change.ID, change.Action, change.Stamp)
			if err == nil {
				err = t.repeat(ctx, change)
			}
			if err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
		}
		return nil
	})
}

func (t transaction) repeat(ctx context.Context, change KeyChange) error {
	if change.Action == KeySuspended {
		return t.setKeyStatus(ctx, change.ID, KeyIsSuspended)
	}
	if change.Action == KeyResumed {
		return t.setKeyStatus(ctx, change.ID, KeyIsActive)
	}
	_, err := t.connection.Exec(ctx, `DELETE FROM till.keys WHERE id = $1`, change.ID)
	if err == nil && change.Action == KeyRevoked {
		_, err = t.endWorkOf(ctx, change.ID, 0)
	}
	return err
}

func (l *Ledger) recentKeyChanges(ctx context.Context) ([]KeyChange, error) {
	return collect(ctx, l.chain, func(row pgx.Row) (c KeyChange, err error) {
		err = row.Scan(&c.ID, &c.Action, &c.Stamp)
		return c, err
	}, `SELECT id, action, stamp FROM till.key_changes ORDER BY stamp DESC, id DESC LIMIT $1`, RecentKeyChanges)
}
