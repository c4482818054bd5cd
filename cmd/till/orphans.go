package main

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
)

func orphansCommand() *cobra.Command {
	var target shopFlags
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
			count, lines := 0, jsontext.NewEncoder(cmd.OutOrStdout())
			for orphan, err := range till.Shop(target.shop).Orphans(cmd.Context()) {
				if err != nil {
					return err
				}
				count++
				if err := json.MarshalEncode(lines, orphan); err != nil {
					return err
				}
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "%d orphans\n", count)
			return nil
		},
	}
	target.addFlags(cmd.Flags())
	return cmd
}
