// Package trail records who made the changes that are no events, in the transactions of those changes.
package trail

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
)

// An Action says what was done. It is stored, so none ever changes.
type Action string

// The actions.
const (
	ShopCreated    Action = "shop.created"
	ShopChanged    Action = "shop.changed"
	ShopDeleted    Action = "shop.deleted"
	ShopRebuilt    Action = "shop.rebuilt"
	KeyCreated     Action = "key.created"
	KeyRevoked     Action = "key.revoked"
	KeySuspended   Action = "key.suspended"
	KeyResumed     Action = "key.resumed"
	WebhookCreated Action = "webhook.created"
	WebhookChanged Action = "webhook.changed"
	WebhookDeleted Action = "webhook.deleted"
)

// An Origin is the request behind a change. It is zero for what till does by itself.
type Origin struct {
	Actor     shop.Actor
	RequestID string
}

type originKey struct{}

// From returns a context whose changes have the origin.
func From(ctx context.Context, origin Origin) context.Context {
	return context.WithValue(ctx, originKey{}, origin)
}

// OriginOf undoes From.
func OriginOf(ctx context.Context) Origin {
	origin, _ := ctx.Value(originKey{}).(Origin)
	return origin
}

// A Change is what a row says. Its detail has no secret, no path or query of a URL, and no customer.
type Change struct {
	Action  Action
	Shop    int32 // Its number, or zero for the service.
	Subject *uuid.UUID
	Detail  any
}

// Queue adds a change's row to the statements that make it.
func (o Origin) Queue(batch *pgx.Batch, change Change) {
	detail, _ := json.Marshal(change.Detail, json.Deterministic(true)) // Its values have been checked.
	batch.Queue(`INSERT INTO till.trail (actor, request_id, action, shop_number, shop_id, subject, detail)
		VALUES ($1, nullif($2, ''), $3, nullif($4, 0), (SELECT id FROM till.shops WHERE number = $4), $5, $6::text::json)`,
		[16]byte(o.Actor), o.RequestID, string(change.Action), change.Shop, change.Subject, string(detail))
}

// Leave adds the rows of some changes, with the context's origin.
func Leave(ctx context.Context, t pg.Tx, changes ...Change) error {
	batch := &pgx.Batch{}
	for _, change := range changes {
		OriginOf(ctx).Queue(batch, change)
	}
	return t.Send(ctx, batch)
}

// A Place is where a row stands in the trail.
type Place struct {
	Time time.Time
	ID   uuid.UUID
}

// A Row is a change as the API shows it.
type Row struct {
	Place     `json:"-"`
	At        shop.Instant   `json:"at"`
	Actor     shop.Actor     `json:"actor"`
	Action    Action         `json:"action"`
	Shop      *string        `json:"shop"`
	Subject   *uuid.UUID     `json:"subject"`
	Detail    jsontext.Value `json:"detail"`
	RequestID *string        `json:"request_id"`
}

// Rows returns those before a place, newest first: of one shop, or with a zero Ref all.
func Rows(ctx context.Context, q pg.Querier, of shop.Ref, before Place, limit int) ([]Row, error) {
	sql := `SELECT id, at, actor, action, shop_id, subject, detail::text, request_id FROM till.trail WHERE (at, id) < ($1, $2)`
	args := []any{before.Time, before.ID, limit}
	if of.Number != 0 {
		sql, args = sql+` AND shop_number = $4 AND shop_id = $5`, append(args, of.Number, of.ID)
	}
	return pg.Collect(ctx, q, func(row pgx.Row) (r Row, err error) {
		var detail string
		err = row.Scan(&r.ID, &r.Time, (*[16]byte)(&r.Actor), &r.Action, &r.Shop, &r.Subject, &detail, &r.RequestID)
		r.At, r.Detail = shop.InstantOf(r.Time), jsontext.Value(detail)
		return r, err
	}, sql+` ORDER BY at DESC, id DESC LIMIT $3`, args...)
}
