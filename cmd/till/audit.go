package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"till/client"
)

func auditCommand() *cobra.Command {
	var target shopFlags
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Check the ledger and Redis against the events, while shops sell",
		Long: "Works every stock, balance, count, ranking and order out again from the events, and prints each " +
			"place where the ledger or Redis says something else. Without --shop it checks every shop. " +
			"Progress goes to standard error.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			till, err := target.serviceFlags.client()
			if err != nil {
				return err
			}
			shops, err := shopsToAudit(cmd.Context(), till, target.shop)
			if err != nil {
				return err
			}
			unclean := 0
			for _, id := range shops {
				report, err := till.WithoutRetries().Shop(id).AuditWithProgress(cmd.Context(), func(progress client.AuditProgress) {
					printAuditProgress(cmd.ErrOrStderr(), id, progress)
				})
				if err != nil {
					return fmt.Errorf("audit %s: %w", id, err)
				}
				if printAudit(cmd.OutOrStdout(), id, report); len(report.Differences) > 0 {
					unclean++
				}
			}
			if unclean > 0 {
				return fmt.Errorf("differences in %d of %d shops", unclean, len(shops))
			}
			return nil
		},
	}
	target.addFlags(cmd.Flags())
	return cmd
}

func shopsToAudit(ctx context.Context, till *client.Client, named string) (ids []string, err error) {
	if named != "" {
		return []string{named}, nil
	}
	for each, err := range till.Shops(ctx) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, each.ID)
	}
	return ids, nil
}

func printAuditProgress(out io.Writer, id string, progress client.AuditProgress) {
	total := ""
	if progress.Total > 0 {
		total = fmt.Sprint(" of ", progress.Total)
	}
	fmt.Fprintf(out, "%s: checking %s: %d%s\n", id, progress.Step, progress.Checked, total)
}

func printAudit(out io.Writer, id string, report *client.Audit) {
	for _, difference := range report.Differences {
		fmt.Fprintf(out, "%s: %s\n", id, difference)
	}
	verdict := "clean"
	if n := len(report.Differences); report.More {
		verdict = fmt.Sprintf("differences: over %d", n)
	} else if n > 0 {
		verdict = fmt.Sprintf("differences: %d", n)
	}
	redis := "; Redis is not deciding, and was not compared"
	if report.RedisValues != nil {
		redis = fmt.Sprintf(", %d values in Redis", *report.RedisValues)
	}
	fmt.Fprintf(out, "%s: %s (%d events%s)\n", id, verdict, report.Seq, redis)
}
