package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"till/internal/catalogue"
)

type importFlags struct {
	shopFlags
	encoding string
	dryRun   bool
}

func importCommand() *cobra.Command {
	var flags importFlags
	items := &cobra.Command{
		Use:   "items FILE.csv",
		Short: "Create and update items from a spreadsheet",
		Long: "Create and update items from a CSV file with a sku column. Every row is checked before anything\n" +
			"changes. A column that the file lacks leaves that field as it is, and live stock is never touched.",
		Example: "  till import items examples/catalogue.csv --shop cafe",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd.Context(), args[0], cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags.addFlags(items.Flags())
	items.Flags().StringVar(&flags.encoding, "encoding", "utf-8", "the file's encoding, such as euc-kr or windows-1252")
	items.Flags().BoolVar(&flags.dryRun, "dry-run", false, "check the file and count the changes, but make none")
	return group("import", "Load a shop from a spreadsheet", items)
}

func (f *importFlags) run(ctx context.Context, path string, out, notes io.Writer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	sheet, err := catalogue.ReadSheet(file, f.encoding)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if ignored := sheet.Ignored(); len(ignored) > 0 {
		fmt.Fprintf(notes, "Ignoring the columns %.40q.\n", ignored)
	}
	clerk, err := openCatalogue(ctx, &f.shopFlags)
	if err != nil {
		return err
	}
	plan, err := clerk.Plan(ctx, sheet)
	if err != nil {
		return err
	}
	if plan.StockKept > 0 {
		fmt.Fprintf(notes, "Stock is set only for new items: %d existing ones keep theirs.\n", plan.StockKept)
	}
	if f.dryRun {
		fmt.Fprintf(out, "Dry run: %d to create, %d to update, %d unchanged.\n", plan.Created, plan.Updated, plan.Unchanged)
		return nil
	}
	shown := time.Now()
	err = clerk.Apply(ctx, plan, func(saved, total int) {
		if saved == total || time.Since(shown) >= time.Second {
			shown = time.Now()
			fmt.Fprintf(notes, "Saved %d of %d items.\n", saved, total)
		}
	})
	if err == nil {
		fmt.Fprintf(out, "%d created, %d updated, %d unchanged.\n", plan.Created, plan.Updated, plan.Unchanged)
	}
	return err
}

func openCatalogue(ctx context.Context, target *shopFlags) (*catalogue.Clerk, error) {
	client, err := target.client()
	if err != nil {
		return nil, err
	}
	return catalogue.Open(ctx, client, target.shop)
}

// group returns a command that only holds others, and fails on a word that names none of them.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{
		Use:   name,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	parent.AddCommand(commands...)
	return parent
}
