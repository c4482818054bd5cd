// Package keyring issues and checks the scoped keys of shops.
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

// A Grant is what a key may do.
type Grant struct{ Shop, Scope string }

type entry struct {
	Grant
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

// Check returns what a secret may do. Any error but ErrUnknown means that the ledger could not
// say whether another server has just issued it.
func (k *Keyring) Check(ctx context.Context, secret []byte) (Grant, error) {
	if len(secret) != len(secretPrefix)+hex.EncodedLen(secretBytes) || !bytes.HasPrefix(secret, []byte(secretPrefix)) {
		return Grant{}, ErrUnknown
	}
	hash := sha256.Sum256(secret)
	found, known := (*k.entries.Load())[hash]
	if !known {
		if err := k.catchUp(ctx); err != nil {
			return Grant{}, err
		}
		found, known = (*k.entries.Load())[hash]
	}
	if !known || !found.revokedAt.IsZero() {
		return Grant{}, ErrUnknown
	}
	return found.Grant, nil
}

// Issue makes a key, and returns its secret, which cannot be had again.
func (k *Keyring) Issue(ctx context.Context, grant Grant, name *string) (ledger.Key, string, error) {
	random := make([]byte, secretBytes)
	rand.Read(random)
	secret := secretPrefix + hex.EncodeToString(random)
	hash := sha256.Sum256([]byte(secret))
	key := ledger.Key{
		ID: uuid.Must(uuid.NewV7()), Shop: grant.Shop, Scope: grant.Scope, Name: name, Hash: hash[:], CreatedAt: shop.InstantOf(time.Now()),
	}
	return key, secret, k.afterChange(ctx, k.ledger.AddKey(ctx, key))
}

// Revoke deletes one of a shop's keys.
func (k *Keyring) Revoke(ctx context.Context, shopID string, id uuid.UUID) error {
	return k.afterChange(ctx, k.ledger.DeleteKey(ctx, shopID, id))
}

// afterChange makes a change hold on this server before it is confirmed.
func (k *Keyring) afterChange(ctx context.Context, err error) error {
	if err != nil {
		return err
	}
	return k.catchUp(ctx)
}

// catchUp waits for a reload that begins after the call.
func (k *Keyring) catchUp(ctx context.Context) error {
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
		loaded[[sha256.Size]byte(key.Hash)] = entry{Grant: Grant{key.Shop, key.Scope}}
	}
	k.version = version
	k.entries.Store(&loaded)
	return nil
}
