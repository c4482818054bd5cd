package webhooks

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"till/ledger/keys"
	"till/ledger/pg"
	"till/ledger/trail"
	"till/shop"
	"till/shop/event"
)

// MaxWebhooks is how many webhooks a shop may have.
const MaxWebhooks = 100

// Refusals of a change to webhooks.
var (
	ErrTooManyWebhooks = errors.New("the shop has as many webhooks as it may")
	ErrNoSuchSeq       = errors.New("the shop's events have not reached that seq")
)

// The causes for which till pauses a webhook by itself.
const (
	forOtherLedger = "other ledger"
	forLedgerLoss  = "ledger loss"
)

var pauseReasons = map[string]string{
	forOtherLedger:     "it was set up in another database; resume it here only if this one replaces that",
	forLedgerLoss:      "a loss of the ledger's last events was accepted, and other events take their seqs; resume it once the endpoint expects that",
	keys.ForRevokedKey: "a key that made or last changed it was revoked or suspended; check its url before you resume it",
}

// A Webhook is a webhook as the API shows it.
type Webhook struct {
	ID     uuid.UUID     `json:"id"`
	URL    string        `json:"url"`
	Types  *[]event.Type `json:"types"` // Nil for all.
	Batch  *int          `json:"batch"` // Nil for single events.
	Status string        `json:"status"`
	Reason *string       `json:"reason"` // Why till has paused it, if it has.
	WebhookProgress
	Lag       int64        `json:"lag"`
	CreatedAt shop.Instant `json:"created_at"`
	CreatedBy shop.Actor   `json:"created_by"`
}

// WebhookProgress is how far delivery has come.
type WebhookProgress struct {
	Position      int64            `json:"position"`
	Failures      int              `json:"failures"` // In a row.
	NextAttemptAt *shop.Instant    `json:"next_attempt_at"`
	LastResponse  *WebhookResponse `json:"last_response"`
}

// A WebhookResponse is the outcome of one attempt.
type WebhookResponse struct {
	At     shop.Instant `json:"at"`
	Seq    int64        `json:"seq"`    // The last that it carried.
	Status *int         `json:"status"` // Nil if no answer came.
	Error  *string      `json:"error"`  // Nil on success.
}

const webhookColumns = `w.id, w.url, w.types, w.batch, w.status, w.position, w.failures, w.next_attempt_at, w.last_response,
	(SELECT seq FROM till.shops WHERE number = w.shop) - w.position, w.created_at, w.created_by, coalesce(w.paused_for, ''), w.ledger = (SELECT till.identity())`

func scanWebhook(row pgx.Row) (Webhook, error) {
	var (
		w           Webhook
		nextAttempt *time.Time
		created     time.Time
		createdBy   pgtype.UUID
		pausedFor   string
		atHome      bool
	)
	err := row.Scan(&w.ID, &w.URL, &w.Types, &w.Batch, &w.Status, &w.Position, &w.Failures, &nextAttempt, &w.LastResponse, &w.Lag, &created,
		&createdBy, &pausedFor, &atHome)
	if w.Status == "active" && !atHome {
		w.Status, pausedFor = "paused", forOtherLedger
	}
	if reason, known := pauseReasons[pausedFor]; known && w.Status == "paused" {
		w.Reason = &reason
	}
	w.CreatedAt, w.CreatedBy = shop.InstantOf(created), createdBy.Bytes
	if nextAttempt != nil {
		w.NextAttemptAt = new(shop.InstantOf(*nextAttempt))
	}
	return w, err
}

// A NewWebhook says what to deliver, and where.
type NewWebhook struct {
	URL    string
	Types  []event.Type // Nil for all.
	Batch  *int64       // Nil for single events.
	After  *int64       // Nil for the shop's newest event.
	Secret string
	By     shop.Actor
}

// CreateWebhook adds an active webhook to a shop.
func (d *Directory) CreateWebhook(ctx context.Context, number int32, spec NewWebhook) (w Webhook, err error) {
	var newest int64
	lock := func(batch *pgx.Batch) {
		batch.Queue(`SELECT seq FROM till.shops WHERE number = $1 AND deleted_at IS NULL FOR NO KEY UPDATE`, number).QueryRow(func(row pgx.Row) error {
			if err := row.Scan(&newest); !errors.Is(err, pgx.ErrNoRows) {
				return err
			}
			return pg.ErrNotFound
		})
	}
	err = keys.ActAs(ctx, d.pools, spec.By, lock, func(t pg.Tx, lineage []uuid.UUID) error {
		position := *cmp.Or(spec.After, &newest)
		if position > newest {
			return ErrNoSuchSeq
		}
		w, err = pg.One(ctx, t, scanWebhook, `
			INSERT INTO till.webhooks AS w (shop, id, url, types, secret, position, batch, created_by, made_with)
			SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9 WHERE (SELECT count(*) FROM till.webhooks WHERE shop = $1) < $10
			RETURNING `+webhookColumns,
			number, uuid.Must(uuid.NewV7()), spec.URL, spec.Types, spec.Secret, position, spec.Batch, uuid.UUID(spec.By), lineage, MaxWebhooks)
		if errors.Is(err, pg.ErrNotFound) {
			return ErrTooManyWebhooks
		} else if err != nil {
			return err
		}
		return trail.Leave(ctx, t, keys.WebhookChange(trail.WebhookCreated, number, w.ID, w.URL, "created"))
	})
	return w, err
}

