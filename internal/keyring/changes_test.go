package keyring

import (
	"testing"

	"github.com/google/uuid"

	"till/ledger"
)

func TestOnlyTheMostRecentChangesAreKept(t *testing.T) {
	full := changes{}
	for stamp := range int64(ledger.RecentKeyChanges) {
		id := uuid.New()
		full[id] = ledger.KeyChange{ID: id, Action: ledger.KeySuspended, Stamp: 10 + stamp}
	}
	ordered := full.oldestFirst()
	oldest, outdated := ordered[0], ordered[1]
	outdated.Action, outdated.Stamp = ledger.KeyResumed, 1
	newest := ledger.KeyChange{ID: uuid.New(), Action: ledger.KeyRevoked, Stamp: 1 << 50}

	edits := editsTo(full, full.with(changes{newest.ID: newest, outdated.ID: outdated}))
	if text, forgotten := edits[oldest.ID.String()]; len(edits) != 2 || !forgotten || text != "" || parseChanges(edits)[newest.ID] != newest {
		t.Errorf("got the edits %v, want %s added and %s forgotten", edits, newest.ID, oldest.ID)
	}
}
