// Package rig runs two till servers on stores of their own, and breaks them on request.
package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"till/internal/stack"
)

const (
	serverCount  = 2
	database     = "chaos"
	awaitTimeout = time.Minute
)

// Layout is how Redis is deployed.
type Layout string

// The layouts.
const (
	Single   Layout = "single"
	Sentinel Layout = "sentinel"
	Cluster  Layout = "cluster"
)

// Options says what to start.
type Options struct {
	Dir       string // For the data and the logs.
	Binary    string // The till command. Empty means the running program.
	Layout    Layout
	PgBouncer bool
	Postgres  *stack.Postgres // The rig has it to itself until Close, and leaves it as it was.
}

// A Rig is a running service.
type Rig struct {
	Key string

	options Options
	servers []*stack.Till
	logs    []*os.File
	bouncer *stack.PgBouncer
	started []*stack.Redis // Every Redis and Sentinel.
	shards  []*shard       // One, unless the layout is Cluster.
	proxies []*proxy       // To Redis, one for each server, if the layout is Single.
	shops   []string

	postgresAddr    string   // Of Postgres or its PgBouncer.
	postgresProxies []*proxy // To that, one for each server.
	standbys        []*stack.Postgres

	busy [partCount]sync.Mutex // Held by the fault that is working on each part.
}

// A shard is a primary and, unless the layout is Single, its replica.
type shard struct{ primary, replica *stack.Redis }

// Start starts the service. The caller must Close the rig even after an error.
func Start(ctx context.Context, options Options) (*Rig, error) {
	r := &Rig{Key: rand.Text(), options: options}
	postgresURLs, err := r.openDatabase(ctx)
	if err != nil {
		return r, err
	}
	start := map[Layout]func(context.Context) ([]string, error){
		Single: r.startSingle, Sentinel: r.startSentinel, Cluster: r.startCluster,
	}
	redisURLs, err := start[options.Layout](ctx)
	if err != nil {
		return r, err
	}
	return r, r.startServers(ctx, redisURLs, postgresURLs)
}

// openDatabase creates the database, and returns each server's URL for it.
func (r *Rig) openDatabase(ctx context.Context) ([]string, error) {
	url, err := r.options.Postgres.CreateDatabase(ctx, database)
	if err != nil {
		return nil, err
	}
	r.postgresAddr = r.options.Postgres.Addr()
	if r.options.PgBouncer {
		if r.bouncer, err = stack.StartPgBouncer(ctx, r.path("pgbouncer"), r.options.Postgres); err != nil {
			return nil, err
		}
		r.postgresAddr, url = r.bouncer.Addr(), r.bouncer.URL(database)
	}
	var urls []string
	for range serverCount {
		p, err := startProxy(r.postgresAddr)
		if err != nil {
			return nil, err
		}
		r.postgresProxies, urls = append(r.postgresProxies, p), append(urls, strings.Replace(url, r.postgresAddr, p.addr(), 1))
	}
	return urls, nil
}

// startServers starts them all at once, so they race to migrate the database.
func (r *Rig) startServers(ctx context.Context, redisURLs, postgresURLs []string) error {
	r.servers, r.logs = make([]*stack.Till, serverCount), make([]*os.File, serverCount)
	var starts errgroup.Group
	for i := range serverCount {
		starts.Go(func() (err error) {
			if r.logs[i], err = os.Create(r.path(serverLog(i))); err != nil {
				return err
			}
			r.servers[i], err = stack.StartTill(ctx, stack.TillOptions{
				Binary: r.options.Binary, RedisURL: redisURLs[i], PostgresURL: postgresURLs[i], AdminKey: r.Key, Log: r.logs[i],
			})
			return err
		})
	}
	return starts.Wait()
}

func (r *Rig) startSingle(ctx context.Context) ([]string, error) {
	redis, err := r.startRedis(ctx)
	if err != nil {
		return nil, err
	}
	r.shards = []*shard{{primary: redis}}
	var urls []string
	for range serverCount {
		p, err := startProxy(redis.Addr())
		if err != nil {
			return nil, err
		}
		r.proxies, urls = append(r.proxies, p), append(urls, "redis://"+p.addr())
	}
	return urls, nil
}

