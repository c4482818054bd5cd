package memory

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"till/internal/backend"
	"till/ledger"
	"till/shop"
	"till/shop/event"
	"till/shop/post"
	"till/shop/shoptest"
)

// A Ledger is the data of one.
type Ledger struct {
	tell  Teller
	shops []*chain // By their number, less one.
	notes map[string]string
}

// A chain is all that the ledger has of a shop.
type chain struct {
	books
	row         ledger.ShopRow // But for Leased.
	leasedUntil time.Time
	pulse       time.Time
	events      []*event.Event
	tokens      []string // Of the entries.
	orphans     map[shop.Position]bool
	holder      *session // Of the row's lock, unless it has ended.
}

// NewLedger returns an empty one.
func NewLedger(tell Teller) *Ledger { return &Ledger{tell: tell, notes: map[string]string{}} }

// Clone returns a backup.
func (l *Ledger) Clone() *Ledger {
	clone := NewLedger(l.tell)
	for _, r := range l.shops {
		clone.shops = append(clone.shops, r.clone())
	}
	return clone
}

// Crash ends every transaction.
func (l *Ledger) Crash() {
	for _, r := range l.shops {
		r.holder.end()
	}
}

func (r *chain) clone() *chain {
	clone := *r
	clone.books, clone.holder, clone.orphans = books{r.Clone()}, nil, maps.Clone(r.orphans)
	clone.events, clone.tokens = slices.Clone(r.events), slices.Clone(r.tokens)
	return &clone
}

func (l *Ledger) find(ref shop.Ref) (*chain, error) {
	for _, r := range l.shops {
		if (ref.ID == "" || ref.ID == r.row.ID) && (ref.Number == 0 || ref.Number == r.row.Number) {
			return r, nil
		}
	}
	return nil, ledger.ErrNotFound
}

func (r *chain) read() ledger.ShopRow {
	row := r.row
	row.Leased = time.Now().Before(r.leasedUntil)
	return row
}

// extend adds an entry to the chain. An erasure rewrites the earlier events at once.
func (r *chain) extend(entry *event.Entry) {
	r.apply(entry)
	r.tokens = append(r.tokens, entry.Token)
	for i := range entry.Events {
		r.events = append(r.events, &entry.Events[i])
		if erasure := entry.Events[i].Erasure; erasure != nil {
			for j, e := range r.events {
				r.events[j] = new(shoptest.Erased(*e, erasure))
			}
		}
	}
}

// A LedgerClient is one server's connections.
type LedgerClient struct {
	backend.LedgerExtras
	Link Link[*Ledger]
	Now  func() time.Time // The server's clock.
}

// CreateShop is part of backend.Ledger, like the rest.
func (c *LedgerClient) CreateShop(
	ctx context.Context, id string, settings shop.Settings, money ledger.Money, now shop.Instant, today shop.Day, lease time.Duration,
) (ledger.ShopRow, bool, error) {
	created := false
	row, err := ask(ctx, c.Link, "create a shop", func(l *Ledger) (ledger.ShopRow, error) {
		r, err := l.find(shop.Ref{ID: id})
		if created = err != nil; created {
			head := shop.Head{Clock: now, PeriodStart: now, Day: today, Period: 1, EarnRate: money.EarnRate}
			r = &chain{books: books{shoptest.NewModel(settings, head)}, leasedUntil: time.Now().Add(lease), orphans: map[shop.Position]bool{}}
			l.shops = append(l.shops, r)
			r.row = ledger.ShopRow{
				Ref: shop.Ref{Number: int32(len(l.shops)), ID: id}, Currency: money.Currency, Decimals: money.Decimals,
				Settings: settings, Head: head, DecidedBy: settings.Durability.WithoutRedis(), History: shop.NewToken(),
			}
		}
		return r.read(), nil
	})
	return row, created, err
}

func (c *LedgerClient) Append(ctx context.Context, ref shop.Ref, offer ledger.Offer) (ledger.ShopRow, []*event.Entry, error) {
	var (
		next     []*event.Entry
		rejected error
	)
	row, err := c.locked(ctx, "append", ref, func(t *transaction) (err error) {
		if next, err = offer.NextFor(&t.row); errors.Is(err, ledger.ErrRejected) {
			next, rejected, err = next[:len(next)-1], err, nil
		}
		t.append(next...)
		return err
	})
	if err != nil {
		return row, nil, err
	}
	return row, next, rejected
}

