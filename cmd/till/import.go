package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"till/internal/catalogue"
)

// importFlags holds the flags that every import has.
type importFlags struct {
	shopFlags
	source   catalogue.Source
	decimals int
	dryRun   bool
	consent  consent
}

type (
	importer func(*cobra.Command, *catalogue.Remote, catalogue.Source) error
	planner  func(*catalogue.Remote, context.Context, catalogue.Source) (*catalogue.Plan, error)
)

func importCommand() *cobra.Command {
	return group("import", "Load a shop from a spreadsheet", importItemsCommand(), importStockCommand(), importCouponsCommand())
}

func importItemsCommand() *cobra.Command {
	var flags importFlags
	cmd := flags.command(flags.saver((*catalogue.Remote).PlanItems), &cobra.Command{
		Use:   "items FILE",
		Short: "Create and update items from a spreadsheet, or from another shop program's export",
		Long: "Create and update items from a CSV or .xlsx file with a sku column. Every row is checked before anything\n" +
			"changes. A column that the file lacks leaves that field as it is, and live stock is never touched.",
		Example: "  till import items examples/catalogue.csv --shop cafe\n" +
			"  till import items prices.csv --shop cafe --decimals 2 --column sku=Code --column price=Retail\n" +
			"  till import items products_export.csv --shop cafe --format shopify",
	})
	flags.addDecimals(cmd)
	cmd.Flags().StringVar(&flags.source.Format, "format", "", "read the product export of shopify, woocommerce or square; --decimals is then the shop's currency_decimals unless given")
	cmd.Flags().Func("location", "the only one of Square's locations to take stock and prices from, as `NAME` or NAME=ID", nonEmpty(&flags.source.Location))
	cmd.Flags().StringVar(&flags.source.Prices, "prices", "", "regular or sale: which to take from an export that has both")
	return cmd
}

func importCouponsCommand() *cobra.Command {
	var flags importFlags
	cmd := flags.command(flags.saver((*catalogue.Remote).PlanCoupons), &cobra.Command{
		Use:   "coupons FILE",
		Short: "Create and update coupons from a spreadsheet",
		Long: "Create and update coupons from a CSV or .xlsx file with a code column. Every row is checked before anything\n" +
			"changes. A column that the file lacks leaves that field as it is, and a coupon keeps its uses.",
		Example: "  till import coupons coupons.csv --shop cafe",
	})
	flags.addDecimals(cmd)
	return cmd
}

func importStockCommand() *cobra.Command {
	var flags importFlags
	var resume string
	adjust := func(cmd *cobra.Command, remote *catalogue.Remote, source catalogue.Source) error {
		out := cmd.OutOrStdout()
		plan, err := remote.PlanStock(cmd.Context(), source, resume)
		if err != nil {
			return err
		}
		if err := flags.preview(cmd, &plan.Preview); err != nil {
			return err
		}
		if flags.dryRun {
			fmt.Fprintf(out, "Dry run: %d to set to a count, %d to add to.\n", plan.Counts, plan.Additions)
			return nil
		}
		fmt.Fprintf(out, "If this run is interrupted, finish it with --resume %s\n", plan.RunID())
		result, err := remote.ApplyStock(cmd.Context(), plan, showProgress(cmd, "Sent %d of %d rows.\n"))
		if err == nil {
			fmt.Fprintf(out, "%d adjusted, %d already done.\n", result.Applied, result.Earlier)
		}
		return err
	}
	cmd := flags.command(adjust, &cobra.Command{
		Use:   "stock FILE",
		Short: "Set stock from a shelf count, or add a delivery to it",
		Long: "Change live stock from a CSV or .xlsx file with a sku column, and count (what is on the shelf, held units\n" +
			"included) or add (negative to remove). In a chain, a location column has each row's id or name. Every row is\n" +
			"checked before anything changes. It asks before it adds a file again: to finish\n" +
			"a run that was interrupted, pass its id as --resume.",
		Example: "  till import stock count.csv --shop cafe\n  till import stock inventory_export.csv --shop cafe --format shopify",
	})
	cmd.Flags().StringVar(&flags.source.Format, "format", "", "take counts from the inventory export of shopify, or the product export of woocommerce or square")
	cmd.Flags().Func("location", "the only one of the export's locations to take counts from, as `NAME` or NAME=ID; or the shop's location of a file that names none",
		nonEmpty(&flags.source.Location))
	cmd.Flags().Func("resume", "the `id` of an interrupted run to finish, applying nothing twice", nonEmpty(&resume))
	return cmd
}

