// Package keyring issues and checks scoped keys.
//
// Every server holds the hashes of all keys, so a check asks no store, and selling goes on while
// Postgres is down. It looks for changes each second, and at once when it is shown a key that it
// does not know.
//
// Redis has a copy of the recent revocations. A server that is cut off from Postgres learns of them
// there, and a ledger that was restored from before them has them made again.
package keyring

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"till/ledger"
	"till/ledger/keys"
	"till/lua/store"
	"till/shop"
)

const (
	secretPrefix = "till_"
	secretBytes  = 20 // So many that a fast hash without salt is safe.

	reloadEvery    = time.Second
	reloadTimeout  = 2 * time.Second
	reloadGap      = 20 * time.Millisecond // Bounds the queries that unknown keys can cause.
	resumePatience = 500 * time.Millisecond
	repeatedAtOnce = 100
	// A revoked key is remembered, so that it is refused outright while Postgres is down too.
	rememberRevoked = 24 * time.Hour
)

// ErrUnknown means that there is no such key, or that it is suspended.
var ErrUnknown = errors.New("no such key")

type entry struct {
	key       *keys.Key
	revokedAt time.Time
}

type entries map[[sha256.Size]byte]entry

// A view is all that a server knows of the keys. It never changes: the Keyring replaces it.
type view struct {
	entries entries
	// stored has the changes that the entries reflect, and known those that either store has shown.
	stored, known changes
}

func (v *view) works(e entry) bool {
	if change := v.known[e.key.ID]; change.Stamp > v.stored[e.key.ID].Stamp && e.revokedAt.IsZero() {
		return change.Action == keys.KeyResumed
	}
	return e.revokedAt.IsZero() && e.key.Status == keys.KeyIsActive
}

// A reload is one look at the ledger, shared by all who asked for it before it began.
type reload struct {
	done chan struct{}
	err  error
}

// A Keyring is safe for concurrent use.
type Keyring struct {
	ledger   *ledger.Ledger
	log      *slog.Logger
	mirror   mirror
	view     atomic.Pointer[view]
	learning sync.Mutex // Held to replace the view.
	version  uuid.UUID
	next     atomic.Pointer[reload]
	wanted   chan struct{}
	cancel   context.CancelFunc
	running  sync.WaitGroup
}

// Start loads the keys, and keeps them up to date until Close.
func Start(ctx context.Context, l *ledger.Ledger, inRedis store.KeyChanges, log *slog.Logger) (*Keyring, error) {
	k := &Keyring{ledger: l, log: log, mirror: mirror{record: inRedis, turn: make(chan struct{}, 1)}, wanted: make(chan struct{}, 1)}
	k.view.Store(&view{})
	k.next.Store(&reload{done: make(chan struct{})})
	k.reconcileRedis(ctx)
	if err := k.reconcileLedger(ctx); err != nil {
		return nil, err
	}
	ctx, k.cancel = context.WithCancel(context.WithoutCancel(ctx))
	k.running.Go(func() { k.keepLoading(ctx) })
	k.running.Go(func() { k.keepMirroring(ctx) })
	return k, nil
}

// Close stops the reloading.
func (k *Keyring) Close() {
	k.cancel()
	k.running.Wait()
}

// Check returns a secret's key. Any error but ErrUnknown means that the ledger could not
// say whether another server has just issued it.
func (k *Keyring) Check(ctx context.Context, secret []byte) (*keys.Key, error) {
	if len(secret) != len(secretPrefix)+hex.EncodedLen(secretBytes) || !bytes.HasPrefix(secret, []byte(secretPrefix)) {
		return nil, ErrUnknown
	}
	hash := sha256.Sum256(secret)
	v := k.view.Load()
	switch found, known := v.entries[hash]; {
	case known && v.works(found):
		return found.key, nil
	case !known:
		if err := k.CatchUp(ctx); err != nil {
			return nil, err
		}
	case found.key.Status == keys.KeyIsSuspended:
		k.lookForResumption(ctx)
	}
	v = k.view.Load()
	if found, known := v.entries[hash]; known && v.works(found) {
		return found.key, nil
	}
	return nil, ErrUnknown
}