func (r *Rig) startRedis(ctx context.Context, args ...string) (*stack.Redis, error) {
	redis, err := stack.StartRedis(ctx, stack.RedisOptions{
		Dir:  r.path(fmt.Sprint("redis-", len(r.started))),
		Args: append([]string{"--repl-diskless-sync-delay", "0"}, args...),
	})
	if err == nil {
		r.started = append(r.started, redis)
	}
	return redis, err
}

// URLs returns the address of each server.
func (r *Rig) URLs() []string {
	var urls []string
	for _, server := range r.servers {
		urls = append(urls, server.URL())
	}
	return urls
}

// NameShops returns names for new shops, one on each shard.
func (r *Rig) NameShops(ctx context.Context, prefix string) (names []string, err error) {
	names = []string{prefix}
	if r.options.Layout == Cluster {
		names, err = r.nameOnEachShard(ctx, prefix)
	}
	r.shops = append(r.shops, names...)
	return names, err
}

// CheckServers returns an error if a server has exited by itself.
func (r *Rig) CheckServers() error {
	for i, server := range r.servers {
		if !server.Running() {
			return fmt.Errorf("server %d has exited by itself", i)
		}
	}
	return nil
}

// CheckRaces returns the first report of the race detector in each server's log. Only a server
// that was built with the detector writes any.
func (r *Rig) CheckRaces() (err error) {
	for i := range r.servers {
		log, readErr := os.ReadFile(r.path(serverLog(i)))
		err = errors.Join(err, readErr)
		if _, rest, found := strings.Cut(string(log), "WARNING: DATA RACE"); found {
			race, _, _ := strings.Cut(rest, "==================")
			err = errors.Join(err, fmt.Errorf("server %d has a data race:%s", i, race))
		}
	}
	return err
}

func serverLog(i int) string { return fmt.Sprintf("server-%d.log", i) }

// Close ends every process that the rig started, and deletes its database.
func (r *Rig) Close(ctx context.Context) error {
	for i, server := range r.servers {
		if server != nil {
			server.Kill()
		}
		r.logs[i].Close()
	}
	for _, p := range slices.Concat(r.proxies, r.postgresProxies) {
		p.close()
	}
	for _, standby := range r.standbys {
		standby.Crash()
	}
	for _, redis := range r.started {
		redis.Kill()
	}
	if r.bouncer != nil {
		r.bouncer.Kill()
	}
	var err error
	if !r.options.Postgres.Running() {
		err = r.options.Postgres.Restart(ctx)
	}
	return errors.Join(err, r.options.Postgres.DropDatabase(ctx, database))
}

func (r *Rig) path(name string) string { return filepath.Join(r.options.Dir, name) }

// await tries until it succeeds, or returns the last error.
func await(ctx context.Context, what string, try func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, try() },
		backoff.WithBackOff(backoff.NewConstantBackOff(25*time.Millisecond)), backoff.WithMaxElapsedTime(awaitTimeout))
	if err != nil {
		return fmt.Errorf("wait for %s: %w", what, err)
	}
	return nil
}

// awaitInfo waits until a field of INFO has the given value.
func awaitInfo(ctx context.Context, redis *stack.Redis, field, want string) error {
	return await(ctx, "Redis at "+redis.Addr(), func() error {
		info, err := redis.Info(ctx)
		if err == nil && info[field] != want {
			err = fmt.Errorf("%s is %q, not %q", field, info[field], want)
		}
		return err
	})
}

// do runs a command whose reply does not matter.
func do(ctx context.Context, redis *stack.Redis, command ...string) error {
	if _, err := redis.Do(ctx, command...); err != nil {
		return fmt.Errorf("%q: %w", command, err)
	}
	return nil
}

// Sleep waits, or returns early when ctx ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
