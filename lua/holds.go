package lua

import (
	"context"
	"strconv"

	"github.com/google/uuid"

	"till/shop"
)

// HoldsEndingBy lists the holds that run out at or before a time. It may name one twice.
func (s *Store) HoldsEndingBy(ctx context.Context, space Keyspace, at shop.Instant) (ids []uuid.UUID, err error) {
	for cursor := uint64(0); ; {
		message, err := s.do(ctx, s.client.B().Zscan().Key(space.keys[expiryKey]).Cursor(cursor).Count(2000).Build())
		if err != nil {
			return nil, err
		}
		page, err := message.AsScanEntry()
		for i := 0; i+1 < len(page.Elements); i += 2 {
			if end, _ := strconv.ParseFloat(page.Elements[i+1], 64); end <= float64(at) {
				ids = append(ids, uuid.UUID([]byte(page.Elements[i])))
			}
		}
		if cursor = page.Cursor; cursor == 0 || err != nil {
			return ids, err
		}
	}
}
