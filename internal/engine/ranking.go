package engine

import (
	"context"

	"till/internal/engine/tracker"
	"till/lua/store"
	"till/shop"
	"till/shop/post"
)

// A Ranking is the best sellers of some business days.
type Ranking struct {
	From shop.Day          `json:"from"`
	To   shop.Day          `json:"to"`
	Data []shop.BestSeller `json:"data"`
}

// LiveRanking returns the best sellers of the rolling window, or of today.
func (s *Shop) LiveRanking(ctx context.Context, rolling bool, limit int) (Read[Ranking], error) {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	days := func(today shop.Day) (from, to shop.Day) {
		if rolling {
			return s.tracker.State().Settings.WindowStart(today), today
		}
		return today, today
	}
	for range 2 { // Again if the day had yet to close.
		var ranking Ranking
		head, err := s.peek(ctx, func(ctx context.Context, space store.Keyspace) (head store.Head, err error) {
			ranking.Data, head, err = s.engine.redis.Ranking(ctx, space, rolling, limit)
			return head, err
		})
		if err != nil {
			break
		}
		if !head.Rolling && head.Day >= s.today() {
			ranking.From, ranking.To = days(head.Day)
			return Read[Ranking]{Value: ranking}, nil
		}
		if _, err := s.queue.submit(tick); err != nil {
			break
		}
	}
	return s.Ranking(ctx, days, shop.RankingPage{Limit: limit})
}

// Ranking returns the best sellers of any days, which may be reckoned from today.
func (s *Shop) Ranking(ctx context.Context, days func(today shop.Day) (from, to shop.Day), page shop.RankingPage) (Read[Ranking], error) {
	return afterCatchUp(ctx, s, func(ctx context.Context, st *tracker.State) (r Ranking, err error) {
		page.From, page.To = days(max(st.Head.Day, s.today()))
		r.From, r.To = page.From, page.To
		if page.Location != "" {
			err = post.CheckLocation(ctx, s.engine.ledger.Reading(st.Number), page.Location)
		}
		if err == nil {
			r.Data, err = s.engine.ledger.Ranking(ctx, st.Number, page)
		}
		return r, err
	})
}
