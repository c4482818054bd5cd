package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/relay"
	"till/internal/engine/supervisor"
	"till/internal/engine/tracker"
	"till/internal/engine/vigil"
	"till/ledger"
	"till/lua/store"
	"till/shop"
	"till/shop/plan"
	"till/shop/post"
)

const (
	// changeoverPatience is how long an async shop's requests wait for a rebuild or a slot move.
	changeoverPatience = 2 * time.Second
	retryPause         = 10 * time.Millisecond
	// maxBacklog is how far departures may run ahead of the ledger, since a sync shop's orders queue behind them.
	maxBacklog = 4096
)

// A decider offers batches to whichever store decides the shop, one batch at a time.
//
// A call whose outcome is unknown is simply made again: a request either has a key, or does no harm twice.
type decider struct {
	engine     *Engine
	tracker    *tracker.Tracker
	supervisor *supervisor.Supervisor
	relay      *relay.Relay
	calendar   shop.Calendar
	vigil      *vigil.Vigil
	lag        *lag
	desk       plan.Desk
	// firstPulse tells the vigil what other servers know, which a step in the ledger does not.
	firstPulse func()

	unanswered atomic.Int64                  // Calls so far that may have run in Redis without a reply.
	shown      atomic.Pointer[shop.Position] // The last head that Redis has shown.
	trouble    trouble

	failedInLedger atomic.Pointer[failedStep]
}

