package memory

import (
	"context"
	"errors"
	"time"

	"till/ledger"
	"till/ledger/pg"
	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// Commit is the name of the call that ends a transaction.
const Commit = "commit"

var (
	errLocked       = errors.New("the wait for a lock timed out")
	errSessionEnded = errors.New("the session has been ended")
)

// A session is a transaction, as Postgres sees it.
type session struct {
	heard time.Time
	ended chan struct{}
}

func (s *session) hasEnded() bool {
	if s == nil {
		return true
	}
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

func (s *session) end() {
	if !s.hasEnded() {
		close(s.ended)
	}
}

// lock waits a moment for the row.
func (r *chain) lock(s *session) error {
	for patience := time.After(pg.LockPatience); r.holder != s && !r.holder.hasEnded(); {
		select {
		case <-r.holder.ended:
		case <-patience:
			return errLocked
		}
	}
	if s.hasEnded() {
		return errSessionEnded
	}
	r.holder, s.heard = s, time.Now()
	return nil
}

// A transaction has a shop's lock. It changes nothing until it commits.
type transaction struct {
	chain   *chain
	row     ledger.ShopRow
	changes []func(Teller)
}

func (t *transaction) view() ledger.View { return newView(t.chain, t.row) }

// change notes what the commit does, besides storing the row.
func (t *transaction) change(do func(), format string, args ...any) {
	t.changes = append(t.changes, func(tell Teller) {
		do()
		tell(t.row.ID+": "+format, args...)
	})
}

func (t *transaction) append(entries ...*event.Entry) {
	for _, entry := range entries {
		if t.row.Head = entry.Advance(t.row.Head); t.row.Head.LastErasure == entry.Seq && len(entry.Events) > 0 {
			t.row.Rewrites++
		}
		t.change(func() { t.chain.extend(entry) }, "commits %v", told{entry})
	}
}

func (t *transaction) lease(length time.Duration) func() {
	until := time.Now().Add(length)
	t.row.Leased = length > 0
	return func() { t.chain.leasedUntil = until }
}

// begin takes a shop's lock as package pg does, which ends a holder that has stalled.
func (c *LedgerClient) begin(ctx context.Context, name string, ref shop.Ref, s *session) (*transaction, error) {
	for began := time.Now(); ; {
		t, err := inShop(ctx, c, name, ref, func(r *chain) (*transaction, error) {
			if err := r.lock(s); err != nil {
				return nil, err
			}
			return &transaction{chain: r, row: r.read()}, nil
		})
		if !errors.Is(err, errLocked) || time.Since(began) > pg.LockTimeout {
			return t, err
		}
		err = c.Link(ctx, "end the stalled", func(l *Ledger) error {
			for _, r := range l.shops {
				if !r.holder.hasEnded() && time.Since(r.holder.heard) > pg.StalledAfter {
					l.tell("%s: ends a session that has stalled with the lock", r.row.ID)
					r.holder.end()
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
}

// locked runs work under a shop's row lock. That takes two calls, and a server can stop between them.
func (c *LedgerClient) locked(ctx context.Context, name string, ref shop.Ref, work func(*transaction) error) (found ledger.ShopRow, err error) {
	s := &session{ended: make(chan struct{})}
	t, err := c.begin(ctx, name, ref, s)
	if err == nil {
		found = t.row
		err = work(t)
	}
	if err == nil && len(t.changes) > 0 {
		t.row.Revision++
		if err = c.Link(ctx, Commit, func(l *Ledger) error { return t.commit(s, l.tell) }); err == nil {
			return t.row, nil
		}
	}
	rollBack := func() {
		_ = c.Link(context.WithoutCancel(ctx), "roll back", func(*Ledger) error { s.end(); return nil }) // Or else it has stalled.
	}
	if _, unanswered := errors.AsType[UnansweredError](err); unanswered || ctx.Err() != nil {
		go rollBack() // The connection is closed.
	} else {
		rollBack()
	}
	return found, err
}

func (t *transaction) commit(s *session, tell Teller) error {
	if s.hasEnded() {
		return errSessionEnded
	}
	for _, change := range t.changes {
		change(tell)
	}
	t.chain.row, t.chain.Head, t.chain.Settings = t.row, t.row.Head, t.row.Settings
	s.end()
	return nil
}

// A view is a ledger.View. What it reads costs no further call.
type view struct {
	reader
	chain *chain
	row   ledger.ShopRow
}

func newView(r *chain, row ledger.ShopRow) view { return view{reader{Direct(r.books)}, r, row} }

func (v view) Row() ledger.ShopRow { return v.row }

func (v view) Customer(_ context.Context, customer string) (*post.CustomerRead, error) {
	return v.chain.Customer(customer), nil
}

func (v view) ReadWorking(_ context.Context, _ int, visit func(*event.Effects) error) error {
	return visit(v.chain.Working())
}

func (view) ReadQueues(_ context.Context, _ int, visit func([]shop.Member) error) error {
	return visit(nil)
}

func (v view) Replay(_ context.Context, after, upTo int64, visit func(*event.Event) error) error {
	for _, e := range v.chain.events[min(after, upTo):upTo] {
		if err := visit(e); err != nil {
			return err
		}
	}
	return nil
}
