package main

import (
	"errors"
	"net/http"

	"github.com/spf13/cobra"

	"till/internal/client"
	"till/internal/monitor"
)

func statusCommand() *cobra.Command {
	var target remote
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show how the stores and each shop are doing",
		Long:  "Show how the stores and each shop are doing. It fails if a store is down or a shop cannot sell.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			till, err := target.client()
			if err != nil {
				return err
			}
			var health monitor.Health
			if err := till.Do(cmd.Context(), client.Request{Method: http.MethodGet, Path: "/v1/status"}, &health); err != nil {
				return err
			}
			return errors.Join(health.Print(cmd.OutOrStdout()), health.Err())
		},
	}
	target.addFlags(cmd.Flags())
	return cmd
}
