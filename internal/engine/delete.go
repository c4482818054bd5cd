package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/tracker"
	"till/ledger"
	"till/shop"
)

// Delete returns once no server can confirm anything more in the shop. Its data goes afterwards.
func (s *Shop) Delete(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	for {
		st, err := s.tracker.Refresh(ctx)
		if err == nil {
			err = s.sealForGood(ctx, st)
		}
		if err != nil {
			return err
		}
		// A recovery may have opened another epoch since the seal.
		if err := s.engine.ledger.MarkDeleted(ctx, st.ShopRow); !errors.Is(err, ledger.ErrOvertaken) {
			if err == nil {
				s.engine.forget(s)
			}
			return err
		}
	}
}

// sealForGood stops Redis from deciding. A sync shop can do without: its answers need the ledger.
func (s *Shop) sealForGood(ctx context.Context, st *tracker.State) error {
	switch {
	case st.Mode == mode.NewFormat:
		return st.Stopped()
	case st.Mode == mode.Foreign, st.DecidedBy != shop.ByRedis:
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.engine.redisTimeout(st))
	defer cancel()
	if _, err := s.engine.redis.Seal(ctx, st.Space); err != nil && !st.Sync() {
		return fmt.Errorf("%w: %w", outage.ErrRedisDown, err)
	}
	return nil
}

// purge removes the data of deleted shops from both stores, one shop at a time.
func (e *Engine) purge() {
	for e.redisUp.Load() {
		if err := e.purgeOne(); err != nil {
			if !errors.Is(err, ledger.ErrNotFound) && e.ctx.Err() == nil {
				e.log.Warn("cannot remove a deleted shop's data, and will try again", "error", err)
			}
			return
		}
	}
}

func (e *Engine) purgeOne() error {
	ctx, cancel := context.WithTimeout(e.ctx, time.Hour) // Whoever claims it next goes on from there.
	defer cancel()
	ref, err := e.ledger.ClaimPurge(ctx)
	if err != nil {
		return err
	}
	redisCtx, cancelRedis := context.WithTimeout(ctx, RequestTimeout)
	defer cancelRedis()
	if err := e.redis.Forget(redisCtx, ref.ID); err != nil {
		return err
	}
	if err := e.ledger.Purge(ctx, ref, resting(3)); err != nil {
		return err
	}
	e.log.Info("a deleted shop's data is gone", "shop", ref.ID)
	return nil
}
