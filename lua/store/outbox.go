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

// EntriesInANode is Redis's default stream-node-max-entries. It keeps the bytes of a trimmed entry until
// those that share its node are gone too.
const EntriesInANode = 100

// Trim drops the outbox up to a committed position. It works when Redis is out of memory.
func (s *Store) Trim(ctx context.Context, space Keyspace, committed shop.Position) (empty bool, err error) {
	message, err := s.run(ctx, trimScript, space.chainKeys(),
		strconv.FormatInt(committed.Entry, 10), strconv.FormatInt(committed.Seq, 10), committed.Token)
	verdict, _ := message.ToString()
	if verdict == "diverged" {
		return false, fmt.Errorf("%w: its outbox has diverged from the ledger", ErrBroken)
	}
	return verdict == "empty", err
}
