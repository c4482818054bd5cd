package main

import (
	"errors"

	"github.com/spf13/cobra"

	"till/internal/monitor"
)

func statusCommand() *cobra.Command {
	var target serviceFlags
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
			status, err := till.WithoutRetries().Status(cmd.Context())
			if err != nil {
				return err
			}
			return errors.Join(monitor.Print(cmd.OutOrStdout(), status), monitor.Trouble(status))
		},
	}
	target.addFlags(cmd.Flags())
	return cmd
}
