// Package lua is all of till's access to Redis: the scripts, the names of the keys, and the
// typed calls that run them. It is exported for the till command, and is no API of its own.
//
// An error from a call that writes means that the outcome is unknown, unless it says otherwise.
package lua

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/redis/rueidis"
)

var (
	// ErrBroken means that the epoch cannot go on: it is sealed, behind, or short of a key.
	ErrBroken = errors.New("the shop's state in Redis cannot be used")
	// ErrMoving means that the shop's slot is on its way to another shard. Nothing was done.
	ErrMoving = errors.New("the shop is moving to another Redis shard")
	// ErrClock means that the call's time was far from Redis's. Nothing was done.
	ErrClock = errors.New("the call reached Redis late, or the clocks of till and Redis differ by over 2 s")
)

// maxCalls keeps rueidis's ring from filling up, since a full ring blocks whatever the deadline.
// The ring is larger still, for the calls that are abandoned before a dead connection is noticed.
const (
	maxCalls  = 1024
	ringScale = 12
)

// A Store is a connection to Redis, Redis Cluster or a primary behind Sentinel.
type Store struct {
	client rueidis.Client
	calls  chan struct{}
}

// Connect connects to Redis, and refuses one that could lose keys by design.
func Connect(ctx context.Context, redisURL string) (*Store, error) {
	options, err := rueidis.ParseURL(redisURL)
	if err != nil { // Its text may quote the password.
		return nil, errors.New("the Redis URL must look like redis://user:password@host:6379/0")
	}
	options.AlwaysPipelining = true // Otherwise one expired deadline closes the connection.
	options.PipelineMultiplex = -1
	options.DisableRetry = true
	options.RingScaleEachConn = ringScale
	options.CacheSizeEachConn = 32 << 20
	options.ClientName = "till"
	options.Sentinel.TopologyRefreshInterval = time.Second
	options.ClusterOption.ShardsRefreshInterval = time.Second
	if options.Dialer.Timeout == 0 {
		options.Dialer.Timeout = 2 * time.Second
	}
	if options.ConnWriteTimeout == 0 {
		options.ConnWriteTimeout = 3 * time.Second
	}
	parsed, _ := url.Parse(redisURL) // ParseURL has accepted it.
	options.Sentinel.Password = parsed.Query().Get("sentinel_password")
	options.Sentinel.Dialer, options.Sentinel.TLSConfig = options.Dialer, options.TLSConfig
	client, err := rueidis.NewClient(options)
	if err != nil {
		return nil, fmt.Errorf("cannot use Redis at %s; start it, or correct the Redis URL: %w",
			strings.Join(options.InitAddress, ", "), err)
	}
	store := &Store{client, make(chan struct{}, maxCalls)}
	if err := store.checkServers(ctx); err != nil {
		client.Close()
		return nil, err
	}
	return store, nil
}

// Close ends the connection.
func (s *Store) Close() { s.client.Close() }

// Ping checks that Redis answers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.do(ctx, s.client.B().Ping().Build())
	return err
}

func (s *Store) checkServers(ctx context.Context) error {
	for address, node := range s.client.Nodes() {
		info, err := readInfo(ctx, node)
		if err != nil {
			continue // A dead node of a cluster must not keep till from starting.
		}
		version, _, _ := strings.Cut(info["redis_version"], ".")
		if major, err := strconv.Atoi(version); err == nil && major < 7 {
			return fmt.Errorf("the Redis at %s is version %s; till needs 7.0 or later", address, info["redis_version"])
		}
		if policy := info["maxmemory_policy"]; policy != "" && policy != "noeviction" {
			return fmt.Errorf("the Redis at %s may evict keys (%s); set maxmemory-policy to noeviction", address, policy)
		}
	}
	return nil
}

// FsyncGap names a setting that lets Redis answer before a write is on disk. It is empty if
// there is none, or if Redis will not say.
func (s *Store) FsyncGap(ctx context.Context) string {
	for _, node := range s.client.Nodes() {
		if info, _ := readInfo(ctx, node); info["aof_enabled"] == "0" {
			return "appendonly no"
		}
		for name, safe := range map[string]string{"appendfsync": "always", "no-appendfsync-on-rewrite": "no"} {
			config, _ := node.Do(ctx, node.B().ConfigGet().Parameter(name).Build()).AsStrMap()
			if value, told := config[name]; told && value != safe {
				return name + " " + value
			}
		}
	}
	return ""
}

func readInfo(ctx context.Context, node rueidis.Client) (map[string]string, error) {
	text, err := node.Do(ctx, node.B().Info().Build()).ToString()
	info := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		info[name] = value
	}
	return info, err
}

func (s *Store) run(ctx context.Context, script *rueidis.Lua, keys []string, args ...string) (rueidis.RedisMessage, error) {
	return s.call(ctx, func() rueidis.RedisResult { return script.Exec(ctx, s.client, keys, args) })
}

func (s *Store) do(ctx context.Context, command rueidis.Completed) (rueidis.RedisMessage, error) {
	return s.call(ctx, func() rueidis.RedisResult { return s.client.Do(ctx, command) })
}

func (s *Store) call(ctx context.Context, send func() rueidis.RedisResult) (rueidis.RedisMessage, error) {
	select {
	case s.calls <- struct{}{}:
		defer func() { <-s.calls }()
	case <-ctx.Done():
		return rueidis.RedisMessage{}, ctx.Err()
	}
	message, err := send().ToMessage()
	return message, classify(err)
}

func classify(err error) error {
	refusal, ok := rueidis.IsRedisErr(err)
	switch {
	case !ok:
		return err
	case refusal.IsTryAgain():
		return ErrMoving
	case strings.Contains(err.Error(), "user_script"), strings.HasPrefix(err.Error(), "WRONGTYPE"):
		// A script that fails halfway keeps the writes that it has made.
		return fmt.Errorf("%w: %w", ErrBroken, err)
	default:
		return err
	}
}
