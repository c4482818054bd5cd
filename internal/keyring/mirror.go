package keyring

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"till/ledger/keys"
	"till/lua/store"
)

const (
	mirrorTimeout = time.Second
	savedAtOnce   = 1000 // Keeps a script short.
)

// A mirror is what this server last saw of the changes in Redis.
type mirror struct {
	record store.KeyChanges
	turn   chan struct{} // Held to use the fields below.

	version string
	changes changes
	foreign bool
}

// Claim makes this ledger the one whose revocations Redis keeps, in place of the one that it is a copy of.
func (k *Keyring) Claim(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, mirrorTimeout)
	defer cancel()
	return k.mirror.record.Claim(ctx)
}

func (k *Keyring) keepMirroring(ctx context.Context) {
	for {
		select {
		case <-time.After(reloadEvery):
			k.reconcileRedis(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// reconcileRedis learns the changes that Redis has, and gives it those that it lacks. If Redis is
// down, which the engine reports, a later call does it.
func (k *Keyring) reconcileRedis(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, mirrorTimeout)
	defer cancel()
	m := &k.mirror
	select {
	case m.turn <- struct{}{}:
		defer func() { <-m.turn }()
	case <-ctx.Done():
		return
	}
	version, texts, err := m.record.Since(ctx, m.version)
	if err != nil {
		return
	}
	if version != m.version {
		m.version, m.changes = version, parseChanges(texts)
		k.learn(func(v *view) { v.known = v.known.with(m.changes) })
	}
	edits := editsTo(m.changes, k.view.Load().known)
	if len(edits) == 0 && version != "" { // A free record is claimed at once, before a copy can.
		return
	}
	wasForeign := m.foreign
	if m.foreign = errors.Is(m.record.Save(ctx, edits), store.ErrForeign); m.foreign && !wasForeign {
		k.log.Warn("Redis does not keep this database's revocations, since it keeps another's; " +
			"if this one replaces that, run till rebuild --accept-new-ledger")
	}
}

// editsTo returns the next edits that bring Redis from the changes that it has to those wanted.
func editsTo(has, wanted changes) map[string]string {
	edits := map[string]string{}
	missing := wanted.beyond(has).oldestFirst()
	for _, change := range missing[max(0, len(missing)-savedAtOnce):] {
		edits[change.ID.String()] = fmt.Sprint(change.Stamp, " ", change.Action)
	}
	for id := range has {
		if _, kept := wanted[id]; !kept && len(edits) < 2*savedAtOnce {
			edits[id.String()] = ""
		}
	}
	return edits
}

func parseChanges(texts map[string]string) changes {
	parsed := changes{}
	for field, text := range texts {
		id, badID := uuid.Parse(field)
		change := keys.KeyChange{ID: id}
		if _, err := fmt.Sscan(text, &change.Stamp, &change.Action); err == nil && badID == nil {
			parsed[id] = change
		}
	}
	return parsed
}
