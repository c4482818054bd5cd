package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"till/client"
)

func rebuildCommand() *cobra.Command {
	var (
		target  shopFlags
		options client.RebuildOptions
	)
	cmd := &cobra.Command{
		Use:   "rebuild",
		Short: "Load a shop into Redis anew, from the ledger",
		Long: "Servers rebuild a shop by themselves when they must, except where that would lose something.\n" +
			"The --accept flags need an admin's key.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			till, err := target.client()
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			options.Progress = func(progress client.RebuildProgress) { printProgress(out, progress) }
			rebuilt, err := till.WithoutRetries().Shop(target.shop).Rebuild(cmd.Context(), options)
			if err != nil {
				return explainRebuild(err)
			}
			status := rebuilt.Status
			fmt.Fprintf(out, "done: epoch %d, decided by %s, %d orphans\n", status.Epoch, status.DecidedBy, status.Orphans)
			return nil
		},
	}
	target.addFlags(cmd.Flags())
	cmd.Flags().BoolVar(&options.AcceptRedisLoss, "accept-redis-loss", false,
		"give up on an async shop's Redis that does not answer, and on any orders that only it has")
	cmd.Flags().BoolVar(&options.AcceptLedgerLoss, "accept-ledger-loss", false,
		"carry on from a ledger that was restored, without what the backup lacks")
	cmd.Flags().BoolVar(&options.AcceptNewLedger, "accept-new-ledger", false,
		"take the shop in Redis from another database, which this one replaces")
	return cmd
}

func printProgress(out io.Writer, progress client.RebuildProgress) {
	if progress.Loaded > 0 {
		fmt.Fprintf(out, "%s: %d records\n", progress.Step, progress.Loaded)
	} else {
		fmt.Fprintln(out, progress.Step)
	}
}

func explainRebuild(err error) error {
	if problem, answered := errors.AsType[*client.Problem](err); answered {
		return problem
	}
	if unknown, ok := errors.AsType[*client.UnknownOutcomeError](err); ok {
		return fmt.Errorf("%w; till status shows how it ended", unknown.Err)
	}
	return err
}
