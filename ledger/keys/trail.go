package keys

import (
	"context"
	"net/url"

	"github.com/google/uuid"

	"till/ledger/pg"
	"till/ledger/trail"
)

// leaveTrail records an action on those of some keys that exist.
func leaveTrail(ctx context.Context, t pg.Tx, action trail.Action, ids ...uuid.UUID) error {
	found, err := pg.Collect(ctx, t, scanKey, selectKeys+` AND k.id = ANY ($1) ORDER BY k.id`, ids)
	if err != nil {
		return err
	}
	changes := make([]trail.Change, len(found))
	for i, key := range found {
		changes[i] = trail.Change{Action: action, Shop: key.Shop.Number, Subject: &key.ID, Detail: map[string]any{
			"name": key.Name, "scope": key.Scope, "location": key.Location,
		}}
	}
	return trail.Leave(ctx, t, changes...)
}

// WebhookChange has only the host of the endpoint, since the rest of a URL may be a secret.
func WebhookChange(action trail.Action, number int32, id uuid.UUID, endpoint, done string) trail.Change {
	detail := map[string]string{"done": done}
	if parsed, err := url.Parse(endpoint); err == nil {
		detail["host"] = parsed.Host
	}
	return trail.Change{Action: action, Shop: number, Subject: &id, Detail: detail}
}
