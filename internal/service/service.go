// Package service puts one till server together, for the till command and for tests.
//
// The package is the service's own, and no API. Other programs use till/client.
package service

import (
	"context"
	"log/slog"
	"net"
	"sync"
	"time"

	"till/internal/engine"
	"till/internal/gather"
	"till/internal/monitor"
	"till/internal/upgrade"
	"till/ledger"
	"till/ledger/pg"
	"till/lua/store"
	"till/server"
)

// A Config sets up a Service.
type Config struct {
	Listen      string
	TLSCert     string
	TLSKey      string
	RedisURL    string
	PostgresURL string
	AdminKey    string
	Log         *slog.Logger
	// WebhooksAllowPrivate lets webhooks reach loopback and private addresses.
	WebhooksAllowPrivate bool
	// Engine tunes the engine. Its stores and its log are filled in.
	Engine engine.Config
	// Metrics turns on counting, and the route /metrics.
	Metrics bool
	// DrainDelay is how long Stop goes on serving, with /readyz failing, before it stops listening.
	DrainDelay time.Duration
}

// A Service is a server that is listening.
type Service struct {
	Redis *store.Store
	// Engine and Ledger are set when Start returns, if it has reached Postgres.
	Engine *engine.Engine
	Ledger *ledger.Ledger

	config   Config
	files    fileShares
	listener net.Listener
	server   *server.Server
	failed   chan error

	stopWaiting func()     // Ends the wait for Postgres.
	steps       []stopStep // What has been started, but for the listener.
	stopOnce    sync.Once
}

// Start connects to both stores, migrates the ledger, and starts answering. It fails for a wrong
// setting, but not for a store that is down: the service connects when the store is back.
func Start(ctx context.Context, config Config) (_ *Service, err error) {
	if err := checkAdminKey(config.AdminKey); err != nil {
		return nil, err
	}
	s := &Service{config: config, failed: make(chan error, 1), stopWaiting: func() {}}
	defer func() {
		if err != nil {
			s.Stop()
		}
	}()
	if s.files, err = shareFiles(config.PostgresURL); err != nil {
		return nil, err
	}
	if s.Redis, err = store.Connect(ctx, config.RedisURL); err != nil {
		return nil, err
	}
	s.Redis.Succeed(upgrade.Predecessors())
	s.Redis.LogTo(config.Log)
	s.closeOnStop("Redis", s.Redis.Close)
	s.server = s.newServer()

	unopened := s.openBooks(ctx)
	if unopened != nil && !pg.IsOutage(unopened) {
		return nil, unopened
	}
	if s.listener, err = listen(ctx, config); err != nil {
		return nil, err
	}
	go func() { s.failed <- s.server.Serve(s.listener) }()
	if unopened != nil {
		s.openBooksLater(ctx, unopened)
	}
	if s.files.connections < mostConnections/2 {
		config.Log.Warn("the limit on open files allows few connections; raise it with ulimit -n or LimitNOFILE",
			"connections", s.files.connections, "webhooks_at_once", s.files.couriers)
	}
	return s, nil
}

func (s *Service) newServer() *server.Server {
	config := server.Config{
		Redis: s.Redis, Rush: &gather.Rush{}, AdminKey: s.config.AdminKey, Log: s.config.Log, MaxConnections: s.files.connections,
	}
	if s.config.Metrics {
		config.Metrics = monitor.NewMetrics()
	}
	return server.New(config)
}

// URL returns the address that the service answers on.
func (s *Service) URL() string {
	if s.config.TLSCert != "" {
		return "https://" + s.listener.Addr().String()
	}
	return "http://" + s.listener.Addr().String()
}

// Wait returns when ctx ends, or with the error that has stopped the listener.
func (s *Service) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-s.failed:
		return err
	}
}
