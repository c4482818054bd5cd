package keyring

import (
	"testing"

	"till/ledger/keys"

	"github.com/google/uuid"
)

func TestOnlyTheMostRecentChangesAreKept(t *testing.T) {
	full := changes{}
	for stamp := range int64(keys.RecentKeyChanges) {
		id := uuid.New()
		full[id] = keys.KeyChange{ID: id, Action: keys.KeySuspended, Stamp: 10 + stamp}
	}
	ordered := full.oldestFirst()
	oldest, outdated := ordered[0], ordered[1]
	outdated.Action, outdated.Stamp = keys.KeyResumed, 1
	newest := keys.KeyChange{ID: uuid.New(), Action: keys.KeyRevoked, Stamp: 1 << 50}

	edits := editsTo(full, full.with(changes{newest.ID: newest, outdated.ID: outdated}))
	if text, forgotten := edits[oldest.ID.String()]; len(edits) != 2 || !forgotten || text != "" || parseChanges(edits)[newest.ID] != newest {
		t.Errorf("got the edits %v, want %s added and %s forgotten", edits, newest.ID, oldest.ID)
	}
}
