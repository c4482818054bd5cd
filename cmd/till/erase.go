package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"till/client"
)

func eraseCommand() *cobra.Command {
	var (
		target  shopFlags
		how     client.Erasure
		consent consent
	)
	cmd := &cobra.Command{
		Use:   "erase CUSTOMER",
		Short: "Erase a customer from a shop, for good",
		Long: "Remove a customer's id, and the references and reasons on their orders, from both stores. Their orders\n" +
			"stay, under a random alias. It is refused while they have a held or waiting order, or points.",
		Example: "  till erase ana@example.com --shop cafe",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			till, err := target.client()
			if err != nil {
				return err
			}
			ctx, customer := cmd.Context(), args[0]
			balance, err := till.WithoutRetries().Shop(target.shop).Balance(ctx, customer)
			if err != nil {
				return err
			}
			var forfeit string
			if balance.Points > 0 {
				if !how.Forfeit {
					return fmt.Errorf("the customer has %d points; pass --forfeit to give them up", balance.Points)
				}
				forfeit = fmt.Sprintf(", and forfeit their %d points", balance.Points)
			}
			question := fmt.Sprintf("Erase %q from the shop %s at %s%s? This cannot be undone. [y/N]", customer, target.shop, target.url, forfeit)
			if err := consent.ask(cmd, question, "y", "yes"); err != nil {
				return err
			}
			erased, err := till.Shop(target.shop).EraseCustomer(ctx, customer, how)
			if _, unknown := errors.AsType[*client.UnknownOutcomeError](err); unknown {
				return fmt.Errorf("%w; it is safe to run this again", err)
			} else if err != nil {
				return err
			}
			if erased.Alias == "" {
				fmt.Fprintln(cmd.OutOrStdout(), "The shop knows no such customer: they are already erased, or the id is spelt otherwise.")
			} else {
				fmt.Fprintln(cmd.OutOrStdout(), "Erased. Their orders and events now show the alias", erased.Alias)
			}
			return nil
		},
	}
	target.addFlags(cmd.Flags())
	consent.addFlag(cmd)
	cmd.Flags().BoolVar(&how.Forfeit, "forfeit", false, "give up the customer's points")
	return cmd
}
