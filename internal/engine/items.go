package engine

import (
	"context"
	"errors"

	"till/internal/engine/mode"
	"till/internal/engine/tracker"
	"till/lua/store"
	"till/shop"
	"till/shop/post"
)

// Items returns a page of items.
func (s *Shop) Items(ctx context.Context, page shop.ItemPage) (read Read[[]shop.Item], err error) {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	if page.Search != "" || page.Waitlist != "" {
		return afterCatchUp(ctx, s, func(ctx context.Context, st *tracker.State) ([]shop.Item, error) { return s.search(ctx, st, page) })
	}
	var unknown *shop.Refusal
	_, err = s.peek(ctx, func(ctx context.Context, space store.Keyspace) (head store.Head, err error) {
		if read.Value, head, err = s.engine.redis.Items(ctx, space, page); err == nil && page.Location != "" {
			err = showAt(ctx, s.engine.redis.Look(space, 0).Read, read.Value, page.Location)
		}
		if errors.As(err, &unknown) {
			return head, nil
		}
		return head, err
	})
	if err == nil && unknown != nil {
		return read, unknown
	} else if err == nil {
		return read, nil
	}
	st, err := s.tracker.Current(ctx)
	if err != nil {
		return read, err
	}
	items, err := s.itemsInLedger(ctx, st, page)
	return Read[[]shop.Item]{items, !st.Sync()}, err
}

func (s *Shop) search(ctx context.Context, st *tracker.State, page shop.ItemPage) ([]shop.Item, error) {
	items, err := s.itemsInLedger(ctx, st, page)
	if err == nil && len(items) > 0 && st.Mode == mode.InRedis { // Only the store that decides knows what is kept.
		if _, values, err := s.engine.redis.Look(st.Space, s.engine.redisTimeout(st)).Read(ctx, nil, post.AccountsOfAll(items)); err == nil {
			post.ShowAll(items, values)
		}
	}
	return items, err
}

func (s *Shop) itemsInLedger(ctx context.Context, st *tracker.State, page shop.ItemPage) ([]shop.Item, error) {
	items, err := s.engine.ledger.Items(ctx, st.Number, page)
	if err == nil && page.Location != "" {
		err = showAt(ctx, s.engine.ledger.Reading(st.Number), items, page.Location)
	}
	return items, err
}

// showAt makes some items what they are at a location.
func showAt(ctx context.Context, read post.Read, items []shop.Item, location string) error {
	if err := post.CheckLocation(ctx, read, location); err != nil {
		return err
	}
	for i := range items {
		items[i].Location = location
	}
	return post.ShowThere(ctx, read, items)
}
