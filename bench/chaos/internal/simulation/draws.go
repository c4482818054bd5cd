package simulation

import (
	"context"

	"till/bench/chaos/internal/history"
	"till/bench/chaos/internal/memory"
	"till/ledger"
	"till/shop"
	"till/shop/event"
)

// Draws is part of traffic.Simulation. It takes the seeds from the ledger, since the route that shows them needs SQL.
func (w *world) Draws(ctx context.Context, id string) (map[string]history.Draw, error) {
	draws, reader := map[string]history.Draw{}, memory.LedgerClient{Link: memory.Direct(w.ledger)}
	return draws, reader.View(ctx, shop.Ref{ID: id}, func(view ledger.View) error {
		return view.Replay(ctx, 0, view.Row().Head.Seq, func(e *event.Event) error {
			for _, draw := range e.Draws {
				draws[draw.Commitment().String()] = history.Draw{Seed: draw.Seed().String()}
			}
			return nil
		})
	})
}
