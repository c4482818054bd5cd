package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"till/client"
)

func verifyDrawCommand() *cobra.Command {
	var (
		key, shop, waitlist string
		known               client.DrawCheck
	)
	cmd := &cobra.Command{
		Use:   "verify-draw URL",
		Short: "Check that a waitlist's draw follows from a seed that was fixed beforehand",
		Long: "Check that a draw's seed has its commitment, and that its entries are in the order which that seed gives.\n" +
			"It exits with 1 if they are not, or if it cannot tell. It takes no key from the environment, since the\n" +
			"server may be somebody else's.",
		Example: "  till verify-draw https://till.example.com --key $BROWSE_KEY --shop gig --waitlist gala --commitment $COMMITMENT --entry $ENTRY",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if key == "" || shop == "" || waitlist == "" {
				return errors.New("pass --key, --shop and --waitlist")
			}
			till, err := newClient(args[0], key)
			if err != nil {
				return err
			}
			draw, err := till.Shop(shop).VerifyDraw(cmd.Context(), waitlist, known)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "Commitment: %s\nSeed:       %s\nEntries:    %d\n", draw.Commitment, draw.Seed, draw.Entries)
			if draw.Place > 0 {
				fmt.Fprintf(out, "Your place: %d\n", draw.Place)
			}
			fmt.Fprintln(out, "Verified: the seed has the commitment, and the entries are in the order that it gives.")
			if known.Commitment == "" {
				fmt.Fprintln(out, "To be sure that the seed was fixed beforehand, pass the commitment that you saw before the close as --commitment.")
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&key, "key", "", "a browse key of the shop")
	flags.StringVar(&shop, "shop", "", "the shop's id")
	flags.StringVar(&waitlist, "waitlist", "", "the waitlist's name")
	flags.Func("commitment", "the draw's commitment, in `hex`, as it was shown before the close; without it, the latest draw", nonEmpty(&known.Commitment))
	flags.Func("entry", "an entry that must be in the draw, in `hex`, from an order or its ticket", nonEmpty(&known.Entry))
	fromEnvironment(flags, "shop")
	return cmd
}
