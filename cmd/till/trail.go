package main

import (
	"encoding/json"

	"github.com/spf13/cobra"
)

func trailCommand() *cobra.Command {
	var target shopFlags
	cmd := &cobra.Command{
		Use:   "trail",
		Short: "List who changed shops, keys and webhooks, newest first",
		Long:  "Prints one JSON object to a line. With no shop it has the rows of all, and needs an admin's key.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			till, err := target.serviceFlags.client()
			if err != nil {
				return err
			}
			rows, lines := till.Trail(cmd.Context()), json.NewEncoder(cmd.OutOrStdout())
			if target.shop != "" {
				rows = till.Shop(target.shop).Trail(cmd.Context())
			}
			for row, err := range rows {
				if err != nil {
					return err
				}
				if err := lines.Encode(row); err != nil {
					return err
				}
			}
			return nil
		},
	}
	target.addFlags(cmd.Flags())
	return cmd
}
