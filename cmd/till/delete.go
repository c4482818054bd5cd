package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

func deleteCommand() *cobra.Command {
	var (
		target  shopFlags
		consent consent
	)
	cmd := &cobra.Command{
		Use:   "shop SHOP",
		Short: "Delete a shop and all its data, for good",
		Long: "Delete a shop with its items, orders, points, events, webhooks and keys. It needs an admin's key.\n" +
			"The shop is named on the command line: TILL_SHOP does not count here.",
		Example: "  till delete shop spring-sale",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && target.shop == "" {
				target.shop = args[0]
			}
			if target.shop == "" || len(args) == 1 && args[0] != target.shop {
				return errors.New("name one shop to delete, as in: till delete shop spring-sale")
			}
			till, err := target.client()
			if err != nil {
				return err
			}
			if _, err := till.WithoutRetries().Shop(target.shop).Get(cmd.Context()); err != nil {
				return err
			}
			question := fmt.Sprintf("This deletes the shop %s at %s, with all its orders, and cannot be undone. Type its id to go on:", target.shop, target.url)
			if err := consent.ask(cmd, question, target.shop); err != nil {
				return err
			}
			if err := till.Shop(target.shop).Delete(cmd.Context()); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Deleted %s. Its id is free again once its data has left both stores.\n", target.shop)
			return nil
		},
	}
	target.serviceFlags.addFlags(cmd.Flags())
	// Not from the environment, where a script's unset argument would fall back on the shop in daily use.
	cmd.Flags().StringVar(&target.shop, "shop", "", "the shop's id, in place of the argument")
	consent.addFlag(cmd)
	return group("delete", "Delete a shop", cmd)
}
