package store

import (
	"context"

	"github.com/redis/rueidis"

	"till/shop/event"
)

// Predecessors is what earlier releases left in Redis. An epoch of theirs is to this one like any that
// cannot be used: it is sealed, drained and replaced. This is the little that that needs.
type Predecessors struct {
	// Anchor names a key that only they have. If it is there, the script Gather is run on it and the
	// shop's own anchor, to move their epochs to where that lists them.
	Anchor func(shopID string) string
	Gather string
	// KeyNames lists the names that an epoch's keys have had, and no longer have.
	KeyNames  []string
	ReadEntry func(packed string) (*event.Entry, error)
}

// Succeed tells the Store of its predecessors. It must be called before any shop is run.
func (s *Store) Succeed(predecessors Predecessors) { s.predecessors = predecessors }

func (s *Store) gather(ctx context.Context, shopID string) error {
	if s.predecessors.Anchor == nil {
		return nil
	}
	keys := []string{s.predecessors.Anchor(shopID), shopPrefix(shopID) + anchorName}
	found, err := s.do(ctx, s.client.B().Exists().Key(keys[0]).Build())
	if count, _ := found.AsInt64(); count > 0 {
		_, err = s.run(ctx, rueidis.NewLuaScript(s.predecessors.Gather), keys)
	}
	return err
}
