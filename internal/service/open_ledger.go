package service

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"till/internal/delivery/webhook"
	"till/internal/engine"
	"till/internal/keyring"
	"till/internal/ticket"
	"till/ledger"
	"till/server"
)

const (
	openTimeout = 5 * time.Minute // A migration may have work to do.
	reopenEvery = 500 * time.Millisecond
)

// openBooks starts all that needs Postgres, and gives it to the server. If it fails, it has
// started nothing.
func (s *Service) openBooks(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	book, err := ledger.Open(ctx, s.config.PostgresURL)
	if err != nil {
		return err
	}
	identity, err := book.Identity(ctx)
	if err != nil {
		book.Close()
		return fmt.Errorf("cannot read the database's identity: %w", err)
	}
	s.Redis.SetLedger(identity)
	secret, err := book.Secret(ctx)
	if err != nil {
		book.Close()
		return fmt.Errorf("cannot read the secret of tickets: %w", err)
	}
	tickets, err := ticket.NewOffice(secret)
	if err != nil {
		book.Close()
		return fmt.Errorf("cannot use the secret of tickets: %w", err)
	}
	keys, err := keyring.Start(ctx, book, s.Redis.KeyChanges(secret), s.config.Log)
	if err != nil {
		book.Close()
		return fmt.Errorf("cannot read the keys: %w", err)
	}
	s.Ledger = book
	s.closeOnStop("Postgres", book.Close)
	s.closeOnStop("keys", keys.Close)

	s.Engine = engine.Start(ctx, s.engineConfig())
	s.onStop("relay", relayTimeout, s.Engine.Close)
	webhooks := webhook.Start(book, s.Engine.Events, s.config.WebhooksAllowPrivate, s.files.couriers, s.config.Log)
	s.onStop("webhooks", webhooksTimeout, func(context.Context) { webhooks.Close() })

	s.server.Open(server.Books{Engine: s.Engine, Ledger: book, Webhooks: webhooks, Keys: keys, Tickets: tickets})
	return nil
}

func (s *Service) engineConfig() engine.Config {
	config := s.config.Engine
	config.Redis, config.Ledger, config.Log, config.Rush = s.Redis, s.Ledger, s.config.Log, s.server.Rush
	if metrics := s.server.Metrics; metrics != nil {
		config.OnBatch, config.OnRebuild = metrics.Batch, metrics.Rebuild
	}
	return config
}

// openBooksLater keeps trying in the background, until Stop.
func (s *Service) openBooksLater(ctx context.Context, failure error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var waiting sync.WaitGroup
	waiting.Go(func() { s.awaitPostgres(ctx, failure) })
	s.stopWaiting = func() {
		cancel()
		waiting.Wait()
	}
}

func (s *Service) awaitPostgres(ctx context.Context, failure error) {
	warn := rate.Sometimes{Interval: 10 * time.Second}
	for ; failure != nil; failure = s.openBooks(ctx) {
		if ctx.Err() == nil {
			warn.Do(func() { s.config.Log.Warn("not ready: waiting for Postgres", "error", failure) })
		}
		select {
		case <-time.After(reopenEvery):
		case <-ctx.Done():
			return
		}
	}
	s.config.Log.Info("ready: Postgres answers")
}
