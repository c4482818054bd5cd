package engine

import (
	"context"

	"till/internal/engine/tracker"
	"till/lua/store"
	"till/shop"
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
	return s.Ranking(ctx, days, limit)
}

// Ranking returns the best sellers of any days, which may be reckoned from today.
func (s *Shop) Ranking(ctx context.Context, days func(today shop.Day) (from, to shop.Day), limit int) (Read[Ranking], error) {
	return afterCatchUp(ctx, s, s.rank(days, limit))
}

func (s *Shop) rank(days func(shop.Day) (from, to shop.Day), limit int) func(context.Context, *tracker.State) (Ranking, error) {
	return func(ctx context.Context, st *tracker.State) (r Ranking, err error) {
		r.From, r.To = days(max(st.Head.Day, s.today()))
		r.Data, err = s.engine.ledger.Ranking(ctx, st.Number, r.From, r.To, limit)
		return r, err
	}
}
