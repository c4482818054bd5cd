package main

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"till/internal/audit"
	"till/internal/client"
)

func auditCommand() *cobra.Command {
	var target remoteShop
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Check the ledger and Redis against the events, while shops sell",
		Long: "Works every stock, balance, count, ranking and order out again from the events, and prints each " +
			"place where the ledger or Redis says something else. Without --shop it checks every shop.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			till, err := target.remote.client()
			if err != nil {
				return err
			}
			shops, err := shopsToAudit(cmd.Context(), till, target.shop)
			if err != nil {
				return err
			}
			unclean := 0
			for _, id := range shops {
				report, err := auditShop(cmd.Context(), till, id)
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
	type listed struct {
		ID string `json:"id"`
	}
	for each, err := range client.List[listed](ctx, till, "/v1/shops", nil) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, each.ID)
	}
	return ids, nil
}

// auditShop sets no time limit of its own: the server has one, and a long history takes a while.
func auditShop(ctx context.Context, till *client.Client, id string) (report audit.Report, err error) {
	body, err := till.Open(ctx, client.Request{Method: http.MethodPost, Path: client.ShopPath(id, "audit")})
	if err != nil {
		return report, err
	}
	defer body.Close()
	err = json.UnmarshalRead(body, &report)
	return report, err
}

func printAudit(out io.Writer, id string, report audit.Report) {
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
