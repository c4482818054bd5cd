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
	var packed string
	err = s.folding(space, func(folds ...string) (_ Head, err error) {
		head, packed, err = s.readWithHead(ctx, rankingScript, space, append([]string{days, strconv.Itoa(limit), itemTopics}, folds...)...)
		return head, err
	})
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

// folding repeats a read until its script has folded every note of lib/ranks.lua. Each call moves so few SKUs that
// orders go on in between, but the last moves all that those have added.
func (s *Store) folding(space Keyspace, read func(folds ...string) (Head, error)) error {
	const calls, skusEach = 6, "2048" // Enough for all that the notes can hold.
	for range calls {
		if head, err := read(s.ledger(), space.number(), skusEach); err != nil || !head.hasNotes {
			return err
		}
	}
	_, err := read(s.ledger(), space.number(), "")
	return err
}
