// Package monitor tells how a server and its shops are doing: to Prometheus as metrics, and to a
// person as a table.
package monitor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"till/internal/engine"
	"till/ledger"
	"till/shop"
)

const webhookLagTimeout = time.Second

// Health is how one server sees the stores and the shops, as of its last look at them.
type Health struct {
	RedisUp    bool         `json:"redis_up"`
	PostgresUp bool         `json:"postgres_up"`
	Shops      []ShopHealth `json:"shops"`
}

// ShopHealth is how one shop is doing.
type ShopHealth struct {
	ID               string          `json:"id"`
	Durability       shop.Durability `json:"durability"`
	DecidedBy        shop.Decider    `json:"decided_by"`
	Halted           bool            `json:"halted"`
	Epoch            int64           `json:"epoch"`
	OutboxLag        int64           `json:"outbox_lag"`
	OutboxAgeSeconds float64         `json:"outbox_age_seconds"`
	Orphans          int64           `json:"orphans"`
	WebhookLag       *int64          `json:"webhook_lag"` // Nil if Postgres could not say.
}

// Check answers quickly whichever store is down.
func Check(ctx context.Context, e *engine.Engine, l *ledger.Ledger) Health {
	seen := e.Health()
	health := Health{RedisUp: seen.RedisUp, PostgresUp: seen.LedgerUp}
	ctx, cancel := context.WithTimeout(ctx, webhookLagTimeout)
	defer cancel()
	webhookLags, err := l.WebhookLag(ctx)
	for _, s := range seen.Shops {
		each := ShopHealth{
			ID: s.ID, Durability: s.Settings.Durability, DecidedBy: s.DecidedBy, Halted: s.Halted, Epoch: s.Epoch,
			OutboxLag: s.OutboxLag, OutboxAgeSeconds: s.OutboxAge.Round(time.Millisecond).Seconds(), Orphans: s.Orphans,
		}
		if err == nil {
			each.WebhookLag = new(webhookLags[s.ID])
		}
		health.Shops = append(health.Shops, each)
	}
	slices.SortFunc(health.Shops, func(a, b ShopHealth) int { return strings.Compare(a.ID, b.ID) })
	return health
}

// Print writes the health for a person.
func (h *Health) Print(out io.Writer) error {
	upOrDown := map[bool]string{true: "up", false: "DOWN"}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Redis is %s. Postgres is %s.\n\n", upOrDown[h.RedisUp], upOrDown[h.PostgresUp])
	fmt.Fprintln(table, "SHOP\tDURABILITY\tDECIDED BY\tEPOCH\tOUTBOX LAG\tOUTBOX AGE\tORPHANS\tWEBHOOK LAG")
	for _, s := range h.Shops {
		decider, webhookLag := string(s.DecidedBy), "?"
		if s.Halted {
			decider += " (halted)"
		}
		if s.WebhookLag != nil {
			webhookLag = fmt.Sprint(*s.WebhookLag)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%.1fs\t%d\t%s\n",
			s.ID, s.Durability, decider, s.Epoch, s.OutboxLag, s.OutboxAgeSeconds, s.Orphans, webhookLag)
	}
	return table.Flush()
}

// Err says what is wrong, if a store is down or a shop cannot sell.
func (h *Health) Err() error {
	var wrong, stopped []string
	if !h.RedisUp {
		wrong = append(wrong, "Redis is down")
	}
	if !h.PostgresUp {
		wrong = append(wrong, "Postgres is down")
	}
	for _, s := range h.Shops {
		if s.DecidedBy == shop.ByNone || s.Durability == shop.Sync && !h.PostgresUp {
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