// command gives an import the common flags, and has it run on the file that it is given.
func (f *importFlags) command(run importer, cmd *cobra.Command) *cobra.Command {
	f.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&f.source.Encoding, "encoding", "utf-8", "the file's encoding, such as cp949 or windows-1252")
	cmd.Flags().StringArrayVar(&f.source.Columns, "column", nil, "read a field from a column of another name, as `FIELD=HEADING`; repeatable")
	cmd.Flags().StringVar(&f.source.DecimalMark, "decimal-mark", "", `"." or ",": says what a number such as 14.000 means`)
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "check the file and show the first changes, but make none")
	cmd.Flags().StringVar(&f.source.Sheet, "sheet", "", "which sheet of an .xlsx file to read")
	cmd.Flags().StringSliceVar(&f.source.Absent, "absent", nil, "`FIELDS` that the file truly lacks, though it has headings that till does not know; or all")
	f.consent.addFlag(cmd)
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			f.source.Saved = info.ModTime()
		}
		remote, err := openCatalogue(cmd.Context(), &f.shopFlags)
		if err != nil {
			return err
		}
		if f.source.File, f.source.Notes = file, cmd.ErrOrStderr(); cmd.Flags().Changed("decimals") {
			f.source.Decimals = &f.decimals
		}
		return run(cmd, remote, f.source)
	}
	return cmd
}

func (f *importFlags) addDecimals(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.decimals, "decimals", 0, "amounts are in the main unit, and `N` places (0-4) make the smallest: with 2, 4.50 is 450")
}

// saver returns an import that creates and updates what a plan says.
func (f *importFlags) saver(makePlan planner) importer {
	return func(cmd *cobra.Command, remote *catalogue.Remote, source catalogue.Source) error {
		plan, err := makePlan(remote, cmd.Context(), source)
		if err != nil {
			return err
		}
		if err := f.preview(cmd, &plan.Preview); err != nil {
			return err
		}
		summary := "Dry run: %d to create, %d to update, %d unchanged%s.\n"
		if !f.dryRun {
			summary = "%d created, %d updated, %d unchanged%s.\n"
			if err := remote.Apply(cmd.Context(), plan, showProgress(cmd, "Saved %d of %d "+plan.Noun+".\n")); err != nil {
				return err
			}
		}
		var more string
		if plan.Skipped > 0 {
			more = fmt.Sprintf(", %d skipped", plan.Skipped)
		}
		if plan.AtLocations > 0 {
			more += fmt.Sprintf("; changes at locations: %d", plan.AtLocations)
		}
		fmt.Fprintf(cmd.OutOrStdout(), summary, plan.Created, plan.Updated, plan.Unchanged, more)
		return nil
	}
}

// preview shows what a dry run would change, and asks before a real one does harm.
func (f *importFlags) preview(cmd *cobra.Command, preview *catalogue.Preview) error {
	preview.Harms.WriteNotes(cmd.ErrOrStderr())
	if f.dryRun {
		for _, change := range preview.Changes {
			fmt.Fprintln(cmd.OutOrStdout(), change)
		}
		return nil
	} else if !preview.Harms.HasNotes() || f.consent.given {
		return nil
	}
	if input, isFile := cmd.InOrStdin().(*os.File); isFile && !term.IsTerminal(int(input.Fd())) {
		return errors.New("nothing was changed; pass --yes if that is meant")
	}
	return f.consent.ask(cmd, "Go ahead? [y/N]", "y", "yes")
}

// showProgress prints a line every second, and at the end.
func showProgress(cmd *cobra.Command, format string) catalogue.Progress {
	shown := time.Now()
	return func(done, total int) {
		if done == total || time.Since(shown) >= time.Second {
			shown = time.Now()
			fmt.Fprintf(cmd.ErrOrStderr(), format, done, total)
		}
	}
}

func openCatalogue(ctx context.Context, target *shopFlags) (*catalogue.Remote, error) {
	client, err := target.client()
	if err != nil {
		return nil, err
	}
	return catalogue.Open(ctx, client, target.shop)
}
