package engine

import (
	"context"
	"errors"

	"till/internal/audit"
	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/relay"
	"till/internal/engine/supervisor"
)

// maxAudits run at a time, so that rebuilds are not left waiting.
const maxAudits = 2

// Audit checks the ledger against its own events, and Redis against both, while the shop sells.
// The config need not name the shop.
func (s *Shop) Audit(ctx context.Context, config audit.Config) (audit.Report, error) {
	ctx, cancel := context.WithTimeout(ctx, supervisor.Timeout)
	defer cancel()
	giveBack, err := s.engine.audits.Take(ctx, s.Row().Number, 1)
	if err != nil {
		return audit.Report{}, outage.ErrTimeout
	}
	defer giveBack()
	for range 3 {
		// Whatever is due happens now, rather than halfway through. An error shows again below.
		_ = s.catchUp(ctx)
		_ = s.finishErasures(ctx)
		st := s.tracker.State()
		if st.Mode == mode.Foreign || st.Mode == mode.NewFormat {
			return audit.Report{}, st.Stopped()
		}
		config.Shop, config.Await = st.Ref, s.relay.Await
		report, err := audit.Run(ctx, config)
		if !errors.Is(err, audit.ErrMoved) && !errors.Is(err, relay.ErrLost) {
			return report, err
		}
	}
	return audit.Report{}, outage.ErrRestless
}