func (c *LedgerClient) Decide(
	ctx context.Context, ref shop.Ref, committed shop.Position, _ int, plan func(ledger.View) (*post.Batch, error),
) (row ledger.ShopRow, step post.Step, err error) {
	row, err = c.locked(ctx, "decide", ref, func(t *transaction) error {
		if !t.row.LetsTheLedgerDecide(committed) {
			return ledger.ErrNotDeciding
		}
		if time.Since(c.Now()).Abs() > maxClockSkew {
			return ledger.ErrClock
		}
		batch, err := plan(t.view())
		if err != nil {
			return err
		}
		if step, err = t.chain.stateFor(batch).Post(batch); step.Entry != nil {
			t.append(step.Entry)
			t.changes = append(t.changes, func(Teller) { t.chain.Foresee(step.Outlook) })
		}
		return err
	})
	return row, step, err
}

func (c *LedgerClient) KeepOrphans(ctx context.Context, ref shop.Ref, entries []*event.Entry) (ledger.ShopRow, error) {
	return c.locked(ctx, "keep orphans", ref, func(t *transaction) error {
		for _, entry := range entries {
			if !t.chain.has(entry.Position) && !t.chain.orphans[entry.Position] && len(entry.Events) > 0 {
				t.row.Orphans += int64(len(entry.Events))
				t.change(func() { t.chain.orphans[entry.Position] = true }, "keeps as orphans %v", told{entry})
			}
		}
		return nil
	})
}

func (r *chain) has(position shop.Position) bool {
	return position.Entry > 0 && position.Entry <= int64(len(r.tokens)) && r.tokens[position.Entry-1] == position.Token
}

// inEpoch is locked, for work that a later recovery must stop.
func (c *LedgerClient) inEpoch(ctx context.Context, name string, from ledger.ShopRow, work func(*transaction) error) (ledger.ShopRow, error) {
	return c.locked(ctx, name, from.Ref, func(t *transaction) error {
		if !t.row.SameEpoch(from) {
			return ledger.ErrOvertaken
		}
		return work(t)
	})
}

func (c *LedgerClient) Fence(ctx context.Context, from ledger.ShopRow, epoch int64, settings shop.Settings, lease time.Duration, _ *ledger.Rebuild) (ledger.ShopRow, error) {
	return c.inEpoch(ctx, "fence", from, func(t *transaction) error {
		if t.row.Halted {
			t.row.History = shop.NewToken()
		}
		t.row.Head.Epoch, t.row.DecidedBy, t.row.Halted = epoch, settings.Durability.WithoutRedis(), false
		t.row.Settings.Durability, t.row.Settings.RankingDays = settings.Durability, settings.RankingDays
		t.changes = append(t.changes, func(Teller) { t.chain.BeginOutlook() })
		t.change(t.lease(lease), "fences: epoch %d begins at entry %d, decided by %s", epoch, t.row.Head.Entry, t.row.DecidedBy)
		return nil
	})
}

func (c *LedgerClient) Lease(ctx context.Context, fenced ledger.ShopRow, lease time.Duration) error {
	_, err := c.inEpoch(ctx, "lease", fenced, func(t *transaction) error {
		t.change(t.lease(lease), "extends the lease on epoch %d", t.row.Head.Epoch)
		return nil
	})
	return err
}

func (c *LedgerClient) HandBack(ctx context.Context, fenced ledger.ShopRow, open func(ledger.View) error) (ledger.ShopRow, error) {
	return c.inEpoch(ctx, "hand back", fenced, func(t *transaction) error {
		err := open(t.view())
		t.row.DecidedBy = shop.ByRedis
		t.changes = append(t.changes, func(Teller) { clear(t.chain.Outlook) })
		t.change(t.lease(0), "hands epoch %d to Redis", t.row.Head.Epoch)
		return err
	})
}

func (c *LedgerClient) Halt(ctx context.Context, ref shop.Ref, lostEpoch int64) (ledger.ShopRow, error) {
	return c.locked(ctx, "halt", ref, func(t *transaction) error {
		if lostEpoch > t.row.LostEpoch {
			t.row.Halted, t.row.LostEpoch = true, lostEpoch
			t.change(func() {}, "halts, having lost commits of epoch %d", lostEpoch)
		}
		return nil
	})
}

func (c *LedgerClient) View(ctx context.Context, ref shop.Ref, work func(ledger.View) error) error {
	snapshot, err := inShop(ctx, c, "snapshot", ref, func(r *chain) (*chain, error) { return r.clone(), nil })
	if err != nil {
		return err
	}
	return work(newView(snapshot, snapshot.read()))
}
