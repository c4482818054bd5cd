package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"till/ledger"
)

func migrateCommand() *cobra.Command {
	var postgresURL string
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Bring the database's schema up to date, as a server does when it starts",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if postgresURL == "" {
				return errNoPostgres
			}
			if err := ledger.Migrate(cmd.Context(), postgresURL); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "The schema is up to date.")
			return err
		},
	}
	cmd.Flags().StringVar(&postgresURL, "postgres-url", "", "postgres:// URL")
	fromEnvironment(cmd.Flags(), "postgres-url")
	return cmd
}
