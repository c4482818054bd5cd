package audit

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"till/ledger"
	"till/lua/store"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
)

// A redisAudit compares Redis with the model, a sample at a time. Redis goes on deciding, so
// before each sample is compared, the model is moved up to the very position it was read at.
type redisAudit struct {
	*audit

	seq      int64 // Of the model.
	expected map[store.Fact]string
	unseen   map[store.Fact]string // Expected since the start, and in no sample yet.
}

func (a *redisAudit) run(ctx context.Context) error {
	a.seq, a.RedisValues = a.Seq, new(0)
	a.expected = a.facts(a.model)
	a.unseen = maps.Clone(a.expected)
	a.bulk.startOver()
	for sample, err := range a.Redis.Scan(ctx, store.NewKeyspace(a.row.ID, a.row.Head.Epoch, a.row.Settings.RankingDays).Of(a.row.Number)) {
		head := sample.Head
		switch {
		case errors.Is(err, store.ErrBroken):
			return ErrMoved
		case err != nil:
			return err
		case head.Day != a.row.Head.Day || head.Rolling || head.Period != a.row.Head.Period || head.Seq < a.seq,
			head.LastErasure != a.row.Head.LastErasure:
			return ErrMoved
		}
		if err := a.advance(ctx, head.Position); err != nil {
			return err
		}
		a.checkTimers(sample)
		for fact, value := range sample.Facts {
			*a.RedisValues++
			a.compare(fact, value, a.see(fact, value))
		}
		a.Progress(Progress{Step: "redis", Checked: int64(*a.RedisValues)})
	}
	return a.noteMissing(ctx)
}

func (a *redisAudit) checkTimers(sample store.Sample) {
	for sku, at := range sample.Timers {
		item, isDue := shop.Defined{Value: a.model.Definitions[shop.ItemTopic.Of(sku)]}.Item(), at <= float64(sample.Head.Clock)
		if isDue && a.model.Accounts[account.Awaited.Of(sku)] == 0 { // It goes at the next look.
			delete(sample.Facts, store.TimerFact(sku))
		} else if item.End() > sample.Head.Clock && at > float64(item.End()) {
			a.note("redis: the waitlist of %q is not due a look when its sale ends", sku)
		}
	}
}

// see returns the value that a fact should have, given the one that it has.
func (a *redisAudit) see(fact store.Fact, found string) string {
	if fact.IsOfAWait() {
		switch a.bulk.see(fact) {
		case a.bulk.numberFor(found):
			return found
		case 0:
			return ""
		default:
			return "another value"
		}
	}
	if fact.IsBulk() {
		return fact.Text(a.bulk.see(fact))
	}
	delete(a.unseen, fact)
	return a.expected[fact]
}

func (a *redisAudit) noteMissing(ctx context.Context) error {
	for fact, expected := range a.unseen {
		a.compare(fact, "", expected)
	}
	return a.snapshot(ctx, func(t *ledger.Tx) error {
		return a.bulk.name(ctx, t, a.bulk.missing(true), func(fact store.Fact, number int64) { a.compare(fact, "", fact.Text(number)) })
	})
}

// snapshot fails with ErrMoved if the events may no longer be those that the model was made of.
func (a *redisAudit) snapshot(ctx context.Context, read func(*ledger.Tx) error) error {
	return a.Ledger.Snapshot(ctx, a.Shop, func(t *ledger.Tx) error {
		if t.Shop.Head.LastErasure != a.row.Head.LastErasure {
			return ErrMoved
		}
		return read(t)
	})
}

func (a *redisAudit) compare(fact store.Fact, found, expected string) {
	if found == expected {
		return
	}
	a.note("redis: %s is %s, but the events give %s", fact.Name(), cmp.Or(found, "nothing"), cmp.Or(expected, "nothing"))
}

func (a *redisAudit) facts(state *event.Effects) map[store.Fact]string {
	return store.Facts(state, a.row.Head, a.row.Settings)
}

func (a *redisAudit) advance(ctx context.Context, to shop.Position) error {
	if err := a.Await(ctx, to); err != nil || to.Seq == a.seq {
		return err
	}
	var events []*event.Event
	err := a.snapshot(ctx, func(t *ledger.Tx) error {
		return t.Replay(ctx, a.seq, to.Seq, func(e *event.Event) error {
			if events = append(events, e); len(events) == chunkSize {
				a.applyAll(events)
				events = events[:0]
			}
			return nil
		})
	})
	a.applyAll(events)
	a.seq = to.Seq
	return err
}

// applyAll applies events to the model, and replaces the facts that they touch.
func (a *redisAudit) applyAll(events []*event.Event) {
	for fact := range a.facts(a.touchedBy(events)) {
		delete(a.expected, fact)
		delete(a.unseen, fact) // It may have been absent while the scan went by.
	}
	for _, e := range events {
		a.apply(e)
	}
	a.bulk.absorb(a.model)
	maps.Copy(a.expected, a.facts(a.touchedBy(events)))
}

// touchedBy returns the part of the model that some events touch.
func (a *redisAudit) touchedBy(events []*event.Event) *event.Effects {
	part, ranked := event.NewEffects(), map[string]bool{}
	touch := func(name account.Name, _ int64) {
		if pick(part.Accounts, a.model.Accounts, name); name.Kind == account.Units {
			ranked[name.Subject] = true
		} else if _, isPart := name.Whole(); isPart {
			for _, other := range account.StockOf(name.Subject) {
				if _, isPart := other.Whole(); isPart {
					pick(part.Accounts, a.model.Accounts, other)
				}
			}
		}
	}
	for _, e := range events {
		e.Change(touch)
		for topic := range e.Defines {
			pick(part.Definitions, a.model.Definitions, topic)
		}
		if e.Order != nil {
			pick(part.Open, a.model.Open, e.Order.ID)
		} else if e.Type == event.ItemDeleted {
			for _, name := range append(e.Emptied(), account.Units.Of(e.Item.SKU)) {
				touch(name, 0)
			}
		}
	}
	for sku := range ranked { // The window is a sum over all its days.
		for day := a.row.Settings.WindowStart(a.row.Head.Day); day <= a.row.Head.Day; day++ {
			pick(part.Accounts, a.model.Accounts, account.Units.On(day, sku))
		}
	}
	return part
}

func pick[K comparable, V any](into, from map[K]V, key K) {
	if value, ok := from[key]; ok {
		into[key] = value
	}
}
