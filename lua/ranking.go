package lua

import (
	"context"
	"fmt"
	"strconv"

	"till/shop"
)

// Ranking returns the best sellers of the rolling window or of today, and the head at which they
// were read. They are whole only if that head is not Rolling.
func (s *Store) Ranking(ctx context.Context, space Keyspace, rolling bool, limit int) (ranking []shop.Rank, head Head, err error) {
	days := "today"
	if rolling {
		days = "window"
	}
	message, err := s.run(ctx, rankingScript, space.keys, days, strconv.Itoa(limit))
	if err != nil {
		return nil, head, err
	}
	reply, err := message.AsStrSlice()
	if err != nil {
		return nil, head, err
	}
	if len(reply) == 0 {
		return nil, head, fmt.Errorf("%w: short of a key", ErrBroken)
	}
	if head, err = s.decodeOpenHead(reply[0]); err != nil {
		return nil, head, err
	}
	err = unpack(reply[1], &ranking)
	return ranking, head, err
}
