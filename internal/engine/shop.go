package engine

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"till/ledger"
	"till/lua"
	"till/shop"
)

// A Shop is one shop, as this server runs it.
type Shop struct {
	engine   *Engine
	id       string
	log      *slog.Logger
	calendar shop.Calendar
	queue    queue
	relay    relay

	feedQuery sync.Mutex // Held while a reader of the feed asks Postgres.

	mu   sync.Mutex
	now  state
	lag  lag
	flap flap

	ticking, trimming, repairing, halting atomic.Bool // Each chore runs once at a time.
	lastReport                            atomic.Value
}

// A state is the newest row that this server has seen of a shop, and what follows from it.
type state struct {
	ledger.Shop
	space    lua.Keyspace
	learned  time.Time // When this revision first arrived.
	verified time.Time // When the last read that returned it was sent.
	// lostEpoch is this server's own evidence of lost commits, until the ledger has recorded it.
	lostEpoch int64
	changed   chan struct{} // Closed when there is another revision.
}

func (st *state) halted() bool { return st.Halted || st.lostEpoch > st.LostEpoch }

func newShop(e *Engine, row ledger.Shop, asked time.Time) (*Shop, error) {
	calendar, err := shop.NewCalendar(row.Settings.TimeZone, row.Settings.DayStartsAt)
	if err != nil {
		return nil, fmt.Errorf("the time zone of shop %s: %w", row.ID, err)
	}
	s := &Shop{engine: e, id: row.ID, log: e.log.With("shop", row.ID), calendar: calendar}
	s.relay.shop, s.relay.hurry = s, make(chan struct{}, 1)
	s.now = state{Shop: row, space: keyspaceOf(row), learned: time.Now(), verified: asked, changed: make(chan struct{})}
	return s, nil
}

func keyspaceOf(row ledger.Shop) lua.Keyspace {
	return lua.NewKeyspace(row.ID, row.Head.Epoch, row.Settings.RankingDays)
}

// Row returns the shop's row as last seen, which is at most a second ago while Postgres is up.
func (s *Shop) Row() ledger.Shop { return s.state().Shop }

func (s *Shop) state() state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now
}

// observe takes note of a row that was asked for at the given time. Reads overtake each other, so
// an older row means a restored ledger only if it was asked for after the newer one had arrived.
func (s *Shop) observe(row ledger.Shop, asked time.Time) {
	if row.Number == 0 {
		return // The call failed before it read the row.
	}
	if row.Settings.Durability == shop.Async {
		s.engine.warnOnce(s.id)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	old, next := s.now, &s.now
	if row.Revision < old.Revision && !asked.After(old.learned) {
		return
	}
	if row.Lacks(old.Head.Position) {
		next.lostEpoch = max(old.lostEpoch, old.Head.Epoch)
	}
	if next.Shop = row; asked.After(old.verified) {
		next.verified = asked
	}
	if row.Revision != old.Revision {
		next.learned, next.changed = time.Now(), make(chan struct{})
		close(old.changed)
	}
	if row.Head.Epoch != old.Head.Epoch || row.DecidedBy != old.DecidedBy {
		next.space = keyspaceOf(row)
		if old.Head.Epoch > 1 || old.DecidedBy == shop.ByRedis { // Not just the shop's creation.
			s.flap.changedAt = time.Now()
			s.log.Info("the shop has changed hands", "decided_by", row.DecidedBy, "epoch", row.Head.Epoch)
		}
	}
	if next.halted() && !old.halted() {
		s.log.Error(string(errHalted))
	}
}

// refresh reads the shop's row again.
func (s *Shop) refresh(ctx context.Context) (state, error) {
	return s.refreshBy(ctx, s.engine.ledger.Shop)
}

func (s *Shop) refreshBy(ctx context.Context, read func(context.Context, string) (ledger.Shop, error)) (state, error) {
	asked := time.Now()
	row, err := read(ctx, s.id)
	if err != nil {
		return s.state(), fmt.Errorf("%w: %w", errLedgerDown, err)
	}
	s.observe(row, asked)
	return s.state(), nil
}

// maxUnverified is how long a sync shop trusts its row. A deposed primary can answer reads and
// refusals for no longer.
const maxUnverified = 900 * time.Millisecond

// current returns a state that may be acted on.
func (s *Shop) current(ctx context.Context) (st state, err error) {
	if st = s.state(); st.Settings.Durability == shop.Sync && time.Since(st.verified) > maxUnverified {
		st, err = s.refresh(ctx)
	}
	if err == nil && st.halted() {
		err = errHalted
	}
	return st, err
}

// inBackground starts a chore, unless it is already running.
func inBackground(running *atomic.Bool, chore func()) {
	if running.CompareAndSwap(false, true) {
		go func() {
			defer running.Store(false)
			chore()
		}()
	}
}

// report logs the failure of background work, but not the same one over and over.
func (s *Shop) report(err error) {
	text := fmt.Sprint(err)
	if s.lastReport.Swap(text) != text && err != nil && s.engine.ctx.Err() == nil {
		s.log.Warn("background work failed, and will be tried again", "error", err)
	}
}
