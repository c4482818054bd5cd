// Package service puts one till server together, for the till command and for tests.
package service

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"time"

	"till/internal/delivery/webhook"
	"till/internal/engine"
	"till/internal/keyring"
	"till/internal/monitor"
	"till/ledger"
	"till/lua"
	"till/server"
)

const (
	startTimeout = 5 * time.Minute // A migration may have work to do.
	// Requests end by themselves within this, and the relay is then given as long.
	stopTimeout = 10 * time.Second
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
	// NoMetrics is for measuring what they cost.
	NoMetrics bool
}

// A Service is a server that is listening.
type Service struct {
	Engine *engine.Engine
	Redis  *lua.Store
	Ledger *ledger.Ledger

	scheme   string
	listener net.Listener
	server   *server.Server
	failed   chan error
	closers  []func()
}

// Start connects to both stores, migrates the ledger, and starts answering.
func Start(ctx context.Context, config Config) (_ *Service, err error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	s := &Service{scheme: "http", failed: make(chan error, 1)}
	defer func() {
		if err != nil {
			s.Stop()
		}
	}()

	if s.Redis, err = lua.Connect(ctx, config.RedisURL); err != nil {
		return nil, err
	}
	s.onStop(s.Redis.Close)
	if s.Ledger, err = ledger.Open(ctx, config.PostgresURL); err != nil {
		return nil, err
	}
	s.onStop(s.Ledger.Close)

	keys, err := keyring.Start(ctx, s.Ledger)
	if err != nil {
		return nil, fmt.Errorf("cannot read the keys: %w", err)
	}
	s.onStop(keys.Close)

	var metrics *monitor.Metrics
	if !config.NoMetrics {
		metrics = monitor.NewMetrics()
		config.Engine.OnBatch, config.Engine.OnRebuild = metrics.Batch, metrics.Rebuild
	}
	config.Engine.Redis, config.Engine.Ledger, config.Engine.Log = s.Redis, s.Ledger, config.Log
	s.Engine = engine.Start(ctx, config.Engine)
	s.onStop(withTimeout(s.Engine.Close))
	webhooks := webhook.Start(s.Ledger, s.Engine.Events, config.WebhooksAllowPrivate, config.Log)
	s.onStop(webhooks.Close)

	if s.listener, err = listen(ctx, config); err != nil {
		return nil, err
	}
	if config.TLSCert != "" {
		s.scheme = "https"
	}
	s.server = server.New(server.Config{
		Engine:   s.Engine,
		Ledger:   s.Ledger,
		Webhooks: webhooks,
		Keys:     keys,
		Metrics:  metrics,
		AdminKey: config.AdminKey,
		Log:      config.Log,
	})
	go func() { s.failed <- s.server.Serve(s.listener) }()
	s.onStop(withTimeout(func(ctx context.Context) {
		if err := s.server.Shutdown(ctx); err != nil {
			config.Log.Warn("some requests were cut off", "error", err)
		}
		s.listener.Close() // In case Serve had yet to take it.
	}))
	return s, nil
}

// URL returns the address that the service answers on.
func (s *Service) URL() string { return s.scheme + "://" + s.listener.Addr().String() }

// Wait returns when ctx ends, or with the error that has stopped the listener.
func (s *Service) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-s.failed:
		return err
	}
}

// Stop finishes the requests in progress, relays what it can, and disconnects.
func (s *Service) Stop() {
	for ; len(s.closers) > 0; s.closers = s.closers[:len(s.closers)-1] {
		s.closers[len(s.closers)-1]()
	}
}

// onStop adds a step to Stop. The steps run in reverse.
func (s *Service) onStop(step func()) { s.closers = append(s.closers, step) }

func withTimeout(step func(context.Context)) func() {
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
		defer cancel()
		step(ctx)
	}
}
