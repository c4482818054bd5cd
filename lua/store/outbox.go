package store

import (
	"context"
	"fmt"
	"strconv"

	"till/shop"
)

// Outbox returns a page of the entries that Redis still has after the given entry number.
func (s *Store) Outbox(ctx context.Context, space Keyspace, after int64) ([]PackedEntry, error) {
	message, err := s.run(ctx, outboxScript, []string{space.keys[outboxKey]}, strconv.FormatInt(after+1, 10))
	if err != nil {
		return nil, err
	}
	found, err := message.AsStrSlice()
	if err != nil {
		return nil, err
	}
	entries := make([]PackedEntry, len(found))
	for i, each := range found {
		if entries[i], err = s.readEntry(each); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// Trim drops the outbox up to a committed position. It works when Redis is out of memory.
func (s *Store) Trim(ctx context.Context, space Keyspace, committed shop.Position) error {
	_, err := s.trim(ctx, space, committed)
	return err
}

// TrimAway is Trim, and reports whether Redis has let go of the bytes of an earlier entry. It keeps
// those until the entries that share their node of the stream are gone too.
func (s *Store) TrimAway(ctx context.Context, space Keyspace, committed shop.Position, entry int64) (gone bool, err error) {
	const entriesInANode = 100 // Redis's default stream-node-max-entries.
	empty, err := s.trim(ctx, space, committed)
	return err == nil && (empty || committed.Entry >= entry+entriesInANode), err
}

func (s *Store) trim(ctx context.Context, space Keyspace, committed shop.Position) (empty bool, err error) {
	message, err := s.run(ctx, trimScript, space.chainKeys(),
		strconv.FormatInt(committed.Entry, 10), strconv.FormatInt(committed.Seq, 10), committed.Token)
	verdict, _ := message.ToString()
	if verdict == "diverged" {
		return false, fmt.Errorf("%w: its outbox has diverged from the ledger", ErrBroken)
	}
	return verdict == "empty", err
}
