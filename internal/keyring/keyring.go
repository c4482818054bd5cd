// Package keyring issues and checks scoped keys.
//
// Every server holds the hashes of all keys, so a check asks no store, and selling goes on while
// Postgres is down. It looks for changes each second, and at once when it is shown a key that it
// does not know.
package keyring

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"till/ledger"
	"till/shop"
)

const (
	secretPrefix = "till_"
	secretBytes  = 20 // So many that a fast hash without salt is safe.

	reloadEvery   = time.Second
	reloadTimeout = 2 * time.Second
	reloadGap     = 20 * time.Millisecond // Bounds the queries that unknown keys can cause.
	// A revoked key is remembered, so that it is refused outright while Postgres is down too.
	rememberRevoked = 24 * time.Hour
)

// ErrUnknown means that there is no such key.
var ErrUnknown = errors.New("no such key")

type entry struct {
	key       *ledger.Key
	revokedAt time.Time
}

type entries map[[sha256.Size]byte]entry

// A reload is one look at the ledger, shared by all who asked for it before it began.
type reload struct {
	done chan struct{}
	err  error
}

// A Keyring is safe for concurrent use.
type Keyring struct {
	ledger  *ledger.Ledger
	entries atomic.Pointer[entries]
	version uuid.UUID
	next    atomic.Pointer[reload]
	wanted  chan struct{}
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// Start loads the keys, and keeps them up to date until Close.
func Start(ctx context.Context, l *ledger.Ledger) (*Keyring, error) {
	k := &Keyring{ledger: l, wanted: make(chan struct{}, 1)}
	k.entries.Store(&entries{})
	k.next.Store(&reload{done: make(chan struct{})})
	if err := k.load(ctx); err != nil {
		return nil, err
	}
	ctx, k.cancel = context.WithCancel(context.WithoutCancel(ctx))
	k.running.Go(func() { k.keepLoading(ctx) })
	return k, nil
}

// Close stops the reloading.
func (k *Keyring) Close() {
	k.cancel()
	k.running.Wait()
}

// Check returns a secret's key. Any error but ErrUnknown means that the ledger could not
// say whether another server has just issued it.
func (k *Keyring) Check(ctx context.Context, secret []byte) (*ledger.Key, error) {
	if len(secret) != len(secretPrefix)+hex.EncodedLen(secretBytes) || !bytes.HasPrefix(secret, []byte(secretPrefix)) {
		return nil, ErrUnknown
	}
	hash := sha256.Sum256(secret)
	found, known := (*k.entries.Load())[hash]
	if !known {
		if err := k.CatchUp(ctx); err != nil {
			return nil, err
		}
		found, known = (*k.entries.Load())[hash]
	}
	if !known || !found.revokedAt.IsZero() {
		return nil, ErrUnknown
	}
	return found.key, nil
}

// Issue makes a key, and returns its secret, which cannot be had again.
func (k *Keyring) Issue(ctx context.Context, owner ledger.Ref, scope string, name *string) (ledger.Key, string, error) {
	random := make([]byte, secretBytes)
	rand.Read(random)
	secret := secretPrefix + hex.EncodeToString(random)
	hash := sha256.Sum256([]byte(secret))
	key := ledger.Key{
		ID: uuid.Must(uuid.NewV7()), Shop: owner, Scope: scope, Name: name, Hash: hash[:], CreatedAt: shop.InstantOf(time.Now()),
	}
	return key, secret, k.afterChange(ctx, k.ledger.AddKey(ctx, key))
}

// Revoke deletes one of a shop's keys, or with a number of zero one of the service's.
func (k *Keyring) Revoke(ctx context.Context, number int32, id uuid.UUID) error {
	return k.afterChange(ctx, k.ledger.DeleteKey(ctx, number, id))
}

// afterChange makes a change hold on this server before it is confirmed.
func (k *Keyring) afterChange(ctx context.Context, err error) error {
	if err != nil {
		return err
	}
	return k.CatchUp(ctx)
}

// CatchUp waits for a reload that begins after the call.
func (k *Keyring) CatchUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*reloadTimeout)
	defer cancel()
	next := k.next.Load()
	select {
	case k.wanted <- struct{}{}:
	default:
	}
	select {
	case <-next.done:
		return next.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (k *Keyring) keepLoading(ctx context.Context) {
	for {
		select {
		case <-k.wanted:
		case <-time.After(reloadEvery):
		case <-ctx.Done():
			return
		}
		current := k.next.Swap(&reload{done: make(chan struct{})})
		attempt, cancel := context.WithTimeout(ctx, reloadTimeout)
		current.err = k.load(attempt)
		cancel()
		close(current.done)
		time.Sleep(reloadGap)
	}
}

func (k *Keyring) load(ctx context.Context) error {
	version, keys, err := k.ledger.KeysSince(ctx, k.version)
	if err != nil || version == k.version {
		return err
	}
	loaded, now := entries{}, time.Now()
	for hash, old := range *k.entries.Load() {
		if old.revokedAt.IsZero() {
			old.revokedAt = now // Unless it is among the keys.
		}
		if now.Sub(old.revokedAt) < rememberRevoked {
			loaded[hash] = old
		}
	}
	for _, key := range keys {
		loaded[[sha256.Size]byte(key.Hash)] = entry{key: &key}
	}
	k.version = version
	k.entries.Store(&loaded)
	return nil
}
