package ledger

import "context"

// Redis's AOF keeps what was erased or deleted until it is rewritten. The ledger remembers that a
// rewrite is owed, so that no crash forgets it.
var (
	wantAOFRewrite = sqlFile("want_aof_rewrite")
	noteAOFRewrite = sqlFile("note_aof_rewrite")
)

// NoteAOFRewrite records that Redis has been asked for the rewrite that a Survey showed to be due.
func (l *Ledger) NoteAOFRewrite(ctx context.Context) error {
	_, err := collect(ctx, l.reads, scalar[bool], noteAOFRewrite)
	return err
}
