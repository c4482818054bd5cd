package store

import (
	"context"
	"time"

	"github.com/redis/rueidis"
)

const noteLifetime = time.Minute

// noteKey keeps apart the servers of ledgers that share a Redis.
func (s *Store) noteKey(name string) string { return "till:note:" + s.ledger() + ":" + name }

// Note returns what a server of this ledger has lately left under a name, or nothing.
func (s *Store) Note(ctx context.Context, name string) (string, error) {
	message, err := s.do(ctx, s.client.B().Get().Key(s.noteKey(name)).Build())
	switch {
	case rueidis.IsRedisNil(err):
		return "", nil
	case err != nil:
		return "", err
	}
	return message.ToString()
}

// LeaveNote leaves a text for the other servers.
func (s *Store) LeaveNote(ctx context.Context, name, note string) error {
	_, err := s.do(ctx, s.client.B().Set().Key(s.noteKey(name)).Value(note).Px(noteLifetime).Build())
	return err
}
