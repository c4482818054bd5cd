package rig

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"till/internal/stack"
)

const sentinelCount = 3

// startSentinel starts a primary, a replica and their Sentinels, and waits until those could fail over.
func (r *Rig) startSentinel(ctx context.Context) ([]string, error) {
	primary, err := r.startRedis(ctx)
	if err != nil {
		return nil, err
	}
	replica, err := r.startReplica(ctx, primary)
	if err != nil {
		return nil, err
	}
	r.shards = []*shard{{primary, replica}}

	var sentinels []*stack.Redis
	for i := range sentinelCount {
		sentinel, err := stack.StartSentinel(ctx, r.path(fmt.Sprint("sentinel-", i)), primary)
		if err != nil {
			return nil, err
		}
		sentinels, r.started = append(sentinels, sentinel), append(r.started, sentinel)
	}
	for _, sentinel := range sentinels {
		want := fmt.Sprintf("name=%s,status=ok,address=%s,slaves=1,sentinels=%d", stack.SentinelSet, primary.Addr(), sentinelCount)
		if err := awaitInfo(ctx, sentinel, "master0", want); err != nil {
			return nil, err
		}
	}
	return slices.Repeat([]string{seedURL(sentinels) + "&master_set=" + stack.SentinelSet}, serverCount), nil
}

// seedURL names several nodes, any of which can tell a client about the rest.
func seedURL(nodes []*stack.Redis) string {
	var others []string
	for _, node := range nodes[1:] {
		others = append(others, "addr="+node.Addr())
	}
	return nodes[0].URL() + "?" + strings.Join(others, "&")
}

// startReplica returns a replica that has caught up and has its own AOF.
func (r *Rig) startReplica(ctx context.Context, primary *stack.Redis) (*stack.Redis, error) {
	replica, err := r.startRedis(ctx)
	if err != nil {
		return nil, err
	}
	if err := follow(ctx, replica, primary); err != nil {
		return nil, err
	}
	if err := awaitInfo(ctx, replica, "master_link_status", "up"); err != nil {
		return nil, err
	}
	if err := awaitInfo(ctx, replica, "aof_rewrite_scheduled", "0"); err != nil {
		return nil, err
	}
	return replica, awaitInfo(ctx, replica, "aof_rewrite_in_progress", "0")
}

// killPrimary kills the primary of a shard, waits for Redis to promote its replica, and brings it
// back as the new replica.
func (r *Rig) killPrimary(ctx context.Context, _ blow) error {
	shard := r.shards[0]
	if r.options.Layout == Cluster {
		var err error
		if shard, _, err = r.locate(ctx, r.shops[0]); err != nil {
			return err
		}
	}
	old, promoted := shard.primary, shard.replica
	if err := awaitInfo(ctx, promoted, "master_link_status", "up"); err != nil {
		return err
	}
	if err := do(ctx, promoted, "CONFIG", "SET", "cluster-replica-no-failover", "no"); err != nil {
		return err
	}
	old.Kill()
	if err := awaitInfo(ctx, promoted, "role", "master"); err != nil {
		return err
	}
	shard.primary, shard.replica = promoted, old
	if err := old.Restart(ctx); err != nil || r.options.Layout == Cluster {
		return err
	}
	return follow(ctx, old, promoted) // Sentinel would say the same, some seconds later.
}

// demoteRedis makes Redis trade places with a replica, as a managed one does for maintenance. The old
// primary keeps its connections and answers READONLY. The address follows after the duration.
func (r *Rig) demoteRedis(ctx context.Context, b blow) error {
	old := r.redis()
	promoted, err := r.startReplica(ctx, old)
	if err != nil {
		return err
	}
	err = await(ctx, "a failover to begin", func() error {
		return do(ctx, old, "FAILOVER", "TO", "127.0.0.1", strconv.Itoa(promoted.Port()))
	})
	if err != nil {
		return err
	}
	if err := awaitInfo(ctx, promoted, "role", "master"); err != nil {
		return err
	}
	r.shards[0].primary = promoted
	Sleep(ctx, b.duration)
	for _, p := range r.proxies {
		p.retarget(promoted.Addr())
	}
	return nil
}

// follow is a command rather than a flag, which would outlast a promotion and a restart.
func follow(ctx context.Context, replica, primary *stack.Redis) error {
	return do(ctx, replica, "REPLICAOF", "127.0.0.1", strconv.Itoa(primary.Port()))
}
