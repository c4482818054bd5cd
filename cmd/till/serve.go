package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"till/internal/engine"
	"till/internal/service"
)

const (
	shortestRedisTimeout = 50 * time.Millisecond
	// A sync request has 5 s in all, and needs some of it to be decided in the ledger instead.
	longestRedisTimeout = 4 * time.Second
	longestDrainDelay   = 10 * time.Minute
)

var errNoPostgres = errors.New("no Postgres: set TILL_POSTGRES_URL, such as postgres://till@127.0.0.1:5432/till")

// serving holds the flags that serve and dev share.
type serving struct {
	service.Config
	logLevel string
}

func (s *serving) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.Listen, "listen", "127.0.0.1:8080", "address to answer on")
	flags.StringVar(&s.AdminKey, "admin-key", "", "key that may do everything")
	flags.IntVar(&s.Engine.MaxBatch, "max-batch", engine.DefaultMaxBatch, "most requests in one script call")
	flags.IntVar(&s.Engine.MaxQueue, "max-queue", engine.DefaultMaxQueue, "most requests that may wait for one shop")
	flags.Int64Var(&s.Engine.OutboxCap, "outbox-cap", engine.DefaultOutboxCap, "most events that a shop may be ahead of the ledger")
	flags.DurationVar(&s.Engine.RedisTimeout, "redis-timeout", 0, "how long a call may take before Redis counts as down (default 0.7s for sync shops, and 1.5s for async ones)")
	flags.DurationVar(&s.DrainDelay, "drain-delay", 0, "how long to go on serving after SIGTERM, with /readyz failing")
	flags.BoolVar(&s.Metrics, "metrics", true, "count requests, and serve /metrics")
	flags.BoolVar(&s.WebhooksAllowPrivate, "webhooks-allow-private", s.WebhooksAllowPrivate, "let webhooks reach loopback and private addresses")
	flags.StringVar(&s.logLevel, "log-level", "info", "debug, info, warn or error")
	fromEnvironment(flags, "listen", "admin-key", "max-batch", "max-queue", "outbox-cap",
		"redis-timeout", "drain-delay", "metrics", "webhooks-allow-private", "log-level")
}

// check refuses bad flags before anything is started, and sets up the log.
func (s *serving) check() error {
	var level slog.Level
	switch {
	case level.UnmarshalText([]byte(s.logLevel)) != nil:
		return errors.New("--log-level must be debug, info, warn or error")
	case s.Engine.MaxBatch < 1 || s.Engine.MaxBatch > engine.MaxBatchLimit:
		return fmt.Errorf("--max-batch must be from 1 to %d", engine.MaxBatchLimit)
	case s.Engine.MaxQueue < 1:
		return errors.New("--max-queue must be at least 1")
	case s.Engine.OutboxCap < 1:
		return errors.New("--outbox-cap must be at least 1")
	case s.Engine.RedisTimeout != 0 && (s.Engine.RedisTimeout < shortestRedisTimeout || s.Engine.RedisTimeout > longestRedisTimeout):
		return fmt.Errorf("--redis-timeout must be from %s to %s", shortestRedisTimeout, longestRedisTimeout)
	case s.DrainDelay < 0 || s.DrainDelay > longestDrainDelay:
		return fmt.Errorf("--drain-delay must be from 0s to %s", longestDrainDelay)
	}
	s.Log = slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	return nil
}

// run serves until ctx ends. It calls started once the server answers.
func (s *serving) run(ctx context.Context, started func(url string) error) error {
	defer spaceOutCollections()()
	uuid.EnableRandPool() // It spares each order a system call.
	running, err := service.Start(ctx, s.Config)
	if err != nil {
		return err
	}
	defer running.Stop()
	if err := started(running.URL()); err != nil {
		return err
	}
	err = running.Wait(ctx)
	s.Log.Info("stopping")
	return err
}

func serveCommand() *cobra.Command {
	var s serving
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run a server on your Redis and Postgres",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case s.AdminKey == "":
				return errors.New("no admin key: set TILL_ADMIN_KEY to a long random string, such as `openssl rand -hex 24` prints")
			case s.RedisURL == "":
				return errors.New("no Redis: set TILL_REDIS_URL, such as redis://127.0.0.1:6379")
			case s.PostgresURL == "":
				return errNoPostgres
			}
			if err := s.check(); err != nil {
				return err
			}
			return s.run(cmd.Context(), func(url string) error {
				s.Log.Info("listening", "url", url)
				return nil
			})
		},
	}
	s.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&s.RedisURL, "redis-url", "", "redis://, rediss:// or unix:// URL")
	cmd.Flags().StringVar(&s.PostgresURL, "postgres-url", "", "postgres:// URL")
	cmd.Flags().StringVar(&s.TLSCert, "tls-cert", "", "PEM file of the certificate chain, to answer over HTTPS")
	cmd.Flags().StringVar(&s.TLSKey, "tls-key", "", "PEM file of the certificate's private key")
	fromEnvironment(cmd.Flags(), "redis-url", "postgres-url", "tls-cert", "tls-key")
	return cmd
}
