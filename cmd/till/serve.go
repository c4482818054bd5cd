package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"till/internal/engine"
	"till/service"
)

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
	flags.BoolVar(&s.WebhooksAllowPrivate, "webhooks-allow-private", s.WebhooksAllowPrivate, "let webhooks reach loopback and private addresses")
	flags.StringVar(&s.logLevel, "log-level", "info", "debug, info, warn or error")
	fromEnvironment(flags, "listen", "admin-key", "max-batch", "max-queue", "outbox-cap", "webhooks-allow-private", "log-level")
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
	}
	s.Log = slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	return nil
}

// run serves until ctx ends. It calls started once the server answers.
func (s *serving) run(ctx context.Context, started func(url string) error) error {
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
				return errors.New("no admin key: set TILL_ADMIN_KEY to a long random string")
			case s.RedisURL == "":
				return errors.New("no Redis: set TILL_REDIS_URL, such as redis://127.0.0.1:6379")
			case s.PostgresURL == "":
				return errors.New("no Postgres: set TILL_POSTGRES_URL, such as postgres://till@127.0.0.1:5432/till")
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