// Webhook reads one of a shop's webhooks.
func (d *Directory) Webhook(ctx context.Context, number int32, id uuid.UUID) (Webhook, error) {
	return pg.One(ctx, d.pools.Reads, scanWebhook, `SELECT `+webhookColumns+` FROM till.webhooks w WHERE shop = $1 AND id = $2`, number, id)
}

// Webhooks reads a shop's webhooks after the given one, oldest first.
func (d *Directory) Webhooks(ctx context.Context, number int32, after uuid.UUID, limit int) ([]Webhook, error) {
	return pg.Collect(ctx, d.pools.Reads, scanWebhook,
		`SELECT `+webhookColumns+` FROM till.webhooks w WHERE shop = $1 AND id > $2 ORDER BY id LIMIT $3`, number, after, limit)
}

// A WebhookEdit says which webhook is changed, and by whom.
type WebhookEdit struct {
	Shop int32
	ID   uuid.UUID
	By   shop.Actor
}

// PauseWebhook stops delivery, and keeps the position.
func (d *Directory) PauseWebhook(ctx context.Context, edit WebhookEdit) (Webhook, error) {
	return d.editWebhook(ctx, edit, "paused", `status = 'paused', paused_for = NULL`)
}

// ResumeWebhook makes a webhook due at once in this database, from after the given seq or, if nil, where it was.
func (d *Directory) ResumeWebhook(ctx context.Context, edit WebhookEdit, after *int64) (Webhook, error) {
	if after != nil {
		newest, err := pg.One(ctx, d.pools.Reads, pg.Scalar[int64], `SELECT seq FROM till.shops WHERE number = $1`, edit.Shop)
		if err != nil {
			return Webhook{}, err
		}
		if *after > newest {
			return Webhook{}, ErrNoSuchSeq
		}
	}
	return d.editWebhook(ctx, edit, "resumed",
		`status = 'active', paused_for = NULL, ledger = (SELECT till.identity()),
		resumed_in = revision + 1, position = coalesce($4, position), failures = 0, next_attempt_at = NULL`, after)
}

// RotateWebhookSecret replaces the secret. The one before signs too for as long as the overlap.
func (d *Directory) RotateWebhookSecret(ctx context.Context, edit WebhookEdit, secret string, overlap time.Duration) (Webhook, error) {
	return d.editWebhook(ctx, edit, rotated, `secret = $4, old_secret = secret, old_secret_until = now() + $5`, secret, overlap)
}

const rotated = "rotated"

func (d *Directory) editWebhook(ctx context.Context, edit WebhookEdit, done, set string, args ...any) (w Webhook, err error) {
	err = keys.ActAs(ctx, d.pools, edit.By, func(*pgx.Batch) {}, func(t pg.Tx, lineage []uuid.UUID) error {
		was, err := pg.One(ctx, t, scanWebhook, `SELECT `+webhookColumns+` FROM till.webhooks w WHERE shop = $1 AND id = $2 FOR UPDATE`, edit.Shop, edit.ID)
		if err != nil {
			return err
		}
		w, err = pg.One(ctx, t, scanWebhook,
			`UPDATE till.webhooks w SET revision = revision + 1, changed_with = $3, `+set+` WHERE shop = $1 AND id = $2 RETURNING `+webhookColumns,
			append([]any{edit.Shop, edit.ID, lineage}, args...)...)
		if was.Lag = w.Lag; err != nil || done != rotated && reflect.DeepEqual(was, w) {
			return err
		}
		return trail.Leave(ctx, t, keys.WebhookChange(trail.WebhookChanged, edit.Shop, edit.ID, w.URL, done))
	})
	return w, err
}

// DeleteWebhook removes one of a shop's webhooks.
func (d *Directory) DeleteWebhook(ctx context.Context, edit WebhookEdit) error {
	return keys.ActAs(ctx, d.pools, edit.By, func(*pgx.Batch) {}, func(t pg.Tx, _ []uuid.UUID) error {
		endpoint, err := pg.One(ctx, t, pg.Scalar[string], `DELETE FROM till.webhooks WHERE shop = $1 AND id = $2 RETURNING url`, edit.Shop, edit.ID)
		if err != nil {
			return err
		}
		return trail.Leave(ctx, t, keys.WebhookChange(trail.WebhookDeleted, edit.Shop, edit.ID, endpoint, "deleted"))
	})
}

// WebhookLag returns, by shop, how many events its slowest webhook has yet to get. Those that
// somebody chose to pause do not count, and a shop with no others is left out.
func (d *Directory) WebhookLag(ctx context.Context) (map[string]int64, error) {
	return pg.CollectMap[string, int64](ctx, d.pools.Reads, `
		SELECT s.id, max(s.seq - w.position) FROM till.webhooks w JOIN till.shops s ON s.number = w.shop
		WHERE w.status <> 'paused' OR w.paused_for IS NOT NULL GROUP BY s.id`)
}
