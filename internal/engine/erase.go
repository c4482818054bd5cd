package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/tracker"
	"till/lua/store"
	"till/shop"
	"till/shop/plan"
)

const (
	erasureTimeout = 10 * time.Minute
	loadPatience   = 15 * time.Second
	// redisClearing is how long an erasure waits for a Redis that answers to let go of the id.
	redisClearing = 4 * time.Second
)

// Erase returns once a customer's id is in neither store, with their alias, or "" for a stranger.
// If it fails after its event is committed, any server finishes the work.
func (s *Shop) Erase(ctx context.Context, erase *plan.EraseCustomer, key shop.Key, actor shop.Actor) (alias string, replayed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, erasureTimeout)
	defer cancel()
	s.letLoadFinish(ctx)
	if alias, replayed, err = s.beginErasure(ctx, erase, key, actor); err != nil {
		return "", false, err
	}
	if err := s.finishErasures(ctx); err != nil {
		return "", false, fmt.Errorf("%w: %w", outage.ErrLedgerDown, err)
	}
	cachesOutdated := time.Now().Add(tracker.MaxUnverified)
	s.clearRedis(ctx)
	if alias == "" {
		return "", replayed, nil
	}
	return alias, replayed, sleep(ctx, time.Until(cachesOutdated))
}

// letLoadFinish waits a while for a rebuild, which an erasure would make start again.
func (s *Shop) letLoadFinish(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, loadPatience)
	defer cancel()
	isLoading := func(st *tracker.State) bool { return st.Mode == mode.InLedger && st.Leased && s.engine.redisUp.Load() }
	for isLoading(s.tracker.State()) {
		if sleep(ctx, 2*retryPause) != nil {
			return
		}
	}
}

// beginErasure returns once the ledger knows of the erasure.
func (s *Shop) beginErasure(ctx context.Context, erase *plan.EraseCustomer, key shop.Key, actor shop.Actor) (alias string, replayed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*RequestTimeout)
	defer cancel()
	book, ref := s.engine.ledger, s.Row().Ref
	if replayed, err := book.FoundStranger(ctx, ref.Number, erase.Customer, key); replayed || err != nil {
		return "", replayed, err
	}
	erase.Alias = "erased-" + strings.ToLower(rand.Text())
	result, err := s.Do(ctx, plan.Request{Command: erase, Key: key, Actor: actor})
	if err == nil {
		err = s.catchUp(ctx)
	}
	switch {
	case err != nil:
		return "", false, err
	case result.Event != nil && result.Event.Erasure.Alias != erase.Alias:
		return result.Event.Erasure.Alias, true, nil
	case result.Event != nil:
		committed, err := book.HasErasure(ctx, ref.Number, erase.Alias)
		if err == nil && !committed {
			err = outage.ErrUnanswered // An async shop's Redis has lost it.
		}
		return erase.Alias, false, err
	}
	if earlier, err := book.UnfinishedErasure(ctx, ref.Number, erase.Customer); err != nil || earlier != "" {
		return earlier, false, err
	}
	return "", false, book.EraseStranger(ctx, ref, erase.Customer, erase.Alias, key, s.Now())
}

// fetchCustomer gives the command what the ledger knows, once that has reached the customer's bar.
func (s *Shop) fetchCustomer(ctx context.Context, command *plan.EraseCustomer) error {
	read, err := s.engine.ledger.Customer(ctx, s.Row().Number, command.Customer)
	if err != nil {
		return fmt.Errorf("%w: %w", outage.ErrLedgerDown, err)
	}
	command.Read = read
	return nil
}

func (s *Shop) finishErasures(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, erasureTimeout)
	defer cancel()
	return s.engine.ledger.FinishErasures(ctx, s.Row().Number, s.Row().DecidedBy == shop.ByRedis, resting(1))
}

// clearRedis trims away the entries so far. A Redis that is away loses its whole epoch when it is back.
func (s *Shop) clearRedis(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, redisClearing)
	defer cancel()
	for last := s.Row().Head.Entry; s.engine.redisUp.Load(); {
		if s.catchUp(ctx) == nil {
			if st := s.tracker.State(); st.Mode == mode.InRedis {
				empty, err := s.engine.redis.Trim(ctx, st.Space, st.Head.Position)
				if err == nil && (empty || st.Head.Entry >= last+store.EntriesInANode) {
					return
				}
			}
		}
		if sleep(ctx, 2*retryPause) != nil {
			return
		}
	}
}

// rewriteAOF asks Redis to drop from its files what has been erased. If it is away or busy, a later sweep asks again.
func (e *Engine) rewriteAOF() {
	ctx, cancel := context.WithTimeout(e.ctx, RequestTimeout)
	defer cancel()
	err := e.redis.RewriteAOF(ctx)
	if errors.Is(err, store.ErrRewriteDenied) {
		e.log.Warn("Redis's AOF keeps erased ids until it is rewritten; allow BGREWRITEAOF, or run it yourself", "error", err)
	} else if err != nil {
		return
	}
	_ = e.ledger.NoteAOFRewrite(ctx) // Otherwise it is only asked for once more.
}

// resting returns a function for long work to call between its steps. It sleeps so many times as
// long as the step took, which leaves the stores to buyers.
func resting(times int) func() {
	const longest = time.Second
	began := time.Now()
	return func() {
		time.Sleep(min(time.Duration(times)*time.Since(began), longest))
		began = time.Now()
	}
}
