// Package monitor tells how a server and its shops are doing: to Prometheus as metrics, and to a
// person as a table.
package monitor

import (
	"context"
	"slices"
	"strings"
	"time"

	"till/internal/engine"
	"till/ledger"
	"till/lua/store"
	"till/shop"
)

const checkTimeout = time.Second

// Health is how one server sees the stores and the shops, as of its last look at them.
type Health struct {
	RedisUp    bool `json:"redis_up"`
	PostgresUp bool `json:"postgres_up"`
	// RedisFsyncGap is a setting that lets Redis answer before a write is on disk, or nil.
	RedisFsyncGap *string      `json:"redis_fsync_gap"`
	Shops         []ShopHealth `json:"shops"`
}

// ShopHealth is how one shop is doing.
type ShopHealth struct {
	ID               string          `json:"id"`
	Durability       shop.Durability `json:"durability"`
	Selling          bool            `json:"selling"`
	Reason           *string         `json:"reason"`
	DecidedBy        shop.Decider    `json:"decided_by"`
	Halted           bool            `json:"halted"`
	Epoch            int64           `json:"epoch"`
	OutboxLag        int64           `json:"outbox_lag"`
	OutboxCap        int64           `json:"outbox_cap"`
	OutboxAgeSeconds float64         `json:"outbox_age_seconds"`
	Orphans          int64           `json:"orphans"`
	WebhookLag       *int64          `json:"webhook_lag"` // Nil if Postgres could not say, like the next two.
	Waiting          *int64          `json:"waiting"`
	Turns            *int64          `json:"turns"`
}

// Check answers quickly whichever store is down.
func Check(ctx context.Context, e *engine.Engine, l *ledger.Ledger, fsync *FsyncWatch) Health {
	seen := e.Health()
	health := Health{RedisUp: seen.RedisUp, PostgresUp: seen.LedgerUp}
	if health.RedisUp {
		health.RedisFsyncGap = fsync.gap(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	webhookLags, err := l.WebhookLag(ctx)
	var crowds map[string]ledger.Crowds
	if err == nil {
		crowds, err = l.Crowds(ctx)
	}
	for _, s := range seen.Shops {
		each := ShopHealth{
			ID: s.ID, Durability: s.Settings.Durability, Selling: s.Selling, Reason: s.Reason,
			DecidedBy: s.DecidedBy, Halted: s.Halted, Epoch: s.Epoch,
			OutboxLag: s.OutboxLag, OutboxCap: seen.OutboxCap, OutboxAgeSeconds: s.OutboxAge.Round(time.Millisecond).Seconds(), Orphans: s.Orphans,
		}
		if err == nil {
			each.WebhookLag, each.Waiting, each.Turns = new(webhookLags[s.ID]), new(crowds[s.ID].Waiting), new(crowds[s.ID].Turns)
		}
		health.Shops = append(health.Shops, each)
	}
	slices.SortFunc(health.Shops, func(a, b ShopHealth) int { return strings.Compare(a.ID, b.ID) })
	return health
}

// CheckRedis is Check for a server that still waits for Postgres, and so knows no shops.
func CheckRedis(ctx context.Context, redis *store.Store) Health {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	return Health{RedisUp: redis.Ping(ctx) == nil}
}
