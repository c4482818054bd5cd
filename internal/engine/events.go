package engine

import (
	"context"

	"till/internal/engine/feed"
	"till/shop"
)

// Events returns a page of committed events, and waits for some if there are none. A reader who is
// still ahead of all that the shop has decided got there in another history.
func (s *Shop) Events(ctx context.Context, query feed.Query) (feed.Page, error) {
	page, err := s.feed.Read(ctx, query)
	if err != nil || len(page.Events) > 0 || query.After <= s.Row().Head.Seq || ctx.Err() != nil {
		return page, err
	}
	status := s.Status(ctx)
	outboxUnknown := status.DecidedBy == shop.ByNone && !status.Halted
	if query.After > status.Seq+status.OutboxLag && !outboxUnknown {
		return feed.Page{}, feed.ErrHistoryChanged
	}
	return page, nil
}

// Events is Shop.Events, for a reader that has only the shop's id.
func (e *Engine) Events(ctx context.Context, id string, query feed.Query) (feed.Page, error) {
	s, err := e.Shop(ctx, id)
	if err != nil {
		return feed.Page{}, err
	}
	return s.Events(ctx, query)
}
