// Package rig starts the servers that a load test measures, and reads what they use.
package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"till/bench/internal/baseline"
	"till/bench/internal/delay"
	"till/bench/internal/report"
	"till/client"
	"till/internal/stack"
)

// A Setup says what service to start. Its zero value is one server of this build of till.
type Setup struct {
	Design    string // Of a baseline. Empty for till.
	Binary    string // Another build of till.
	ServeArgs []string
	Servers   int    // On the same stores.
	Proxied   bool   // The servers reach each store through a proxy that can delay.
	DataDir   string // For the stores' files.
	Pin       bool   // Keeps this process and the service on different cores.
}

// A Service is the servers under load.
type Service struct {
	URLs   []string
	Key    string
	Client *client.Client // Of the first server.
	Design string         // Of the baseline that it is. Empty for till.
	Opened []string       // The ids of the shops that were opened on it.

	// The rest is only for one that was started here.
	Redis               *stack.Redis
	Postgres            *stack.Postgres
	ToRedis, ToPostgres *delay.Proxy
	servers             []*stack.Till
	stops               []func()
}

// With lends use a service on new stores, so that no run inherits another's data, vacuum or checkpoint.
// It notes the stores' versions in machine.
func With(ctx context.Context, wanted Setup, machine *report.Machine, use func(*Service) error) (err error) {
	cores, err := chooseCores(wanted.Pin)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(wanted.DataDir, "till-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir), cores.useAll()) }()
	if err := cores.useService(); err != nil {
		return err
	}

	v := &Service{Key: rand.Text(), Design: wanted.Design}
	defer v.stop()
	options := stack.TillOptions{Binary: wanted.Binary, AdminKey: v.Key, Args: wanted.ServeArgs}
	if wanted.Design != "" {
		options.Command, options.Args = []string{"bench", "baseline", wanted.Design}, nil
	}
	if wanted.Design != baseline.Ceiling {
		if err := v.startStores(ctx, dir); err != nil {
			return err
		}
		if err := v.readVersions(ctx, filepath.Join(dir, "postgres"), machine); err != nil {
			return err
		}
		options.RedisURL, options.PostgresURL = v.Redis.URL(), v.Postgres.URL()
	}
	if wanted.Proxied {
		if err := v.startProxies(&options); err != nil {
			return err
		}
	}
	urls, err := v.startServers(ctx, options, max(1, wanted.Servers))
	if err != nil {
		return err
	}
	if err := errors.Join(cores.useGenerator(), v.Connect(ctx, urls...)); err != nil {
		return err
	}
	return use(v)
}

func (v *Service) startStores(ctx context.Context, dir string) (err error) {
	if v.Redis, err = stack.StartRedis(ctx, stack.RedisOptions{Dir: filepath.Join(dir, "redis"), Password: rand.Text()}); err != nil {
		return err
	}
	v.stops = append(v.stops, v.Redis.Kill)
	if v.Postgres, err = stack.StartPostgres(ctx, stack.PostgresOptions{Dir: filepath.Join(dir, "postgres")}); err != nil {
		return err
	}
	v.stops = append(v.stops, v.Postgres.Crash)
	return nil
}

// startProxies puts one before each store, and points options at them.
func (v *Service) startProxies(options *stack.TillOptions) (err error) {
	if v.ToRedis, err = delay.Start(v.Redis.Addr()); err != nil {
		return err
	}
	v.stops = append(v.stops, v.ToRedis.Close)
	if v.ToPostgres, err = delay.Start(v.Postgres.Addr()); err != nil {
		return err
	}
	v.stops = append(v.stops, v.ToPostgres.Close)
	options.RedisURL = strings.Replace(options.RedisURL, v.Redis.Addr(), v.ToRedis.Addr(), 1)
	options.PostgresURL = strings.Replace(options.PostgresURL, v.Postgres.Addr(), v.ToPostgres.Addr(), 1)
	return nil
}

func (v *Service) startServers(ctx context.Context, options stack.TillOptions, count int) (urls []string, err error) {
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

func (v *Service) stop() {
	for _, stop := range slices.Backward(v.stops) {
		stop()
	}
}

// Connect tries the service once, so that a wrong address is reported at once.
func (v *Service) Connect(ctx context.Context, urls ...string) (err error) {
	for _, url := range urls {
		v.URLs = append(v.URLs, strings.TrimRight(url, "/"))
	}
	if v.Client, err = client.New(client.Config{URLs: urls[:1], Key: v.Key, RetryFor: 30 * time.Second, AttemptTimeout: 90 * time.Second}); err != nil {
		return err
	}
	return v.Client.WithoutRetries().Ping(ctx)
}
