package memory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"till/internal/backend"
	"till/lua/store"
	"till/shop"
	"till/shop/event"
	"till/shop/post"
	"till/shop/shoptest"
)

const outboxPage = 64

// A Redis is the data of one.
type Redis struct {
	tell  Teller
	shops map[string]*anchor
	notes map[string]string
}

// An anchor is all that Redis has of a shop. An epoch that it lists and does not have is nil.
type anchor struct {
	epochs map[int64]*epoch
	mark   shop.Position
}

// NewRedis returns an empty one.
func NewRedis(tell Teller) *Redis { return &Redis{tell, map[string]*anchor{}, map[string]string{}} }

// Clone returns a replica that follows no further.
func (r *Redis) Clone(tell Teller) *Redis {
	clone := NewRedis(tell)
	for id, kept := range r.shops {
		clone.anchor(id).mark = kept.mark
		for number, e := range kept.epochs {
			if clone.anchor(id).epochs[number] = nil; e != nil {
				clone.anchor(id).epochs[number] = e.clone()
			}
		}
	}
	return clone
}

func (r *Redis) anchor(shopID string) *anchor {
	if r.shops[shopID] == nil {
		r.shops[shopID] = &anchor{epochs: map[int64]*epoch{}}
	}
	return r.shops[shopID]
}

func (r *Redis) epoch(space store.Keyspace) *epoch {
	return r.anchor(space.Shop.ID).epochs[space.Epoch]
}

// A RedisClient is one server's connection. Its Redis belongs to no other ledger.
type RedisClient struct {
	backend.RedisExtras
	Link Link[*Redis]
	Now  func() time.Time // The server's clock.
}

// inEpoch makes a call that needs an open epoch.
func inEpoch[Answer any](ctx context.Context, c *RedisClient, name string, space store.Keyspace, do func(*Redis, *epoch) (Answer, error)) (Answer, error) {
	return ask(ctx, c.Link, name, func(r *Redis) (none Answer, _ error) {
		if err := r.epoch(space).unfit(); err != nil {
			return none, err
		}
		return do(r, r.epoch(space))
	})
}

// Decide is part of backend.Redis, like the rest.
func (c *RedisClient) Decide(ctx context.Context, space store.Keyspace, call store.Call) (post.Step, store.PackedEntry, error) {
	sentAt := c.Now()
	step, err := inEpoch(ctx, c, "decide", space, func(r *Redis, e *epoch) (post.Step, error) {
		e.Settings = call.Settings
		step, err := e.decide(call, sentAt)
		if step.Entry != nil {
			r.tell("%s: decides %v", space.Shop.ID, told{step.Entry})
		}
		return step, err
	})
	if step.Entry == nil {
		return step, store.PackedEntry{}, err
	}
	return step, store.EntryOf(step.Entry), err
}

func (c *RedisClient) Look(space store.Keyspace, patience time.Duration) store.Reader {
	return reader{func(ctx context.Context, name string, do func(books) error) error {
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(patience, time.Hour))
		defer cancel()
		_, err := inEpoch(ctx, c, name, space, func(_ *Redis, e *epoch) (none struct{}, _ error) { return none, do(e.books) })
		return err
	}}
}

func (c *RedisClient) Probe(ctx context.Context, spaces ...store.Keyspace) []store.Probe {
	if len(spaces) == 0 {
		return nil
	}
	probes, err := ask(ctx, c.Link, "probe", func(r *Redis) ([]store.Probe, error) {
		probes := make([]store.Probe, len(spaces))
		for i, space := range spaces {
			if probes[i].Err = r.epoch(space).unfit(); probes[i].Err == nil {
				probes[i].Head = r.epoch(space).head(shop.InstantOf(c.Now()))
			}
		}
		return probes, nil
	})
	if err != nil {
		return slices.Repeat([]store.Probe{{Err: err}}, len(spaces))
	}
	return probes
}

func (c *RedisClient) Standings(ctx context.Context, space store.Keyspace, tickets []shop.Ticket) ([]shop.Standing, store.Head, error) {
	type found struct {
		standings []shop.Standing
		head      store.Head
	}
	all, err := inEpoch(ctx, c, "standings", space, func(_ *Redis, e *epoch) (found, error) {
		return found{e.standings(tickets, func(order *shop.Order) bool { return order.Status.IsOpen() }), e.head(shop.InstantOf(c.Now()))}, nil
	})
	return all.standings, all.head, err
}

func (c *RedisClient) Outbox(ctx context.Context, space store.Keyspace, after int64) ([]store.PackedEntry, error) {
	return ask(ctx, c.Link, "outbox", func(r *Redis) (page []store.PackedEntry, _ error) {
		for _, entry := range cmp.Or(r.epoch(space), &epoch{}).outbox {
			if entry.Entry > after && len(page) < outboxPage {
				page = append(page, store.EntryOf(entry))
			}
		}
		return page, nil
	})
}

