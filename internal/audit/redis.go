package audit

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"till/ledger"
	"till/lua"
	"till/shop"
)

// A redisAudit compares Redis with the model, a sample at a time. Redis goes on deciding, so
// before each sample is compared, the model is moved up to the very position it was read at.
type redisAudit struct {
	*audit

	seq      int64 // Of the model.
	expected map[lua.Fact]string
	unseen   map[lua.Fact]string // Expected since the start, and in no sample yet.
}

func (a *redisAudit) run(ctx context.Context) error {
	a.seq, a.RedisValues = a.Seq, new(0)
	a.expected = a.facts(a.model)
	a.unseen = maps.Clone(a.expected)
	a.bulk.startOver()
	for sample, err := range a.Redis.Scan(ctx, lua.NewKeyspace(a.row.ID, a.row.Head.Epoch, a.row.Settings.RankingDays)) {
		head := sample.Head
		switch {
		case errors.Is(err, lua.ErrBroken):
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
		for fact, value := range sample.Facts {
			*a.RedisValues++
			a.compare(fact, value, a.see(fact, value))
		}
		a.Progress(Progress{Step: "redis", Checked: int64(*a.RedisValues)})
	}
	return a.noteMissing(ctx)
}

// see returns the value that a fact should have, given the one that it has.
func (a *redisAudit) see(fact lua.Fact, found string) string {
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
		return a.bulk.name(ctx, t, a.bulk.missing(true), func(fact lua.Fact, number int64) { a.compare(fact, "", fact.Text(number)) })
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

func (a *redisAudit) compare(fact lua.Fact, found, expected string) {
	if lua.Agrees(found, expected) {
		return
	}
	a.note("redis: %s is %s, but the events give %s", fact.Name(), cmp.Or(found, "nothing"), cmp.Or(expected, "nothing"))
}

func (a *redisAudit) facts(state *shop.Tally) map[lua.Fact]string {
	return lua.Facts(state, a.row.Head, a.row.Settings)
}

func (a *redisAudit) advance(ctx context.Context, to shop.Position) error {
	if err := a.Await(ctx, to); err != nil || to.Seq == a.seq {
		return err
	}
	var events []*shop.Event
	err := a.snapshot(ctx, func(t *ledger.Tx) error {
		return t.Replay(ctx, a.seq, to.Seq, func(event *shop.Event) error {
			if events = append(events, event); len(events) == chunkSize {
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
func (a *redisAudit) applyAll(events []*shop.Event) {
	touched := shop.NewTally()
	for _, event := range events {
		touched.Add(event)
	}
	for fact := range a.facts(a.modelOf(touched)) {
		delete(a.expected, fact)
		delete(a.unseen, fact) // It may have been absent while the scan went by.
	}
	for _, event := range events {
		a.apply(event)
	}
	a.bulk.absorb(a.model)
	maps.Copy(a.expected, a.facts(a.modelOf(touched)))
}

// modelOf returns the part of the model that a tally touches.
func (a *redisAudit) modelOf(touched *shop.Tally) *shop.Tally {
	part := shop.NewTally()
	pick(part.Definitions, a.model.Definitions, touched.Definitions)
	pick(part.Definitions, a.model.Definitions, touched.Stock)
	ranked := map[string]bool{}
	for _, sku := range touched.Deleted {
		ranked[sku] = true
	}
	pick(part.Definitions, a.model.Definitions, ranked)
	pick(part.Coupons, a.model.Coupons, touched.Coupons)
	pick(part.Stock, a.model.Stock, part.Definitions)
	pick(part.Holds, a.model.Holds, touched.Holds)
	for counter := range touched.Counters {
		if counter.Family == shop.UnitsSold {
			ranked[counter.Subject] = true
		}
	}
	for sku := range ranked { // The window is a sum over all its days.
		for day := a.row.Settings.WindowStart(a.row.Head.Day); day <= a.row.Head.Day; day++ {
			part.Counters[shop.UnitsOf(sku, day)] = a.model.Counters[shop.UnitsOf(sku, day)]
		}
	}
	return part
}

func pick[K comparable, V, W any](into, from map[K]V, keys map[K]W) {
	for key := range keys {
		if value, ok := from[key]; ok {
			into[key] = value
		}
	}
}
