package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/spf13/cobra"

	"till/internal/dev"
)

const devBanner = `
till is selling. The console is at %[1]s/console

  export TILL_URL=%[1]s TILL_ADMIN_KEY=%[2]s

Redis is process %[4]d at %[5]s; if you kill it, it is started again after %[7]s.
Postgres is at %[6]s

Place an order in the café:

  curl %[1]s/v1/shops/%[8]s/orders -H "Authorization: Bearer %[2]s" -H "Idempotency-Key: %[3]s" -d '{"customer": "ana", "payment": "points", "lines": [{"sku": "americano", "quantity": 1}]}'

`

func devCommand() *cobra.Command {
	var (
		s   serving
		dir string
	)
	cmd := &cobra.Command{
		Use:   "dev",
		Short: "Run a server on a Redis and a Postgres of its own, with a café to try",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := s.check(); err != nil {
				return err
			}
			stores, err := dev.Start(cmd.Context(), dir)
			if err != nil {
				return err
			}
			return errors.Join(s.runDev(cmd.Context(), stores, cmd.OutOrStdout()), stores.Stop())
		},
	}
	s.WebhooksAllowPrivate = true
	s.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&dir, "data", ".till", "folder for the data of both stores")
	return cmd
}

func (s *serving) runDev(ctx context.Context, stores *dev.Stores, out io.Writer) (err error) {
	s.RedisURL, s.PostgresURL = stores.Redis.URL(), stores.PostgresURL
	shownKey := "$TILL_ADMIN_KEY" // A key of the user's own is never printed.
	if s.AdminKey == "" {
		if s.AdminKey, err = stores.AdminKey(); err != nil {
			return err
		}
		shownKey = s.AdminKey
	}

	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return s.run(ctx, func(url string) error {
		till, err := newClient(url, s.AdminKey)
		if err == nil {
			err = stores.OpenCafe(ctx, till)
		}
		if err != nil {
			return fmt.Errorf("create the café: %w", err)
		}
		fmt.Fprintf(out, devBanner, url, shownKey, rand.Text()[:8],
			stores.Redis.Pid(), s.RedisURL, s.PostgresURL, dev.RestartAfter, dev.Cafe)
		watching.Go(func() { stores.KeepRedisRunning(ctx, s.Log) })
		return nil
	})
}
