package main

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"till/internal/client"
)

func orphansCommand() *cobra.Command {
	var target remoteShop
	cmd := &cobra.Command{
		Use:   "orphans",
		Short: "List events that Redis decided and the ledger could not take",
		Long: "Prints one JSON object to a line. An async shop may have confirmed these to its customers; " +
			"a sync shop did not, and ran the requests again.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			till, err := target.client()
			if err != nil {
				return err
			}
			count := 0
			for orphan, err := range client.List[jsontext.Value](cmd.Context(), till, client.ShopPath(target.shop, "orphans"), nil) {
				if err != nil {
					return err
				}
				count++
				fmt.Fprintf(cmd.OutOrStdout(), "%s\n", orphan)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "%d orphans\n", count)
			return nil
		},
	}
	target.addFlags(cmd.Flags())
	return cmd
}
