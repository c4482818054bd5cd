package rig

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"till/internal/stack"
)

const (
	shardCount = 3
	slotCount  = 16384
)

// startCluster starts three primaries with a replica each, and waits until every node knows the rest.
func (r *Rig) startCluster(ctx context.Context) ([]string, error) {
	var busPort int // Of the first node, which the others meet.
	for i := range 2 * shardCount {
		port, err := stack.FreePort()
		if err != nil {
			return nil, err
		}
		node, err := r.startRedis(ctx, "--cluster-enabled", "yes", "--cluster-port", strconv.Itoa(port),
			"--cluster-node-timeout", "1000", "--cluster-require-full-coverage", "no", "--cluster-replica-validity-factor", "0",
			"--cluster-replica-no-failover", "yes") // Until a fault allows it, so a busy machine causes none.
		if err != nil {
			return nil, err
		}
		if i < shardCount {
			r.shards = append(r.shards, &shard{primary: node})
			first, last := strconv.Itoa(i*slotCount/shardCount), strconv.Itoa((i+1)*slotCount/shardCount-1)
			err = errors.Join(do(ctx, node, "CLUSTER", "SET-CONFIG-EPOCH", strconv.Itoa(i+1)), do(ctx, node, "CLUSTER", "ADDSLOTSRANGE", first, last))
		} else {
			r.shards[i-shardCount].replica = node
		}
		if i == 0 {
			busPort = port
		} else if err == nil {
			err = do(ctx, node, "CLUSTER", "MEET", "127.0.0.1", strconv.Itoa(r.redis().Port()), strconv.Itoa(busPort))
		}
		if err != nil {
			return nil, err
		}
	}
	return slices.Repeat([]string{seedURL(r.started)}, serverCount), r.attachReplicas(ctx)
}

func (r *Rig) attachReplicas(ctx context.Context) error {
	for _, shard := range r.shards {
		id, err := text(ctx, shard.primary, "CLUSTER", "MYID")
		if err != nil {
			return err
		}
		if err := await(ctx, "a replica to meet its primary", func() error { return do(ctx, shard.replica, "CLUSTER", "REPLICATE", id) }); err != nil {
			return err
		}
	}
	return await(ctx, "the cluster to form", func() error {
		for _, node := range r.started {
			nodes, nodesErr := text(ctx, node, "CLUSTER", "NODES")
			info, infoErr := text(ctx, node, "CLUSTER", "INFO")
			formed := strings.Contains(info, "cluster_state:ok") && strings.Contains(info, fmt.Sprint("cluster_slots_ok:", slotCount))
			if !formed || strings.Count(nodes, "slave") != shardCount {
				return errors.Join(nodesErr, infoErr, fmt.Errorf("%s sees:\n%s", node.Addr(), nodes))
			}
		}
		return nil
	})
}

func (r *Rig) nameOnEachShard(ctx context.Context, prefix string) ([]string, error) {
	const candidates = 100
	names := make([]string, shardCount)
	for n := range candidates {
		name := fmt.Sprint(prefix, "-", n)
		shard, _, err := r.locate(ctx, name)
		if err != nil {
			return nil, err
		}
		if i := slices.Index(r.shards, shard); names[i] == "" {
			names[i] = name
		}
		if !slices.Contains(names, "") {
			return names, nil
		}
	}
	return nil, errors.New("found no shop name for some shard")
}

// locate returns a shop's slot, and the shard that says it serves that slot.
func (r *Rig) locate(ctx context.Context, shop string) (*shard, string, error) {
	reply, err := r.redis().Do(ctx, "CLUSTER", "KEYSLOT", keyPrefix(shop))
	if err != nil {
		return nil, "", err
	}
	slot, _ := reply.AsInt64()
	var owner *shard
	err = await(ctx, "a shard that serves "+shop, func() (err error) {
		for _, owner = range r.shards {
			if err = do(ctx, owner.primary, "EXISTS", keyPrefix(shop)); err == nil {
				break
			}
		}
		return err
	})
	return owner, strconv.FormatInt(slot, 10), err
}

// moveSlots moves each shop to the next shard, one after another, as `redis-cli --cluster
// reshard` would. Each move pauses with the shop's keys split between the two.
func (r *Rig) moveSlots(ctx context.Context, b blow) error {
	for _, shop := range r.shops {
		from, slot, err := r.locate(ctx, shop)
		if err != nil {
			return err
		}
		to := r.shards[(slices.Index(r.shards, from)+1)%shardCount]
		if err := r.moveSlot(ctx, slot, from.primary, to.primary, b.duration/time.Duration(len(r.shops))); err != nil {
			return fmt.Errorf("move %s: %w", shop, err)
		}
	}
	return nil
}

func (r *Rig) moveSlot(ctx context.Context, slot string, from, to *stack.Redis, halfway time.Duration) error {
	fromID, fromErr := text(ctx, from, "CLUSTER", "MYID")
	toID, toErr := text(ctx, to, "CLUSTER", "MYID")
	err := errors.Join(fromErr, toErr,
		do(ctx, to, "CLUSTER", "SETSLOT", slot, "IMPORTING", fromID),
		do(ctx, from, "CLUSTER", "SETSLOT", slot, "MIGRATING", toID))
	if err != nil {
		return err
	}
	// The source creates no key in a migrating slot, so one list holds them all.
	keys, err := list(ctx, from, "CLUSTER", "GETKEYSINSLOT", slot, "10000")
	if err != nil {
		return err
	}
	if len(keys) > 0 {
		migrate := []string{"MIGRATE", "127.0.0.1", strconv.Itoa(to.Port()), "", "0", "10000", "KEYS"}
		if err := do(ctx, from, slices.Concat(migrate, keys[:len(keys)/2+1])...); err != nil {
			return err
		}
		Sleep(ctx, halfway)
		if err := do(ctx, from, slices.Concat(migrate, keys)...); err != nil { // It skips those that are gone.
			return err
		}
	}
	return errors.Join(
		do(ctx, to, "CLUSTER", "SETSLOT", slot, "NODE", toID),
		do(ctx, from, "CLUSTER", "SETSLOT", slot, "NODE", toID))
}

func text(ctx context.Context, redis *stack.Redis, command ...string) (string, error) {
	reply, err := redis.Do(ctx, command...)
	if err != nil {
		return "", err
	}
	return reply.ToString()
}
