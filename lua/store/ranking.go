package store

import (
	"context"
	"strconv"

	"till/shop"
)

// Ranking returns the best sellers of the rolling window or of today, and the head at which they
// were read. They are whole only if that head is not Rolling.
func (s *Store) Ranking(ctx context.Context, space Keyspace, rolling bool, limit int) (ranking []shop.BestSeller, head Head, err error) {
	days := "today"
	if rolling {
		days = "window"
	}
	head, packed, err := s.readWithHead(ctx, rankingScript, space, days, strconv.Itoa(limit), itemTopics, s.ledger(), space.number())
	if err != nil {
		return nil, head, err
	}
	ranking = []shop.BestSeller{}
	for r := newReader(packed); len(r.b) > 0; {
		row := shop.BestSeller{Rank: len(ranking) + 1, SKU: r.text(), Units: r.number()}
		item, err := unpackItem(r.text())
		if err != nil {
			return nil, head, err
		}
		row.Name = item.Name
		ranking = append(ranking, row)
	}
	return ranking, head, nil
}
