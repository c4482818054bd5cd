package rig

import (
	"context"
	"errors"
	"slices"

	"till/internal/stack"
)

// redis returns the primary of the first shard, which in the Single layout is the only Redis.
func (r *Rig) redis() *stack.Redis { return r.shards[0].primary }

func (r *Rig) killRedis(ctx context.Context, b blow) error {
	r.redis().Kill()
	Sleep(ctx, b.duration)
	return r.redis().Restart(ctx)
}

func (r *Rig) wipeRedis(ctx context.Context, b blow) error {
	return errors.Join(r.redis().Wipe(), r.killRedis(ctx, b))
}

func (r *Rig) truncateAOF(ctx context.Context, b blow) error {
	const least, most = 0.02, 0.5
	return errors.Join(r.redis().TruncateAOF(least+b.rand.Float64()*(most-least)), r.killRedis(ctx, b))
}

func (r *Rig) flushRedis(ctx context.Context, _ blow) error { return r.doOnPrimaries(ctx, "FLUSHALL") }

func (r *Rig) flushScripts(ctx context.Context, _ blow) error {
	return r.doOnPrimaries(ctx, "SCRIPT", "FLUSH")
}

// deleteKey deletes one key of each shop, if an earlier fault has left it any.
func (r *Rig) deleteKey(ctx context.Context, b blow) error {
	for _, shop := range r.shops {
		keys, err := list(ctx, r.redis(), "KEYS", keyPrefix(shop)+"*")
		if slices.Sort(keys); len(keys) > 0 {
			err = do(ctx, r.redis(), "DEL", keys[b.rand.IntN(len(keys))])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Rig) freezeRedis(ctx context.Context, b blow) error {
	if err := r.redis().Freeze(); err != nil {
		return err
	}
	Sleep(ctx, b.duration)
	return r.redis().Thaw()
}

func (r *Rig) fillRedis(ctx context.Context, b blow) error {
	if err := r.doOnPrimaries(ctx, "CONFIG", "SET", "maxmemory", "1"); err != nil {
		return err
	}
	Sleep(ctx, b.duration)
	return r.doOnPrimaries(ctx, "CONFIG", "SET", "maxmemory", "0")
}

func (r *Rig) doOnPrimaries(ctx context.Context, command ...string) (err error) {
	for _, shard := range r.shards {
		err = errors.Join(err, do(ctx, shard.primary, command...))
	}
	return err
}

func list(ctx context.Context, redis *stack.Redis, command ...string) ([]string, error) {
	reply, err := redis.Do(ctx, command...)
	if err != nil {
		return nil, err
	}
	return reply.AsStrSlice()
}

func keyPrefix(shop string) string { return "till:{" + shop + "}:v2:" }
