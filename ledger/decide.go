package ledger

import (
	"context"
	"errors"
	"time"

	"till/shop"
)

var (
	// ErrNotDeciding means that the shop's row does not let the ledger decide. Nothing was done.
	ErrNotDeciding = errors.New("the ledger is not deciding this shop")
	// ErrClock means that the server's time is far from Postgres's. Nothing was done.
	ErrClock = errors.New("the clocks of till and Postgres differ by over 2 s")
)

const maxClockSkew = 2 * time.Second

// Decide takes one step with the Go rules, under the shop's row lock. The caller names the newest
// position that it has seen committed, so that a restored ledger decides nothing. Like Append,
// it returns the row even with an error.
func (l *Ledger) Decide(ctx context.Context, ref Ref, committed shop.Position, batch shop.Batch) (ShopRow, shop.Step, error) {
	var step shop.Step
	asked := time.Now()
	row, err := l.locked(ctx, ref, func(t *Tx) error {
		if t.Shop.DecidedBy != shop.ByLedger || t.Shop.Halted || t.Shop.Lacks(committed) {
			return ErrNotDeciding
		}
		if t.Shop.readAt.Before(asked.Add(-maxClockSkew)) || time.Until(t.Shop.readAt) > maxClockSkew {
			return ErrClock
		}
		view, err := t.view(ctx, batch)
		if err != nil {
			return err
		}
		if step = view.Decide(batch); step.Entry == nil {
			return nil
		}
		return t.commitEntries(ctx, extension{&t.Shop, []*shop.Entry{step.Entry}})
	})
	return row, step, err
}
