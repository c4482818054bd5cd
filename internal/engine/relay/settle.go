package relay

import (
	"context"
	"fmt"
	"slices"
	"time"

	"till/internal/engine/outage"
	"till/internal/engine/tracker"
	"till/lua/store"
	"till/shop"
)

// settle deals with every kept entry and waiter whose fate is known: the ledger has reached its
// number, or has fenced its epoch. The number alone proves nothing, so the token is looked up,
// unless it is among those known to be committed.
func (r *Relay) settle(ctx context.Context, known []string) error {
	st := r.tracker.State()
	committed := map[string]bool{st.Head.Token: true}
	for _, token := range known {
		committed[token] = true
	}
	settled := func(p shop.Position) bool { return p.Entry <= st.Head.Entry || p.Epoch < st.Head.Epoch }

	r.mu.Lock()
	entries := filter(r.kept, func(e store.PackedEntry) bool { return settled(e.Position) })
	waiters := filter(r.waiters, func(w waiter) bool { return settled(w.Position) })
	r.mu.Unlock()

	due := map[string]shop.Position{}
	for _, entry := range entries {
		due[entry.Token] = entry.Position
	}
	for _, w := range waiters {
		due[w.Token] = w.Position
	}
	if err := r.lookUp(ctx, st, due, committed); err != nil {
		return fmt.Errorf("%w: %w", outage.ErrLedgerDown, err)
	}
	if err := r.keepOrphans(ctx, filter(entries, func(e store.PackedEntry) bool { return !committed[e.Token] })); err != nil {
		return fmt.Errorf("%w: %w", outage.ErrLedgerDown, err)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept = slices.DeleteFunc(r.kept, func(e store.PackedEntry) bool {
		_, done := due[e.Token]
		if done {
			r.keptBytes -= e.Size()
		}
		return done
	})
	r.waiters = slices.DeleteFunc(r.waiters, func(w waiter) bool {
		if committed[w.Token] {
			w.result <- nil
			return true
		}
		_, done := due[w.Token]
		if done {
			w.result <- ErrLost
		}
		return done
	})
	return nil
}

// lookUp adds to committed those of the positions that are.
func (r *Relay) lookUp(ctx context.Context, st *tracker.State, positions map[string]shop.Position, committed map[string]bool) error {
	var asked []shop.Position
	for token, position := range positions {
		if !committed[token] {
			asked = append(asked, position)
		}
	}
	if len(asked) == 0 {
		return nil
	}
	found, err := r.ledger.Committed(ctx, st.Number, asked...)
	if err != nil {
		return err
	}
	for _, position := range asked {
		if committed[position.Token] = found[position.Token]; !found[position.Token] && position.Epoch == st.Head.Epoch {
			r.tracker.SawRedis(st, fmt.Errorf("%w: the ledger has another entry %d", store.ErrBroken, position.Entry))
		}
	}
	return nil
}

func (r *Relay) keepOrphans(ctx context.Context, packed []store.PackedEntry) error {
	const perTransaction = 64
	for part := range slices.Chunk(packed, perTransaction) {
		entries, err := store.Unpack(part)
		if err != nil {
			return err
		}
		asked := time.Now()
		row, err := r.ledger.KeepOrphans(ctx, r.tracker.State().Ref, entries)
		if r.tracker.SawRow(row, asked); err != nil {
			return err
		}
	}
	return nil
}

func (r *Relay) failWaiters(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range r.waiters {
		w.result <- err
	}
	r.waiters = nil
}

func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, each := range all {
		if keep(each) {
			kept = append(kept, each)
		}
	}
	return kept
}
