package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"till/ledger"
	"till/lua"
	"till/shop"
)

const (
	// linger gathers entries into one transaction while nobody is waiting for them.
	linger = 80 * time.Millisecond
	// A relay that is stuck tries again this often at least, which is well within a drain's grace.
	minRelayPause, maxRelayPause = 2 * time.Millisecond, 200 * time.Millisecond
	maxAppendBytes               = 1 << 20
	relayTimeout                 = 15 * time.Second
)

// A relay carries a shop's entries to the ledger. It keeps those from its own script calls until
// they are committed, so they survive a Redis that forgets them, and reads the rest from the outbox.
type relay struct {
	shop  *Shop
	hurry chan struct{}

	mu      sync.Mutex
	held    []lua.PackedEntry // Bounded by the outbox cap.
	waiters []waiter
	target  shop.Position // The newest head that Redis is known to have reached.
	running bool
}

type waiter struct {
	shop.Position
	result chan error
}

// hold takes an entry that this server has just had decided.
func (r *relay) hold(entry lua.PackedEntry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.held = append(r.held, entry)
	r.aim(entry.Position)
}

// notice tells the relay of a head that the ledger has yet to reach.
func (r *relay) notice(head shop.Position) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.aim(head)
}

func (r *relay) aim(head shop.Position) {
	if head.Epoch > r.target.Epoch || head.Epoch == r.target.Epoch && head.Entry > r.target.Entry {
		r.target = head
	}
	if !r.running {
		r.running = true
		go r.run()
	}
}

// watch returns a channel that yields nil once the position is committed, errLost if it never
// will be, or another error. If the position is the ledger's head already, the channel is nil.
func (r *relay) watch(position shop.Position) <-chan error {
	if r.shop.state().Head.Token == position.Token {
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

// await returns once the position is committed.
func (r *relay) await(ctx context.Context, position shop.Position) error {
	if result := r.watch(position); result != nil {
		return receive(ctx, result)
	}
	return nil
}

// flush returns once this server holds no entry that the ledger lacks.
func (r *relay) flush(ctx context.Context) error {
	r.mu.Lock()
	held := slices.Clone(r.held)
	r.mu.Unlock()
	if len(held) == 0 {
		return nil
	}
	return r.await(ctx, held[len(held)-1].Position)
}

// abandon stops relaying for a shop that the ledger no longer has. Redis keeps the entries.
func (r *relay) abandon() {
	r.mu.Lock()
	r.held, r.target = nil, shop.Position{}
	r.mu.Unlock()
	r.failWaiters(errHalted)
}

func (r *relay) run() {
	ctx, pause, failures := r.shop.engine.ctx, time.Duration(0), 0
	for {
		work, urgent := r.pending()
		if !work || ctx.Err() != nil || pause > 0 && sleep(ctx, pause) != nil {
			return
		}
		if !urgent {
			select {
			case <-r.hurry:
			case <-time.After(linger):
			}
		}
		before := r.shop.state().Head.Entry
		err := r.pass(ctx)
		if failures++; err == nil {
			failures = 0
		} else if failures > 1 { // One failure may be just a connection that died in the pool.
			r.failWaiters(err)
			r.shop.report(err)
		}
		if pause = min(max(2*pause, minRelayPause), maxRelayPause); err == nil && r.shop.state().Head.Entry > before {
			pause = 0
		}
	}
}

// pending reports whether there is work, and stops the relay if not.
func (r *relay) pending() (work, urgent bool) {
	st := r.shop.state()
	r.mu.Lock()
	defer r.mu.Unlock()
	behind := r.target.Epoch == st.Head.Epoch && r.target.Entry > st.Head.Entry && !st.halted()
	r.running = behind || len(r.held) > 0 || len(r.waiters) > 0
	select {
	case <-r.hurry: // Any waiter that it stood for is counted here.
	default:
	}
	const backlog = 2048 // Events.
	return r.running, len(r.waiters) > 0 || r.target.Seq-st.Head.Seq > backlog
}

// pass appends what it can, and settles all that the ledger has reached.
func (r *relay) pass(ctx context.Context) error {
	s := r.shop
	ctx, cancel := context.WithTimeout(ctx, relayTimeout)
	defer cancel()
	st := s.state()
	if st.halted() {
		return errHalted
	}
	packed, missing := r.next(ctx, &st)
	entries, err := lua.Unpack(packed)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		// Redis trims only what is committed. If this row is no further on, the entry is gone.
		now, err := s.refresh(ctx)
		if err != nil {
			return err
		}
		if missing && now.Head.Position == st.Head.Position {
			s.repair(&st, fmt.Errorf("%w: its outbox lacks entry %d", lua.ErrBroken, st.Head.Entry+1))
		}
		return r.settle(ctx, nil)
	}
	asked := time.Now()
	row, appended, err := s.engine.ledger.Append(ctx, s.id, entries)
	s.observe(row, asked)
	if errors.Is(err, ledger.ErrRejected) {
		s.repair(&st, fmt.Errorf("%w: %w", lua.ErrBroken, err))
	} else if err != nil {
		return fmt.Errorf("%w: %w", errLedgerDown, err)
	}
	return r.settle(ctx, appended)
}

// next returns the entries that follow the ledger's head, and whether Redis lacks the one after.
func (r *relay) next(ctx context.Context, st *state) (entries []lua.PackedEntry, missing bool) {
	r.mu.Lock()
	held, target := r.held, r.target // Others only append, so this stretch stays as it is.
	r.mu.Unlock()
	if st.DecidedBy != shop.ByRedis || target.Epoch != st.Head.Epoch {
		return nil, false
	}
	last, size := st.Head.Entry, 0
	extend := func(from []lua.PackedEntry) (rest []lua.PackedEntry) {
		for ; len(from) > 0 && size < maxAppendBytes; from = from[1:] {
			switch entry := from[0]; {
			case entry.Epoch != st.Head.Epoch || entry.Entry <= last:
			case entry.Entry == last+1:
				entries, last, size = append(entries, entry), entry.Entry, size+entry.Size()
			default:
				return from
			}
		}
		return from
	}
	for held = extend(held); last < target.Entry && size < maxAppendBytes; held = extend(held) {
		// Another server's entry comes next. If Redis cannot supply it, that server will.
		callCtx, cancel := context.WithTimeout(ctx, redisPatience)
		outbox, err := r.shop.engine.redis.Outbox(callCtx, st.space, last)
		cancel()
		before := last
		if extend(outbox); last == before {
			return entries, err == nil || errors.Is(err, lua.ErrBroken)
		}
	}
	return entries, false
}
