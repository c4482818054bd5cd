package erase

import (
	"context"

	"till/ledger/pg"
)

// Redis's AOF keeps what was erased or deleted until it is rewritten. The ledger remembers that a
// rewrite is owed, so that no crash forgets it.
var (
	wantAOFRewrite = pg.File(files, "want_aof_rewrite")
	noteAOFRewrite = pg.File(files, "note_aof_rewrite")
)

// NoteAOFRewrite records that Redis has been asked for the rewrite that a Survey showed to be due.
func (x *Eraser) NoteAOFRewrite(ctx context.Context) error {
	_, err := pg.Collect(ctx, x.pools.Reads, pg.Scalar[bool], noteAOFRewrite)
	return err
}
