package engine

import (
	"context"
	"time"

	"golang.org/x/time/rate"
)

// finishUpgrade does the part of an upgrade that can run while shops sell.
func (e *Engine) finishUpgrade() {
	const timeout, retryEvery = time.Hour, 2 * time.Second
	warn := rate.Sometimes{Interval: time.Minute}
	for {
		ctx, cancel := context.WithTimeout(e.ctx, timeout)
		done, err := e.ledger.IndexFormat1(ctx)
		cancel()
		if done || sleep(e.ctx, retryEvery) != nil {
			return
		}
		if err != nil && e.ledgerUp.Load() {
			warn.Do(func() { e.log.Warn("cannot index the events of format 1, and will try again", "error", err) })
		}
	}
}