// decide takes steps until the whole batch is answered.
func (d *decider) decide(ctx context.Context, b *batch) error {
	for len(b.unanswered()) > 0 {
		if ctx.Err() != nil {
			return outage.ErrTimeout
		}
		st, err := d.tracker.Current(ctx)
		if st.Mode != mode.InRedis {
			b.leaveLane()
		}
		switch {
		case err != nil:
		case st.Mode == mode.InRedis, st.Mode == mode.CutOff && !st.Sync():
			err = d.stepInRedis(ctx, st, b)
		case st.Mode == mode.InLedger:
			err = d.stepInLedger(ctx, st, b)
		default:
			err = d.awaitChangeover(ctx, st, b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// occasion returns the circumstances of a step, given the ledger's head.
func (d *decider) occasion(committed shop.Head) plan.Occasion {
	now, backlog, outboxCap := shop.InstantOf(d.engine.config.Now()), d.desk.Backlog(committed), d.engine.config.OutboxCap
	paused := d.vigil.Paused(d.lagAge())
	paused.Turns = paused.Turns || backlog >= outboxCap
	// Once a server has begun to close the day, not even one whose clock is behind may sell in it.
	today := d.calendar.Day(max(now, committed.Clock).Time())
	return plan.Occasion{
		Now: now, Today: today, Head: committed, Paused: paused,
		Departures: int(min(maxBacklog, outboxCap/2) - backlog), // They leave room for orders.
	}
}

// lagAge returns for how long the ledger may have been behind Redis. A sync shop's may be while it is silent,
// by entries that this server's Redis has lost.
func (d *decider) lagAge() time.Duration {
	st := d.tracker.State()
	age := d.lag.greatestAge(st.Head, d.engine.config.Now())
	if st.Sync() {
		return max(age, d.tracker.Silence())
	}
	return age
}

// known returns the newest position of the epoch that this server has seen in either store.
func (d *decider) known(st *tracker.State) shop.Position {
	if shown := d.shown.Load(); shown != nil && shown.Epoch == st.Head.Epoch && shown.Entry >= st.Head.Entry {
		return *shown
	}
	return st.Head.Position
}

func (d *decider) stepInRedis(ctx context.Context, st *tracker.State, b *batch) error {
	sent, patience := time.Now(), d.trouble.timeout(d.engine.redisTimeout(st))
	var (
		step  post.Step
		entry store.PackedEntry
	)
	plans, err := d.desk.Plan(ctx, d.engine.redis.Look(st.Space, patience), d.occasion(st.Head), b.unanswered())
	if err == nil {
		callCtx, cancel := context.WithTimeout(ctx, patience)
		step, entry, err = d.engine.redis.Decide(callCtx, st.Space, store.Call{
			Batch: plans.Batch, Settings: st.Settings, Known: d.known(st), Committed: st.Head.Seq, OutboxCap: d.engine.config.OutboxCap,
		})
		cancel()
	}
	if err != nil {
		b.leaveLane()
		return d.afterRedisFailed(ctx, st, sent, err)
	}
	d.trouble = trouble{}
	d.shown.Store(new(step.Head.Position))
	d.tracker.SawRedis(st, nil)
	d.lag.note(step.Head.Position, st.Head.Position)
	d.vigil.SawHolds(step.NextExpiry, d.lagAge())
	if step.Entry != nil {
		d.relay.Keep(entry)
	}
	answered := d.partOf(plans, &step)
	if len(answered.outcomes) > 0 && d.engine.awaitsLedger(st) {
		answered.commit = d.relay.Watch(step.Head.Position)
	}
	d.answer(b, shop.ByRedis, answered)
	return nil
}

func (d *decider) partOf(plans *plan.Batch, step *post.Step) part {
	isHeldUp := plans.Looked && !slices.ContainsFunc(step.Verdicts[:min(plans.Upkeep, len(step.Verdicts))], func(v post.Verdict) bool { return v.Choice > 0 })
	return part{
		head: step.Head.Position, outcomes: d.desk.Answer(plans, step), nextExpiry: step.NextExpiry,
		moreDue: step.Due.More || step.Due.Close || step.Due.Waitlists && !isHeldUp,
		stalled: step.Full || step.Due.Waitlists && isHeldUp,
	}
}

func (d *decider) answer(b *batch, by shop.Decider, answered part) {
	if count := len(answered.outcomes); count > 0 {
		b.add(answered)
		d.engine.config.OnBatch(by, count)
	}
}

func (d *decider) stepInLedger(ctx context.Context, st *tracker.State, b *batch) error {
	d.firstPulse()
	asked := time.Now()
	var plans *plan.Batch
	row, step, err := d.engine.ledger.Decide(ctx, st.Ref, st.Head.Position, len(b.unanswered()), func(t ledger.View) (_ *post.Batch, err error) {
		if erase, ok := b.unanswered()[0].Command.(*plan.EraseCustomer); ok {
			if erase.Read, err = t.Customer(ctx, erase.Customer); err != nil {
				return nil, err
			}
		}
		occasion := d.occasion(t.Row().Head)
		occasion.Departures = plan.DeparturesPerStep
		plans, err = d.desk.Plan(ctx, t, occasion, b.unanswered())
		return plans.Batch, err
	})
	d.tracker.SawRow(row, asked)
	switch {
	case err == nil:
		d.answer(b, shop.ByLedger, d.partOf(plans, &step))
		return nil
	case errors.Is(err, ledger.ErrNotDeciding), d.tracker.State().Stopped() != nil:
		return nil //nolint:nilerr // The row just seen says what to do.
	case errors.Is(err, ledger.ErrNotFound):
		d.tracker.Saw(st, mode.RowMissing, nil)
		return outage.ErrGone
	case errors.Is(err, ledger.ErrClock):
		return d.failInLedger(outage.ErrClock)
	default:
		return d.failInLedger(fmt.Errorf("%w: %w", outage.ErrLedgerDown, err))
	}
}

// awaitChangeover gives a recovery, on this server or another, a moment to move the shop on.
func (d *decider) awaitChangeover(ctx context.Context, st *tracker.State, b *batch) error {
	if !st.Sync() {
		hopeless := !st.Mode.WatchesRedis() && !d.engine.redisUp.Load()
		if hopeless || time.Since(b.formed) > changeoverPatience {
			return outage.ErrRebuilding
		}
	}
	select {
	case <-st.Changed():
		return nil
	case <-ctx.Done():
		return outage.ErrTimeout
	case <-time.After(2 * retryPause):
	}
	if d.supervisor.Recovering() {
		return nil // Queries would only slow it down.
	}
	now, err := d.tracker.Refresh(ctx)
	if err == nil {
		d.tracker.Saw(now, mode.RequestWaits, nil)
	}
	return err
}