func (c *RedisClient) Trim(ctx context.Context, space store.Keyspace, committed shop.Position) (empty bool, err error) {
	return ask(ctx, c.Link, "trim", func(r *Redis) (bool, error) {
		e := r.epoch(space)
		if e.unfit() != nil || committed.Entry <= e.trimmed.Entry {
			return e != nil && e.trimmed.Entry == e.Head.Entry, nil
		}
		last := slices.IndexFunc(e.outbox, func(entry *event.Entry) bool { return entry.Position == committed })
		if last < 0 {
			return false, fmt.Errorf("%w: its outbox has diverged from the ledger", store.ErrBroken)
		}
		e.outbox, e.trimmed, r.anchor(space.Shop.ID).mark = e.outbox[last+1:], committed, committed
		r.tell("%s: trims through entry %d", space.Shop.ID, committed.Entry)
		return len(e.outbox) == 0, nil
	})
}

func (c *RedisClient) Anchor(ctx context.Context, shopID string) (store.Anchor, error) {
	return ask(ctx, c.Link, "anchor", func(r *Redis) (store.Anchor, error) {
		return store.Anchor{Epochs: slices.Sorted(maps.Keys(r.anchor(shopID).epochs)), Mark: r.anchor(shopID).mark}, nil
	})
}

func (c *RedisClient) Seal(ctx context.Context, space store.Keyspace) (shop.Position, error) {
	return ask(ctx, c.Link, "seal", func(r *Redis) (end shop.Position, _ error) {
		e := r.epoch(space)
		if r.anchor(space.Shop.ID).epochs[space.Epoch] = e; e != nil {
			e.state, end = sealed, e.Head.Position
			r.tell("%s: seals epoch %d at entry %d", space.Shop.ID, space.Epoch, end.Entry)
		}
		return end, nil
	})
}

func (c *RedisClient) Discard(ctx context.Context, space store.Keyspace) error {
	return c.Link(ctx, "discard", func(r *Redis) error {
		delete(r.anchor(space.Shop.ID).epochs, space.Epoch)
		r.tell("%s: discards epoch %d", space.Shop.ID, space.Epoch)
		return nil
	})
}

func (c *RedisClient) Begin(ctx context.Context, space store.Keyspace, head shop.Head) (store.Load, error) {
	return &load{client: c, space: space}, c.Link(ctx, "begin", func(r *Redis) error {
		epochs := r.anchor(space.Shop.ID).epochs
		for number := range epochs {
			if number >= head.Epoch {
				return store.ErrLoadRefused
			}
		}
		epochs[head.Epoch] = &epoch{books: books{shoptest.NewModel(shop.Settings{}, head)}}
		r.tell("%s: begins to load epoch %d", space.Shop.ID, head.Epoch)
		return nil
	})
}

type load struct {
	client *RedisClient
	space  store.Keyspace
	chunks int
}

func (l *load) PackState(part *event.Effects) store.Chunk { return l.PackChanges(part) }

// PackMembers has nothing to add, since the orders say where they wait.
func (l *load) PackMembers([]shop.Member) store.Chunk { return store.Chunk{} }

func (l *load) PackChanges(changes *event.Effects) store.Chunk {
	return store.Chunk{Records: changes.Records(), Add: func(ctx context.Context) error {
		return l.next(ctx, "load", func(_ *Redis, e *epoch) { e.Add(changes) })
	}}
}

func (l *load) Open(ctx context.Context, head shop.Head) error {
	return l.next(ctx, "open", func(r *Redis, e *epoch) {
		e.state, e.Head, e.trimmed, r.anchor(l.space.Shop.ID).mark = open, head, head.Position, head.Position
		e.BeginOutlook()
		r.tell("%s: opens epoch %d at entry %d", l.space.Shop.ID, head.Epoch, head.Entry)
	})
}

func (l *load) next(ctx context.Context, name string, do func(*Redis, *epoch)) error {
	before := l.chunks
	l.chunks++
	return l.client.Link(ctx, name, func(r *Redis) error {
		e := r.epoch(l.space)
		if e == nil || e.state != loading || e.loaded != before {
			return store.ErrLoadRefused
		}
		e.loaded++
		do(r, e)
		return nil
	})
}

func (*RedisClient) SetLedger(string) {}

func (*RedisClient) CheckOwner(context.Context, store.Anchor, store.Keyspace) error { return nil }

func (c *RedisClient) Claim(ctx context.Context, _ string, _ bool) error { return c.Ping(ctx) }

func (c *RedisClient) Ping(ctx context.Context) error {
	return c.Link(ctx, "ping", func(*Redis) error { return nil })
}

func (c *RedisClient) Vitals(ctx context.Context) (store.Vitals, bool) {
	return store.Vitals{ClockIsOff: time.Since(c.Now()).Abs() > maxClockSkew}, c.Ping(ctx) == nil
}

func (*RedisClient) TryWrites(_ context.Context, spaces []store.Keyspace) []string {
	return make([]string, len(spaces))
}

func (*RedisClient) FsyncGap(context.Context) string { return "" }

func (c *RedisClient) Note(ctx context.Context, name string) (string, error) {
	return ask(ctx, c.Link, "note", func(r *Redis) (string, error) { return r.notes[name], nil })
}

func (c *RedisClient) LeaveNote(ctx context.Context, name, note string) error {
	return c.Link(ctx, "leave a note", func(r *Redis) error {
		r.notes[name] = note
		return nil
	})
}