// lookForResumption lets a key that another server has just resumed work at once.
func (k *Keyring) lookForResumption(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, resumePatience)
	defer cancel()
	_ = k.CatchUp(ctx) // Without Postgres, it stays suspended.
}

// Issue makes a key that has its shop, scope, name, location and creator. It returns its secret, which cannot be had again.
func (k *Keyring) Issue(ctx context.Context, key keys.Key) (keys.Key, string, error) {
	random := make([]byte, secretBytes)
	rand.Read(random)
	secret := secretPrefix + hex.EncodeToString(random)
	hash := sha256.Sum256([]byte(secret))
	key.ID, key.Status, key.Hash, key.CreatedAt = uuid.Must(uuid.NewV7()), keys.KeyIsActive, hash[:], shop.InstantOf(time.Now())
	if err := k.ledger.AddKey(ctx, key); err != nil {
		return key, "", err
	}
	return key, secret, k.CatchUp(ctx)
}

// Revoke deletes a key, and ends what was done with it.
func (k *Keyring) Revoke(ctx context.Context, r keys.Revocation) (keys.Ended, error) {
	ended, err := k.ledger.RevokeKey(ctx, r)
	return ended, k.afterChange(ctx, err)
}

// Resume makes one of a shop's keys active, or with a number of zero one of the service's.
func (k *Keyring) Resume(ctx context.Context, number int32, id uuid.UUID, by shop.Actor) (keys.Key, error) {
	key, err := k.ledger.ResumeKey(ctx, number, id, by)
	return key, k.afterChange(ctx, err)
}

// afterChange makes a change hold on this server before it is confirmed, and in Redis if that answers.
func (k *Keyring) afterChange(ctx context.Context, err error) error {
	if err != nil {
		return err
	}
	if err := k.CatchUp(ctx); err != nil {
		return err
	}
	k.reconcileRedis(ctx)
	return nil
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
		current.err = k.reconcileLedger(attempt)
		cancel()
		close(current.done)
		time.Sleep(reloadGap)
	}
}

// reconcileLedger loads the keys, and gives the ledger the next of the changes that it lacks.
func (k *Keyring) reconcileLedger(ctx context.Context) error {
	if err := k.load(ctx); err != nil {
		return err
	}
	v := k.view.Load()
	lost := v.known.beyond(v.stored).oldestFirst()
	if len(lost) == 0 {
		return nil
	}
	if err := k.ledger.RepeatKeyChanges(ctx, lost[:min(len(lost), repeatedAtOnce)]); err != nil {
		k.log.Warn("the ledger lacks revocations, which hold all the same", "error", err)
		return nil
	}
	return k.load(ctx)
}

func (k *Keyring) load(ctx context.Context) error {
	all, err := k.ledger.KeysSince(ctx, k.version)
	if err != nil || all.Version == k.version {
		return err
	}
	loaded, stored, now := entries{}, changes{}, time.Now()
	for hash, old := range k.view.Load().entries {
		if old.revokedAt.IsZero() {
			old.revokedAt = now // Unless it is among the keys.
		}
		if now.Sub(old.revokedAt) < rememberRevoked {
			loaded[hash] = old
		}
	}
	for _, key := range all.Keys {
		loaded[[sha256.Size]byte(key.Hash)] = entry{key: &key}
	}
	for _, change := range all.Changes {
		stored[change.ID] = change
	}
	k.version = all.Version
	k.learn(func(v *view) { v.entries, v.stored, v.known = loaded, stored, v.known.with(stored) })
	return nil
}

func (k *Keyring) learn(edit func(*view)) {
	k.learning.Lock()
	defer k.learning.Unlock()
	next := *k.view.Load()
	edit(&next)
	k.view.Store(&next)
}
