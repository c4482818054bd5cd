package main

import (
	"fmt"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"till/internal/client"
)

func rebuildCommand() *cobra.Command {
	var (
		target remoteShop
		accept struct {
			RedisLoss  bool `json:"accept_redis_loss"`
			LedgerLoss bool `json:"accept_ledger_loss"`
		}
	)
	cmd := &cobra.Command{
		Use:   "rebuild",
		Short: "Load a shop into Redis anew, from the ledger",
		Long:  "Servers rebuild a shop by themselves when they must, except where that would lose something.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			till, err := target.client()
			if err != nil {
				return err
			}
			lines, err := till.Open(cmd.Context(), client.Request{
				Method: http.MethodPost, Path: client.ShopPath(target.shop, "rebuild"), Body: accept,
			})
			if err != nil {
				return err
			}
			defer lines.Close()
			return printRebuild(cmd.OutOrStdout(), jsontext.NewDecoder(lines))
		},
	}
	target.addFlags(cmd.Flags())
	cmd.Flags().BoolVar(&accept.RedisLoss, "accept-redis-loss", false,
		"give up on an async shop's Redis that does not answer, and on any orders that only it has")
	cmd.Flags().BoolVar(&accept.LedgerLoss, "accept-ledger-loss", false,
		"carry on from a ledger that was restored, without what the backup lacks")
	return cmd
}

func printRebuild(out io.Writer, lines *jsontext.Decoder) error {
	for {
		var line struct {
			Step    string          `json:"step"`
			Loaded  int             `json:"loaded"`
			Problem *client.Problem `json:"problem"`
			Shop    *struct {
				Status struct {
					DecidedBy string `json:"decided_by"`
					Epoch     int64  `json:"epoch"`
					Orphans   int64  `json:"orphans"`
				} `json:"status"`
			} `json:"shop"`
		}
		switch err := json.UnmarshalDecode(lines, &line); {
		case err != nil:
			return fmt.Errorf("lost the server during the rebuild; till status shows how it ended: %w", err)
		case line.Problem != nil:
			return line.Problem
		case line.Shop != nil:
			status := line.Shop.Status
			fmt.Fprintf(out, "done: epoch %d, decided by %s, %d orphans\n", status.Epoch, status.DecidedBy, status.Orphans)
			return nil
		case line.Loaded > 0:
			fmt.Fprintf(out, "%s: %d records\n", line.Step, line.Loaded)
		default:
			fmt.Fprintln(out, line.Step)
		}
	}
}
