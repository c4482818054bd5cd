package webhooks

import (
	"context"
	"time"

	"till/ledger/pg"
	"till/shop/event"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// A WebhookLease is one server's sole right to deliver to a webhook, for a while.
type WebhookLease struct {
	WebhookReport // As the lease begins.
	Shop          string
	History       string // The shop's, in which Position counts.
	URL           string
	Types         []event.Type // Nil for all.
	Batch         int          // 0 for single events.
	Secrets       []string     // Two during a rotation.
	// AllowsPlainHTTP is for a webhook from before public addresses needed https.
	AllowsPlainHTTP bool
}

// A WebhookReport is what the holder of a lease has done with it.
type WebhookReport struct {
	ID       uuid.UUID `json:"id"`
	Token    uuid.UUID `json:"token"`
	Revision int64     `json:"revision"`
	WebhookProgress
	Gone     bool `json:"gone"`     // Disables the webhook.
	Finished bool `json:"finished"` // Ends the lease.
}

// ClaimWebhooks leases up to limit webhooks that have an event due, longest unattended first.
func (d *Directory) ClaimWebhooks(ctx context.Context, limit int, term time.Duration) ([]WebhookLease, error) {
	return pg.Collect(ctx, d.pools.Reads, func(row pgx.Row) (w WebhookLease, err error) {
		err = row.Scan(&w.ID, &w.Token, &w.Revision, &w.Position, &w.Failures, &w.LastResponse, &w.Shop, &w.URL, &w.Types, &w.Batch, &w.Secrets,
			&w.History, &w.AllowsPlainHTTP)
		return w, err
	}, pg.File(files, "claim_webhooks"), limit, term)
}

// ReportWebhooks saves progress, and renews or ends the leases. For the token of each lease that
// was still held, it returns whether the webhook has been edited since the lease began.
func (d *Directory) ReportWebhooks(ctx context.Context, reports []WebhookReport, term time.Duration) (edited map[uuid.UUID]bool, err error) {
	encoded, err := json.Marshal(reports)
	if err != nil {
		return nil, err
	}
	return pg.CollectMap[uuid.UUID, bool](ctx, d.pools.Reads, pg.File(files, "report_webhooks"), encoded, term)
}

// QueueLedgerLoss pauses a shop's webhooks. It ends their leases, so that no courier's position outlives
// the history that it counts in.
func QueueLedgerLoss(batch *pgx.Batch, number int32) {
	batch.Queue(`UPDATE till.webhooks SET lease = NULL WHERE shop = $1`, number)
	batch.Queue(`UPDATE till.webhooks SET status = 'paused', paused_for = $2 WHERE shop = $1 AND status = 'active'`, number, forLedgerLoss)
}
