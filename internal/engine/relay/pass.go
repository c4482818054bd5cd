package relay

import (
	"context"
	"fmt"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/tracker"
	"till/ledger"
	"till/lua/store"
	"till/shop"
)

const (
	maxAppendBytes = 1 << 20
	passTimeout    = 15 * time.Second
	outboxTimeout  = 200 * time.Millisecond
)

// pass appends what it can, and settles all that the ledger has reached.
func (r *Relay) pass() error {
	ctx, cancel := context.WithTimeout(r.ctx, passTimeout)
	defer cancel()
	if ahead := r.ahead; ahead != nil {
		r.ahead = nil
		return r.conclude(ctx, ahead)
	}
	st := r.tracker.State()
	if err := st.Stopped(); err != nil {
		return err
	}
	next, trouble := r.next(ctx, st)
	if len(next.entries) == 0 {
		// Redis trims only what is committed. If this row is no further on, the entry is gone.
		now, err := r.tracker.Refresh(ctx)
		if err != nil {
			return err
		}
		if trouble != nil && now.Head.Position == st.Head.Position {
			r.tracker.SawRedis(st, trouble)
		}
		return r.settle(ctx, nil)
	}
	var presumed *ledger.Presumption
	if !next.isShared {
		presumed = &ledger.Presumption{Row: st.ShopRow}
	}
	return r.conclude(ctx, r.begin(st, next, presumed))
}

// passUnlessAnotherDoes only settles, if another server has taken the ledger past the given entry.
// That one reads the outbox anyway, and a second reader would repeat its work.
func (r *Relay) passUnlessAnotherDoes(since int64) error {
	if !r.needsOutbox() {
		return r.pass()
	}
	ctx, cancel := context.WithTimeout(r.ctx, passTimeout)
	defer cancel()
	st, err := r.tracker.Refresh(ctx)
	switch {
	case err != nil:
		return err
	case st.Head.Entry > since:
		return r.settle(ctx, nil)
	default:
		return r.pass()
	}
}

// needsOutbox reports whether some entries between the ledger's head and the target are not kept here.
func (r *Relay) needsOutbox() bool {
	committed := r.tracker.State().Head.Entry
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.target.Entry-committed > int64(len(r.kept))
}

// next returns the entries that follow the ledger's head. The error says why Redis, although it
// answers, cannot supply the one after those.
func (r *Relay) next(ctx context.Context, st *tracker.State) (*stretch, error) {
	r.mu.Lock()
	kept, target := r.kept, r.target // Others only append, so this part stays as it is.
	r.mu.Unlock()
	next := &stretch{start: st.Head.Position, end: st.Head.Position}
	if st.DecidedBy != shop.ByRedis || target.Epoch != st.Head.Epoch {
		return next, nil
	}
	for kept = next.extend(kept); next.end.Entry < target.Entry && !next.full(); kept = next.extend(kept) {
		// Another server's entry comes next. If Redis cannot supply it, that server will.
		callCtx, cancel := context.WithTimeout(ctx, outboxTimeout)
		outbox, err := r.redis.Outbox(callCtx, st.Space, next.end.Entry)
		cancel()
		before := next.end.Entry
		next.isShared = true
		next.extendPreferring(outbox, kept)
		switch {
		case next.end.Entry > before:
		case err == nil:
			return next, fmt.Errorf("%w: its outbox lacks entry %d", store.ErrBroken, before+1)
		case tracker.Diagnose(err) == mode.ProbeFailed:
			return next, nil
		default:
			return next, err
		}
	}
	return next, nil
}
