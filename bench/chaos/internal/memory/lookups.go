package memory

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"till/ledger"
	"till/ledger/record"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// inShop makes a call that takes no lock.
func inShop[Answer any](ctx context.Context, c *LedgerClient, name string, ref shop.Ref, do func(*chain) (Answer, error)) (Answer, error) {
	return ask(ctx, c.Link, name, func(l *Ledger) (none Answer, _ error) {
		r, err := l.find(ref)
		if err != nil {
			return none, err
		}
		return do(r)
	})
}

// lookUp is inShop, for one that cannot fail there.
func lookUp[Answer any](ctx context.Context, c *LedgerClient, name string, number int32, do func(*chain) Answer) (Answer, error) {
	return inShop(ctx, c, name, shop.Ref{Number: number}, func(r *chain) (Answer, error) { return do(r), nil })
}

func orNotFound[T any](found *T, err error) (*T, error) {
	if err == nil && found == nil {
		err = ledger.ErrNotFound
	}
	return found, err
}

// Shop is part of backend.Ledger, like the rest.
func (c *LedgerClient) Shop(ctx context.Context, ref shop.Ref) (ledger.ShopRow, error) {
	return inShop(ctx, c, "read the row", ref, func(r *chain) (ledger.ShopRow, error) { return r.read(), nil })
}

func (c *LedgerClient) ShopForReader(ctx context.Context, ref shop.Ref) (ledger.ShopRow, error) {
	return c.Shop(ctx, ref)
}

func (c *LedgerClient) ShopByNumber(ctx context.Context, number int32) (ledger.ShopRow, error) {
	return c.Shop(ctx, shop.Ref{Number: number})
}

func (c *LedgerClient) ShopsByID(ctx context.Context, ids []string) ([]ledger.ShopRow, error) {
	return ask(ctx, c.Link, "read rows", func(l *Ledger) (rows []ledger.ShopRow, _ error) {
		for _, r := range l.shops {
			if slices.Contains(ids, r.row.ID) {
				rows = append(rows, r.read())
			}
		}
		return rows, nil
	})
}

func (c *LedgerClient) Survey(ctx context.Context) (ledger.Survey, error) {
	return ask(ctx, c.Link, "survey", func(l *Ledger) (ledger.Survey, error) {
		survey := ledger.Survey{Revisions: map[shop.Ref]int64{}}
		for _, r := range l.shops {
			survey.Revisions[r.row.Ref] = r.row.Revision
		}
		return survey, nil
	})
}

func (c *LedgerClient) Committed(ctx context.Context, number int32, positions ...shop.Position) (map[string]bool, error) {
	return lookUp(ctx, c, "committed", number, func(r *chain) map[string]bool {
		committed := map[string]bool{"": true}
		for _, position := range positions {
			if r.has(position) {
				committed[position.Token] = true
			}
		}
		return committed
	})
}

func (c *LedgerClient) EventsByKey(ctx context.Context, number int32, digests ...shop.Digest) ([]*event.Event, error) {
	return lookUp(ctx, c, "events by key", number, func(r *chain) []*event.Event {
		found := make([]*event.Event, len(digests))
		for i, digest := range digests {
			for _, e := range r.events {
				if e.Key.Digest == digest {
					found[i] = e
				}
			}
		}
		return found
	})
}

func (c *LedgerClient) FeedEvents(ctx context.Context, number int32, history string, after int64, limit int) ([]record.FeedEvent, error) {
	return inShop(ctx, c, "feed", shop.Ref{Number: number}, func(r *chain) (page []record.FeedEvent, _ error) {
		if history != r.row.History {
			return nil, nil
		}
		for _, e := range first(r.events[min(after, int64(len(r.events))):], limit) {
			data, err := e.AppendData(nil)
			if err != nil {
				return nil, err
			}
			page = append(page, record.FeedEvent{Seq: e.Seq, Type: e.Type, At: e.At, Data: data, Actor: e.Actor})
		}
		return page, nil
	})
}

