package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// A WebhookStatus says whether a webhook is being delivered to.
type WebhookStatus string

// The statuses of a webhook.
const (
	WebhookActive   WebhookStatus = "active"
	WebhookPaused   WebhookStatus = "paused"
	WebhookDisabled WebhookStatus = "disabled" // Its URL answered 410.
)

// A Webhook sends a shop's events to a URL.
type Webhook struct {
	ID     string        `json:"id"`
	URL    string        `json:"url"`
	Types  []EventType   `json:"types"` // Nil for all.
	Batch  int           `json:"batch,omitzero"`
	Status WebhookStatus `json:"status"`
	// Reason says in words why till itself has paused it.
	Reason string `json:"reason,omitzero"`
	// Position is the Seq up to which every event is delivered, or not of its types.
	Position      int64            `json:"position"`
	Lag           int64            `json:"lag"`      // Events after Position.
	Failures      int              `json:"failures"` // In a row.
	NextAttemptAt time.Time        `json:"next_attempt_at,omitzero"`
	LastResponse  *WebhookResponse `json:"last_response"`
	CreatedAt     time.Time        `json:"created_at"`
	// CreatedBy is the id of the key that made it, or "admin". It is empty for an old webhook.
	CreatedBy string `json:"created_by,omitzero"`
	// Secret is set only by CreateWebhook and RotateWebhookSecret.
	Secret string `json:"secret,omitzero"`
}

// A WebhookResponse is how an attempt at a delivery ended.
type WebhookResponse struct {
	At     time.Time `json:"at"`
	Seq    int64     `json:"seq"`
	Status int       `json:"status,omitzero"` // Zero if no answer came.
	Error  string    `json:"error,omitzero"`
}

// A NewWebhook says where to send which events.
type NewWebhook struct {
	URL   string      `json:"url"`
	Types []EventType `json:"types,omitzero"` // Nil for all.
	// After is the Seq to deliver after. If it is nil, delivery starts with the next event.
	After *int64 `json:"after,omitzero"`
	// Batch, from 2 to 1,000, is the most events in one request, whose body is then an [EventBatch].
	Batch int `json:"batch,omitzero"`
}

// An EventBatch is the body that a webhook with a Batch gets. A retry may group events differently,
// so drop repeats by their Seq.
type EventBatch struct {
	Events []Event `json:"data"`
}

// CreateWebhook has events sent to a URL. A repeat would make a second webhook, so it is sent once.
// After an [UnknownOutcomeError], look for it in [ShopClient.Webhooks].
func (s *ShopClient) CreateWebhook(ctx context.Context, webhook NewWebhook) (*Webhook, error) {
	return fetch[Webhook](ctx, s.client, postOnce(s.path("webhooks"), webhook))
}

// Webhook reads a webhook.
func (s *ShopClient) Webhook(ctx context.Context, id string) (*Webhook, error) {
	return fetch[Webhook](ctx, s.client, get(s.path("webhooks", id), nil))
}

// Webhooks yields the shop's webhooks, oldest first.
func (s *ShopClient) Webhooks(ctx context.Context) iter.Seq2[*Webhook, error] {
	return paged[Webhook](ctx, s.client, s.path("webhooks"), nil, 0)
}

// DeleteWebhook removes a webhook.
func (s *ShopClient) DeleteWebhook(ctx context.Context, id string) error {
	return s.client.run(ctx, remove(s.path("webhooks", id), ErrNotFound), nil)
}

// PauseWebhook stops delivery, and keeps the position.
func (s *ShopClient) PauseWebhook(ctx context.Context, id string) (*Webhook, error) {
	return fetch[Webhook](ctx, s.client, write(http.MethodPost, s.path("webhooks", id, "pause"), nil))
}

// A WebhookResumption says where to go on.
type WebhookResumption struct {
	// After is a new position, to replay or to skip events. If it is nil, the position stays.
	After *int64 `json:"after,omitzero"`
}

// ResumeWebhook starts delivery again at once.
func (s *ShopClient) ResumeWebhook(ctx context.Context, id string, how WebhookResumption) (*Webhook, error) {
	return fetch[Webhook](ctx, s.client, write(http.MethodPost, s.path("webhooks", id, "resume"), how))
}

// A WebhookRotation says how to replace a secret.
type WebhookRotation struct {
	// OverlapSeconds is how long the previous secret signs too. It is a day if nil.
	OverlapSeconds *int64 `json:"overlap_seconds,omitzero"`
}

// RotateWebhookSecret replaces the signing secret. A repeat would retire the secret that the
// receiver still uses, so it is sent once.
func (s *ShopClient) RotateWebhookSecret(ctx context.Context, id string, how WebhookRotation) (*Webhook, error) {
	return fetch[Webhook](ctx, s.client, postOnce(s.path("webhooks", id, "rotate"), how))
}
