package keyring

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"till/ledger/keys"

	"github.com/google/uuid"
)

// changes has the last change of each key, by its id. It is never written to once it is shared.
type changes map[uuid.UUID]keys.KeyChange

// with returns the most recent of these changes and some others. Each store gets what it lacks of
// that, so they come to agree whichever of them has lost something.
func (c changes) with(others changes) changes {
	news := others.beyond(c)
	if len(news) == 0 {
		return c
	}
	all := changes{}
	maps.Copy(all, c)
	maps.Copy(all, news)
	for _, old := range all.oldestFirst()[:max(0, len(all)-keys.RecentKeyChanges)] {
		delete(all, old.ID)
	}
	return all
}

// beyond returns the changes that are news to a store which has the others.
func (c changes) beyond(others changes) changes {
	news := changes{}
	for id, change := range c {
		if change.Stamp > others[id].Stamp {
			news[id] = change
		}
	}
	return news
}

func (c changes) oldestFirst() []keys.KeyChange {
	return slices.SortedFunc(maps.Values(c), func(a, b keys.KeyChange) int {
		return cmp.Or(cmp.Compare(a.Stamp, b.Stamp), bytes.Compare(a.ID[:], b.ID[:]))
	})
}
