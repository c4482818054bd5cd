package ledger

import (
	"context"

	"till/ledger/pg"
)

// Note returns what a server last left under a name, or nothing.
func (l *Ledger) Note(ctx context.Context, name string) (string, error) {
	return pg.One(ctx, l.pools.Chain, pg.Scalar[string], `SELECT coalesce((SELECT note FROM till.notes WHERE name = $1), '')`, name)
}

// LeaveNote leaves a text for the other servers.
func (l *Ledger) LeaveNote(ctx context.Context, name, note string) error {
	_, err := pg.One(ctx, l.pools.Chain, pg.Scalar[string], `
		INSERT INTO till.notes (name, note) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET note = excluded.note RETURNING name`, name, note)
	return err
}
