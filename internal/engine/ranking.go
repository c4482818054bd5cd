package engine

import (
	"context"

	"till/shop"
)

// A Ranking is the best sellers of some business days.
type Ranking struct {
	From shop.Day    `json:"from"`
	To   shop.Day    `json:"to"`
	Data []shop.Rank `json:"data"`
}

// LiveRanking returns the best sellers of the rolling window, or of today.
func (s *Shop) LiveRanking(ctx context.Context, rolling bool, limit int) (Read[Ranking], error) {
	days := func(today shop.Day) (from, to shop.Day) {
		if rolling {
			return s.state().Settings.WindowStart(today), today
		}
		return today, today
	}
	outcome, head, err := s.submit(shop.Request{Command: &shop.ReadRanking{Rolling: rolling, Limit: limit}})
	if err == nil && outcome.AskLedger == "" {
		from, to := days(head.Day)
		return Read[Ranking]{Value: Ranking{from, to, outcome.Ranking}}, nil
	}
	if err != nil && !withoutRedis(err) {
		return Read[Ranking]{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	st, stale := s.state(), err != nil
	ranking, err := s.rank(days, limit)(ctx, &st)
	return Read[Ranking]{ranking, stale}, err
}

// Ranking returns the best sellers of any days, which may be reckoned from today.
func (s *Shop) Ranking(ctx context.Context, days func(today shop.Day) (from, to shop.Day), limit int) (Read[Ranking], error) {
	return query(ctx, s, s.rank(days, limit))
}

func (s *Shop) rank(days func(shop.Day) (from, to shop.Day), limit int) func(context.Context, *state) (Ranking, error) {
	return func(ctx context.Context, st *state) (r Ranking, err error) {
		r.From, r.To = days(max(st.Head.Day, s.calendar.Day(s.engine.config.Now())))
		r.Data, err = s.engine.ledger.Ranking(ctx, st.Number, r.From, r.To, limit)
		return r, err
	}
}
