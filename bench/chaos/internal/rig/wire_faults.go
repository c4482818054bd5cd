package rig

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// dropReplies loses the reply to one script call in four, after the script has run.
func (r *Rig) dropReplies(ctx context.Context, b blow) error {
	var calls, dropped atomic.Int64
	defer r.setTraps(func(_ int, request []byte) func() {
		if !bytes.Contains(request, []byte("EVALSHA")) || calls.Add(1)%4 != 0 {
			return nil
		}
		return func() { dropped.Add(1) }
	})()
	Sleep(ctx, b.duration)
	return await(ctx, "a reply to drop", func() error {
		if dropped.Load() == 0 {
			return errors.New("no server calls a script")
		}
		return nil
	})
}

// killRebuilder flushes Redis and, for each shop, kills the server that rebuilds it: either when
// Redis has begun the new epoch, or when Redis has opened it and Postgres does not know yet.
func (r *Rig) killRebuilder(ctx context.Context, b blow) error {
	if err := r.CheckServers(); err != nil {
		return err
	}
	var mu sync.Mutex
	moments := map[string]string{} // The state that the fatal script call gives each shop's head.
	for _, shop := range r.shops {
		moments[keyPrefix(shop)] = []string{`"loading"`, `"open"`}[b.rand.IntN(2)]
	}
	var killed atomic.Int64
	defer r.setTraps(func(server int, request []byte) func() {
		mu.Lock()
		defer mu.Unlock()
		for prefix, state := range moments {
			if bytes.Contains(request, []byte(prefix)) && bytes.Contains(request, []byte(state)) {
				delete(moments, prefix)
				return func() { r.servers[server].Kill(); killed.Add(1) }
			}
		}
		return nil
	})()

	if err := r.flushRedis(ctx, b); err != nil {
		return err
	}
	err := await(ctx, "each shop's rebuild", func() error {
		if killed.Load() < int64(len(r.shops)) {
			return errors.New("none was seen")
		}
		return nil
	})
	Sleep(ctx, b.duration)
	return errors.Join(err, r.restartServers(ctx))
}

// setTraps sets a trap between each server and Redis, and returns a function that removes them.
func (r *Rig) setTraps(inspect func(server int, request []byte) func()) func() {
	for server, p := range r.proxies {
		p.trap.Store(new(trap(func(request []byte) func() { return inspect(server, request) })))
	}
	return func() {
		for _, p := range r.proxies {
			p.trap.Store(nil)
		}
	}
}

// splitBrain promotes a replica that may have fallen behind. One server follows at once, while
// the other goes on using the old primary until that is shut down.
func (r *Rig) splitBrain(ctx context.Context, b blow) error {
	const mostLag = 300 * time.Millisecond
	old := r.redis()
	promoted, err := r.startReplica(ctx, old)
	if err != nil {
		return err
	}
	if err := do(ctx, promoted, "REPLICAOF", "NO", "ONE"); err != nil {
		return err
	}
	Sleep(ctx, time.Duration(b.rand.Int64N(int64(mostLag))))

	first := b.rand.IntN(serverCount)
	r.proxies[first].redirect(promoted.Addr())
	Sleep(ctx, b.duration)
	r.proxies[1-first].redirect(promoted.Addr())
	old.Kill()
	r.shards[0].primary = promoted
	return nil
}
