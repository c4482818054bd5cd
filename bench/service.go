package bench

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"till/bench/internal/baseline"
	"till/bench/internal/delay"
	"till/client"
	"till/internal/stack"
)

// A setup says what service to start. Its zero value is one server of this build of till.
type setup struct {
	design    string // Of a baseline. Empty for till.
	binary    string // Another build of till.
	serveArgs []string
	servers   int  // On the same stores.
	proxied   bool // The servers reach each store through a proxy that can delay.
}

// A service is the servers under load.
type service struct {
	urls   []string
	key    string
	client *client.Client // Of the first server.
	design string         // Of the baseline that it is. Empty for till.
	opened []string       // The ids of the shops that were opened on it.

	// What the session started.
	servers             []*stack.Till
	redis               *stack.Redis
	postgres            *stack.Postgres
	toRedis, toPostgres *delay.Proxy
	stops               []func()
}

// withService lends use a service on new stores, so that no run inherits another's data,
// vacuum or checkpoint.
func (s *session) withService(ctx context.Context, wanted setup, use func(*service) error) (err error) {
	cores, err := chooseCores(s.Pin)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(s.DataDir, "till-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir), cores.useAll()) }()
	if err := cores.useService(); err != nil {
		return err
	}

	s.progress.update("starting the servers")
	v := &service{key: rand.Text(), design: wanted.design}
	defer v.stop()
	options := stack.TillOptions{Binary: cmp.Or(wanted.binary, s.Binary), AdminKey: v.key, Args: slices.Concat(s.ServeArgs, wanted.serveArgs)}
	if wanted.design != "" {
		options.Command, options.Args = []string{"bench", "baseline", wanted.design}, nil
	}
	if wanted.design != baseline.Ceiling {
		if err := v.startStores(ctx, dir); err != nil {
			return err
		}
		if err := v.readVersions(ctx, filepath.Join(dir, "postgres"), &s.report.Machine); err != nil {
			return err
		}
		options.RedisURL, options.PostgresURL = v.redis.URL(), v.postgres.URL()
	}
	if wanted.proxied {
		if err := v.startProxies(&options); err != nil {
			return err
		}
	}
	urls, err := v.startServers(ctx, options, max(1, wanted.servers))
	if err != nil {
		return err
	}
	if err := errors.Join(cores.useGenerator(), v.connect(ctx, urls...)); err != nil {
		return err
	}
	return use(v)
}

func (v *service) startStores(ctx context.Context, dir string) (err error) {
	if v.redis, err = stack.StartRedis(ctx, stack.RedisOptions{Dir: filepath.Join(dir, "redis"), Password: rand.Text()}); err != nil {
		return err
	}
	v.stops = append(v.stops, v.redis.Kill)
	if v.postgres, err = stack.StartPostgres(ctx, stack.PostgresOptions{Dir: filepath.Join(dir, "postgres")}); err != nil {
		return err
	}
	v.stops = append(v.stops, v.postgres.Crash)
	return nil
}

// startProxies puts one before each store, and points options at them.
func (v *service) startProxies(options *stack.TillOptions) (err error) {
	if v.toRedis, err = delay.Start(v.redis.Addr()); err != nil {
		return err
	}
	v.stops = append(v.stops, v.toRedis.Close)
	if v.toPostgres, err = delay.Start(v.postgres.Addr()); err != nil {
		return err
	}
	v.stops = append(v.stops, v.toPostgres.Close)
	options.RedisURL = strings.Replace(options.RedisURL, v.redis.Addr(), v.toRedis.Addr(), 1)
	options.PostgresURL = strings.Replace(options.PostgresURL, v.postgres.Addr(), v.toPostgres.Addr(), 1)
	return nil
}

func (v *service) startServers(ctx context.Context, options stack.TillOptions, count int) (urls []string, err error) {
	for range count {
		server, err := stack.StartTill(ctx, options)
		if err != nil {
			return nil, err
		}
		v.servers, v.stops = append(v.servers, server), append(v.stops, server.Kill)
		urls = append(urls, server.URL())
	}
	return urls, nil
}

func (v *service) stop() {
	for _, stop := range slices.Backward(v.stops) {
		stop()
	}
}

// connect tries the service once, so that a wrong address is reported at once.
func (v *service) connect(ctx context.Context, urls ...string) (err error) {
	for _, url := range urls {
		v.urls = append(v.urls, strings.TrimRight(url, "/"))
	}
	if v.client, err = client.New(client.Config{URLs: urls[:1], Key: v.key, RetryFor: 30 * time.Second, AttemptTimeout: 90 * time.Second}); err != nil {
		return err
	}
	return v.client.WithoutRetries().Ping(ctx)
}

// ServeBaseline is the process that Compare starts in place of `till serve`.
func ServeBaseline(ctx context.Context, design, listen, redisURL, postgresURL, adminKey string) error {
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	return baseline.Serve(ctx, design, listener, baseline.Settings{RedisURL: redisURL, PostgresURL: postgresURL, AdminKey: adminKey})
}
