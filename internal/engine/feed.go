package engine

import (
	"context"
	"time"

	"till/ledger"
)

// Events returns committed events after a seq. If there are none, it waits for some until the
// wait is over or ctx ends. Waiting costs no queries: the relay and the sweep keep the head fresh.
func (s *Shop) Events(ctx context.Context, after int64, limit int, wait time.Duration) ([]ledger.Event, error) {
	waiting, stop := context.WithTimeout(ctx, wait)
	defer stop()
	st := s.state()
	for ; st.Head.Seq <= after && waiting.Err() == nil; st = s.state() {
		select {
		case <-st.changed:
		case <-waiting.Done():
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	return s.engine.ledger.Events(ctx, st.Number, after, limit)
}
