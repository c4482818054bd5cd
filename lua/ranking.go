package lua

import (
	"context"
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
	head, packed, err := s.readWithHead(ctx, rankingScript, space, days, strconv.Itoa(limit))
	if err == nil {
		err = unpack(packed, &ranking)
	}
	return ranking, head, err
}
