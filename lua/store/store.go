// Package store is all of till's access to Redis: the names of the keys, and the
// typed calls that run the scripts. It is exported for the till command, and is no API of its own.
//
// An error from a call that writes means that the outcome is unknown, unless it says otherwise.
package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync/atomic"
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
	client       *link
	calls        chan struct{}
	predecessors Predecessors
	identity     atomic.Value // Of the ledger, as a string.
	polled       atomic.Pointer[polled]
}

// Connect refuses a wrong URL, and a Redis that answers but is unfit: too old, evicting, or short of
// a permission. If Redis is down or a replica, the Store fails every call until it has connected.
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
	client, err := openLink(ctx, options)
	if err != nil {
		return nil, err
	}
	return &Store{client: client, calls: make(chan struct{}, maxCalls)}, nil
}

// LogTo makes the Store say so when it finds Redis unfit after Connect.
func (s *Store) LogTo(log *slog.Logger) { s.client.log.Store(log) }

// Close ends the connection.
func (s *Store) Close() { s.client.Close() }

// FsyncGap names a setting that lets Redis answer before a write is on disk. It is empty if
// there is none, or if Redis will not say.
func (s *Store) FsyncGap(ctx context.Context) string {
	client := s.client.state.Load().client
	if client == nil {
		return ""
	}
	for _, node := range client.Nodes() {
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

func (s *Store) run(ctx context.Context, script *rueidis.Lua, keys []string, args ...string) (rueidis.RedisMessage, error) {
	return s.call(ctx, func() rueidis.RedisResult { return s.client.exec(ctx, script, keys, args) })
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
	case isDenial(refusal): // A rebuild would be denied too.
		return fmt.Errorf("%w: %w", errDenied, err)
	case strings.Contains(err.Error(), "user_script"), strings.HasPrefix(err.Error(), "WRONGTYPE"):
		// A script that fails halfway keeps the writes that it has made.
		return fmt.Errorf("%w: %w", ErrBroken, err)
	default:
		return err
	}
}
