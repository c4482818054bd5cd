package monitor

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"till/client"
)

// noAOF is the one gap that loses no order. The shops' own reasons say what it does.
const noAOF = "appendonly no"

// Print writes a status for a person.
func Print(out io.Writer, status *client.Status) error {
	upOrDown := map[bool]string{true: "up", false: "DOWN"}
	yesOrNo := map[bool]string{true: "yes", false: "NO"}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Redis is %s. Postgres is %s.\n", upOrDown[status.RedisUp], upOrDown[status.PostgresUp])
	isAsync := func(s client.ShopHealth) bool { return s.Durability == client.Async }
	if gap := status.RedisFsyncGap; gap != nil && *gap != noAOF && slices.ContainsFunc(status.Shops, isAsync) {
		fmt.Fprintf(table, "Redis runs with %s, so async shops can lose confirmed orders. Change that, or make them sync.\n", *gap)
	}
	fmt.Fprintln(table)
	fmt.Fprintln(table, "SHOP\tDURABILITY\tDECIDED BY\tEPOCH\tOUTBOX LAG\tOUTBOX AGE\tORPHANS\tWEBHOOK LAG\tSELLING")
	for _, s := range status.Shops {
		decider, webhookLag := string(s.DecidedBy), "?"
		if s.Halted {
			decider += " (halted)"
		}
		if s.WebhookLag != nil {
			webhookLag = fmt.Sprint(*s.WebhookLag)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%.1fs\t%d\t%s\t%s\n",
			s.ID, s.Durability, decider, s.Epoch, s.OutboxLag, s.OutboxAgeSeconds, s.Orphans, webhookLag, yesOrNo[s.Selling])
	}
	blankLine := "\n"
	for _, s := range status.Shops {
		if s.Reason != "" {
			fmt.Fprintf(table, "%s%s: %s\n", blankLine, s.ID, s.Reason)
			blankLine = ""
		}
	}
	return table.Flush()
}

// Trouble says what is wrong, if a store is down or a shop cannot sell.
func Trouble(status *client.Status) error {
	var wrong, stopped []string
	if !status.RedisUp {
		wrong = append(wrong, "Redis is down")
	}
	if !status.PostgresUp {
		wrong = append(wrong, "Postgres is down")
	}
	for _, s := range status.Shops {
		if !s.Selling {
			stopped = append(stopped, s.ID)
		}
	}
	if len(stopped) > 0 {
		wrong = append(wrong, "not selling: "+strings.Join(stopped, ", "))
	}
	if len(wrong) == 0 {
		return nil
	}
	return errors.New(strings.Join(wrong, "; "))
}
