package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"till/ledger"
	"till/lua"
	"till/shop"
)

const (
	// redisPatience is how long Redis may fail before a shop gives up on it.
	redisPatience = 200 * time.Millisecond
	// changeoverPatience is how long an async shop's requests wait for a rebuild or a slot move.
	changeoverPatience = 2 * time.Second
	retryPause         = 10 * time.Millisecond
)

// decide offers a batch to whichever store decides the shop, until one has answered it. If the
// answers must wait for the ledger, it returns the channel that says how that went.
//
// A call whose outcome is unknown is simply made again: a request either has a key, or leaves the
// shop the same when it runs twice.
func (s *Shop) decide(ctx context.Context, b *batch) (committed <-chan error, err error) {
	for ctx.Err() == nil {
		st, err := s.current(ctx)
		if err != nil {
			return nil, err
		}
		now := s.engine.config.Now()
		offer := shop.Batch{Requests: b.requests, Now: shop.InstantOf(now), Today: s.calendar.Day(now), Token: shop.NewToken()}
		switch st.DecidedBy {
		case shop.ByRedis:
			err = s.decideInRedis(ctx, &st, b, offer)
		case shop.ByLedger:
			err = s.decideInLedger(ctx, &st, b, offer)
		default:
			err = s.awaitChangeover(ctx, &st, b)
		}
		if err != nil {
			return nil, err
		}
		if b.step.Outcomes == nil {
			continue
		}
		s.engine.config.OnBatch(st.DecidedBy, len(b.requests))
		s.engine.feed.noteBatch(len(b.requests))
		if st.DecidedBy == shop.ByRedis && st.Settings.Durability == shop.Sync {
			return s.relay.watch(b.step.Head.Position), nil
		}
		return nil, nil
	}
	return nil, errTimeout
}

func (s *Shop) decideInRedis(ctx context.Context, st *state, b *batch, offer shop.Batch) error {
	q := &s.queue
	if q.known.Epoch != st.Head.Epoch || q.known.Entry < st.Head.Entry {
		q.known = st.Head.Position
	}
	sent := time.Now()
	callCtx, cancel := context.WithTimeout(ctx, s.engine.config.RedisTimeout)
	step, entry, err := s.engine.redis.Decide(callCtx, st.space, lua.Call{
		Batch: offer, Settings: st.Settings, Known: q.known, Committed: st.Head.Seq, OutboxCap: s.engine.config.OutboxCap,
	})
	cancel()
	if err != nil {
		if !errors.Is(err, lua.ErrBroken) && !errors.Is(err, lua.ErrMoving) {
			q.unanswered.Add(1)
		}
		if q.failingSince.IsZero() {
			q.failingSince = sent
		}
		return s.afterRedisFailed(ctx, st, b, err)
	}
	b.step, q.known, q.failingSince = step, step.Head.Position, time.Time{}
	if step.Entry != nil {
		s.relay.hold(entry)
	}
	return nil
}

// afterRedisFailed returns nil when the batch is worth offering again.
func (s *Shop) afterRedisFailed(ctx context.Context, st *state, b *batch, cause error) error {
	q, async := &s.queue, st.Settings.Durability == shop.Async
	patience := redisPatience
	if async && errors.Is(cause, lua.ErrMoving) {
		patience = changeoverPatience
	}
	switch {
	case ctx.Err() != nil:
		return errTimeout
	case errors.Is(cause, lua.ErrBroken):
	case time.Since(q.failingSince) < patience:
		return sleep(ctx, retryPause)
	case errors.Is(cause, lua.ErrClock):
		return errClock
	case async:
		return fmt.Errorf("%w: %w", errRedisDown, cause)
	}
	q.failingSince = time.Time{}
	for now := *st; now.Head.Epoch == st.Head.Epoch && !now.halted(); now = s.state() {
		s.repair(st, cause)
		if err := s.awaitChangeover(ctx, &now, b); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shop) decideInLedger(ctx context.Context, st *state, b *batch, offer shop.Batch) error {
	asked := time.Now()
	row, step, err := s.engine.ledger.Decide(ctx, s.id, st.Head.Position, offer)
	s.observe(row, asked)
	switch {
	case err == nil:
		b.step = step
		return nil
	case errors.Is(err, ledger.ErrNotDeciding):
		return nil // The row just observed says who does.
	case errors.Is(err, ledger.ErrClock):
		return errClock
	default:
		return fmt.Errorf("%w: %w", errLedgerDown, err)
	}
}

// awaitChangeover gives a recovery, on this server or another, a moment to move the shop on.
func (s *Shop) awaitChangeover(ctx context.Context, st *state, b *batch) error {
	if st.Settings.Durability == shop.Async {
		hopeless := st.DecidedBy == shop.ByNone && !s.engine.redisUp.Load()
		if hopeless || time.Since(b.formed) > changeoverPatience {
			return errRebuilding
		}
	}
	select {
	case <-st.changed:
		return nil
	case <-time.After(2 * retryPause):
		_, err := s.refresh(ctx)
		return err
	case <-ctx.Done():
		return errTimeout
	}
}