func (c *LedgerClient) Order(ctx context.Context, number int32, id uuid.UUID) (*post.OrderRead, error) {
	return orNotFound(lookUp(ctx, c, "order", number, func(r *chain) *post.OrderRead {
		read := r.Read(id)
		if read != nil {
			read.Fenced = r.row.DecidedBy != shop.ByRedis
		}
		return read
	}))
}

func (c *LedgerClient) Item(ctx context.Context, number int32, sku string) (*shop.Item, error) {
	return orNotFound(lookUp(ctx, c, "item", number, func(r *chain) *shop.Item { return r.Item(sku) }))
}

func (c *LedgerClient) Points(ctx context.Context, number int32, customer string) (int64, error) {
	return lookUp(ctx, c, "points", number, func(r *chain) int64 { return r.State.Accounts[account.BalanceOf(customer)] })
}

func (c *LedgerClient) Standings(ctx context.Context, number int32, tickets []shop.Ticket) ([]shop.Standing, error) {
	return lookUp(ctx, c, "standings", number, func(r *chain) []shop.Standing { return r.standings(tickets, func(*shop.Order) bool { return true }) })
}

func (c *LedgerClient) Refill(ctx context.Context, number int32) (*shop.Refill, error) {
	return lookUp(ctx, c, "refill", number, func(r *chain) *shop.Refill { return r.Refill() })
}

func (c *LedgerClient) LowStocks(ctx context.Context, number int32, after string, limit int) (low []string, last string, err error) {
	low, err = lookUp(ctx, c, "low stocks", number, func(r *chain) []string { return first(r.LowStocks(after), limit) })
	if len(low) == limit {
		last = low[limit-1]
	}
	return low, last, err
}

func (c *LedgerClient) HoldsEndingBy(ctx context.Context, number int32, at shop.Instant, visit func([]*shop.Order) error) error {
	holds, err := lookUp(ctx, c, "holds", number, func(r *chain) []*shop.Order { return r.holdsEndingBy(at) })
	if err != nil {
		return err
	}
	return visit(holds)
}

func (c *LedgerClient) Upkeep(ctx context.Context, numbers []int32, now shop.Instant) ([]ledger.Upkeep, error) {
	return ask(ctx, c.Link, "upkeep", func(l *Ledger) (all []ledger.Upkeep, _ error) {
		for _, number := range numbers {
			r := l.shops[number-1]
			isDue := r.HoldsEndingBy(now) != nil || r.waitlistsAreDue(now) || r.row.DecidedBy == shop.ByRedis && r.Waiting() != nil
			all = append(all, ledger.Upkeep{Shop: number, NextExpiry: r.nextExpiry(), Due: isDue})
		}
		return all, nil
	})
}

func (c *LedgerClient) TakePulses(ctx context.Context, awake map[int32]time.Time) (map[int32]ledger.Pulse, error) {
	return ask(ctx, c.Link, "pulses", func(l *Ledger) (map[int32]ledger.Pulse, error) {
		pulses := map[int32]ledger.Pulse{}
		for number, at := range awake {
			r := l.shops[number-1]
			if at.After(r.pulse) {
				r.pulse = at
			}
			pulses[number] = ledger.Pulse{Awake: r.pulse, Now: time.Now(), Free: r.holder.hasEnded(), Revision: r.row.Revision}
		}
		return pulses, nil
	})
}

func (c *LedgerClient) Locks(ctx context.Context) ([]ledger.Lock, error) {
	return ask(ctx, c.Link, "locks", func(l *Ledger) (locks []ledger.Lock, _ error) {
		for _, r := range l.shops {
			if !r.holder.hasEnded() {
				locks = append(locks, ledger.Lock{Shop: r.row.Number, Holder: fmt.Sprint(r.holder.heard.UnixNano())})
			}
		}
		return locks, nil
	})
}

func (c *LedgerClient) Note(ctx context.Context, name string) (string, error) {
	return ask(ctx, c.Link, "note", func(l *Ledger) (string, error) { return l.notes[name], nil })
}

func (c *LedgerClient) LeaveNote(ctx context.Context, name, note string) error {
	return c.Link(ctx, "leave a note", func(l *Ledger) error {
		l.notes[name] = note
		return nil
	})
}
