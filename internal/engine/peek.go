package engine

import (
	"context"
	"errors"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/tracker"
	"till/lua/store"
)

const peekTimeout = time.Second

var errNotInRedis = errors.New("the shop is not in Redis")

// peek reads from Redis without joining the queue, so that a long list delays no order. It fails
// unless the head that was read may be shown.
func (s *Shop) peek(ctx context.Context, read func(context.Context, store.Keyspace) (store.Head, error)) (store.Head, error) {
	st, err := s.tracker.Current(ctx)
	if err != nil {
		return store.Head{}, err
	}
	if st.Mode != mode.InRedis && st.Mode != mode.CutOff {
		return store.Head{}, errNotInRedis
	}
	known := s.decider.known(st)
	callCtx, cancel := context.WithTimeout(ctx, min(s.engine.redisTimeout(st), peekTimeout))
	defer cancel()
	head, err := read(callCtx, st.Space)
	if err == nil && isBehind(head.Position, known) {
		err = store.ErrBroken
	}
	switch seen := tracker.Diagnose(err); {
	case seen == mode.RedisBroken:
		s.tick() // The script's own check decides whether to rebuild.
	case seen != mode.RedisGood && seen != mode.ProbeFailed:
		s.tracker.Saw(st, seen, err)
	case err == nil && s.engine.awaitsLedger(st):
		err = s.relay.Await(ctx, head.Position)
	}
	return head, err
}
