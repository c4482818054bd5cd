package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"

	"github.com/redis/rueidis"
)

const versionField = "version"

var keyChangesScript = script("key_changes.lua")

// KeyChanges is Redis's record of what was done to API keys: a text by each key's id. A ledger and
// all its copies read the same one, so it holds in a backup wherever that is restored. Only one of
// them writes to it, so a staging copy cannot revoke the original's keys.
type KeyChanges struct {
	store *Store
	key   string
}

// KeyChanges returns the record of the ledgers that have the given secret.
func (s *Store) KeyChanges(secret []byte) KeyChanges {
	family := sha256.Sum256(append([]byte("key changes:"), secret...))
	return KeyChanges{s, fmt.Sprintf("till:{keys:%x}:changes", family[:8])} // No shop's id has a colon.
}

// Since returns the record's version, which is empty if there is no record. Unless that is the known
// one, it also returns the changes.
func (k KeyChanges) Since(ctx context.Context, known string) (version string, changes map[string]string, err error) {
	message, err := k.store.do(ctx, k.store.client.B().Hget().Key(k.key).Field(versionField).Build())
	if err != nil && !rueidis.IsRedisNil(err) {
		return "", nil, err
	}
	if version, _ = message.ToString(); version == known {
		return version, nil, nil
	}
	if message, err = k.store.do(ctx, k.store.client.B().Hgetall().Key(k.key).Build()); err != nil {
		return "", nil, err
	}
	changes, err = message.AsStrMap()
	version = changes[versionField]
	delete(changes, versionField)
	delete(changes, ledgerField)
	return version, changes, err
}

// Save stores changes, each of which begins with a number that is higher in a later one. An empty
// one forgets its key. It fails with ErrForeign if another ledger has the record.
func (k KeyChanges) Save(ctx context.Context, changes map[string]string) error {
	return k.save(ctx, "if free", changes)
}

// Claim takes the record from any other ledger.
func (k KeyChanges) Claim(ctx context.Context) error { return k.save(ctx, "by force", nil) }

func (k KeyChanges) save(ctx context.Context, how string, changes map[string]string) error {
	args := []string{k.store.ledger(), how, rand.Text()}
	for id, change := range changes {
		args = append(args, id, change)
	}
	message, err := k.store.run(ctx, keyChangesScript, []string{k.key}, args...)
	if owner, _ := message.ToString(); err == nil && owner != args[0] {
		return ErrForeign
	}
	return err
}
