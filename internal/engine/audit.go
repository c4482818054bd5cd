package engine

import (
	"context"
	"errors"

	"till/internal/audit"
	"till/shop"
)

const errRestless UnavailableError = "the shop kept changing its day or its epoch during the audit; run it again"

// Audit checks the ledger against its own events, and Redis against both, while the shop sells.
func (s *Shop) Audit(ctx context.Context) (audit.Report, error) {
	ctx, cancel := context.WithTimeout(ctx, rebuildTimeout)
	defer cancel()
	select {
	case s.engine.auditing <- struct{}{}:
		defer func() { <-s.engine.auditing }()
	case <-ctx.Done():
		return audit.Report{}, errTimeout
	}
	for range 3 {
		// Whatever is due happens now, rather than halfway through. An error shows again below.
		if _, head, err := s.submit(shop.Request{Command: shop.Tick{}}); err == nil {
			_ = s.relay.await(ctx, head.Position)
		}
		report, err := audit.Run(ctx, s.engine.redis, s.engine.ledger, s.id, s.relay.await)
		if !errors.Is(err, audit.ErrMoved) && !errors.Is(err, errLost) {
			return report, err
		}
	}
	return audit.Report{}, errRestless
}
