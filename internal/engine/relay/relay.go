// Package relay carries a shop's entries from Redis to the ledger, and tells those who wait for
// a position how it fared.
package relay

import (
	"context"
	"errors"
	"sync"
	"time"

	"till/internal/backend"
	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/tracker"
	"till/lua/store"
	"till/shop"
)

const (
	// linger gathers entries into one transaction while nobody is waiting for them.
	linger = 80 * time.Millisecond
	// backlog is the number of events that are worth a transaction without lingering.
	backlog = 4096
	// A relay that is stuck tries again this often at least, which is well within a drain's grace.
	minPause, maxPause = 2 * time.Millisecond, 200 * time.Millisecond
	// maxUnpackedBytes of entries keep their events. The rest wait packed, in a tenth of the memory.
	maxUnpackedBytes = 2 << 20
)

// ErrLost means that a position will never be committed. What was decided there never happened.
var ErrLost = errors.New("the position was lost in a failover")

// A Relay keeps the entries from this server's own script calls until they are committed, so they
// survive a Redis that forgets them. It reads the rest from the outbox.
type Relay struct {
	ctx     context.Context
	redis   backend.Redis
	ledger  backend.Ledger
	tracker *tracker.Tracker
	hurry   chan struct{}

	// Only run uses these.
	ahead     *commit // One that began before the last had ended.
	disturbed time.Time

	mu        sync.Mutex
	kept      []store.PackedEntry // Bounded by the outbox's caps.
	keptBytes int
	waiters   []waiter
	target    shop.Position // The newest head that Redis is known to have reached.
	running   bool
}

type waiter struct {
	shop.Position
	result chan error
}

// New returns a relay that runs only while it has work, and not after ctx has ended.
func New(ctx context.Context, redis backend.Redis, book backend.Ledger, t *tracker.Tracker) *Relay {
	return &Relay{ctx: ctx, redis: redis, ledger: book, tracker: t, hurry: make(chan struct{}, 1)}
}

// Keep takes an entry that this server has just had decided.
func (r *Relay) Keep(entry store.PackedEntry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.keptBytes += entry.Size(); r.keptBytes > maxUnpackedBytes {
		entry = entry.Compact()
	}
	r.kept = append(r.kept, entry)
	r.aim(entry.Position)
}

// Notice tells the relay of a head that the ledger has yet to reach.
func (r *Relay) Notice(head shop.Position) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.aim(head)
}

func (r *Relay) aim(head shop.Position) {
	if head.Epoch > r.target.Epoch || head.Epoch == r.target.Epoch && head.Entry > r.target.Entry {
		r.target = head
	}
	if !r.running {
		r.running = true
		go r.run()
	}
}

// A Watch yields nil once a position is committed, ErrLost if it never will be, or another error.
// It is nil if the position was the ledger's head already.
type Watch <-chan error

// Wait returns what the watch yields. It may be called once.
func (w Watch) Wait(ctx context.Context) error {
	if w == nil {
		return nil
	}
	select {
	case err := <-w:
		return err
	case <-ctx.Done():
		return outage.ErrTimeout
	}
}

// Watch has a position committed as soon as can be.
func (r *Relay) Watch(position shop.Position) Watch {
	if r.tracker.State().Head.Token == position.Token {
		return nil
	}
	result := make(chan error, 1)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiters = append(r.waiters, waiter{position, result})
	r.aim(position)
	select {
	case r.hurry <- struct{}{}:
	default:
	}
	return result
}

// Await returns once the position is committed.
func (r *Relay) Await(ctx context.Context, position shop.Position) error {
	return r.Watch(position).Wait(ctx)
}

// Flush returns once this server keeps no entry that the ledger lacks.
func (r *Relay) Flush(ctx context.Context) error {
	r.mu.Lock()
	if len(r.kept) == 0 {
		r.mu.Unlock()
		return nil
	}
	last := r.kept[len(r.kept)-1].Position
	r.mu.Unlock()
	return r.Await(ctx, last)
}

// Abandon stops relaying for a shop that the ledger no longer has. Redis keeps the entries.
func (r *Relay) Abandon() {
	r.mu.Lock()
	r.kept, r.keptBytes, r.target = nil, 0, shop.Position{}
	r.mu.Unlock()
	r.failWaiters(outage.ErrGone)
}

func (r *Relay) run() {
	pause, failures := time.Duration(0), 0
	for r.ctx.Err() == nil {
		due, urgent := r.pending()
		if !due {
			return
		}
		before, work := r.tracker.State().Head.Entry, r.pass
		time.Sleep(pause)
		if !urgent {
			select {
			case <-r.hurry:
			case <-time.After(linger):
				work = func() error { return r.passUnlessAnotherDoes(before) }
			}
		}
		err := work()
		if failures++; err == nil {
			failures = 0
		} else if failures > 1 { // One failure may be just a connection that died in the pool.
			r.failWaiters(err)
			r.tracker.Report(err)
		}
		pause = min(max(2*pause, minPause), maxPause)
		if err == nil && r.tracker.State().Head.Entry > before {
			pause = 0
		}
	}
}

// pending reports whether there is work, and stops the relay if not.
func (r *Relay) pending() (work, urgent bool) {
	st := r.tracker.State()
	r.mu.Lock()
	defer r.mu.Unlock()
	behind := r.target.Epoch == st.Head.Epoch && r.target.Entry > st.Head.Entry && st.Stopped() == nil
	r.running = r.ahead != nil || behind || len(r.kept) > 0 || len(r.waiters) > 0
	select {
	case <-r.hurry: // Any waiter that it stood for is counted here.
	default:
	}
	// A recovery waits for what only the relays have left, which they may have to commit by turns.
	isAwaited := len(r.waiters) > 0 || st.Mode == mode.Broken || st.Mode == mode.Sealed
	return r.running, isAwaited || r.ahead != nil || r.target.Seq-st.Head.Seq > backlog || r.keptBytes > maxAppendBytes
}
