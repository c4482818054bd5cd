package memory_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/google/uuid"

	"till/ledger"
	"till/lua/store"
	"till/shop"
	"till/shop/event"
	"till/shop/plan"
	"till/shop/post"
	"till/shop/shoptest"
)

func (l *life) roundOf(command plan.KeyedCommand) shoptest.Round {
	return shoptest.Round{Now: l.head.Clock, Requests: []plan.Request{plan.Keyed(fmt.Sprint("own-", len(l.answers)), command)}}
}

// offer sees a round through, as the engine would.
func (l *life) offer(round shoptest.Round) {
	ctx, number := l.t.Context(), l.row.Number
	for len(round.Requests) > 0 {
		outcomes, requests := l.decide(round, math.MaxInt32), round.Requests
		if round.Requests = nil; l.row.DecidedBy == shop.ByRedis {
			l.append(l.outbox()...)
		}
		must(l.t, l.ledger.FinishErasures(ctx, number, false, func() {}))
		for i, request := range requests {
			var err error
			switch outcomes[i].Ask {
			case post.ForKey:
				events, err := l.ledger.EventsByKey(ctx, number, request.Key.Digest)
				l.note("the event of a key", err, events[0].Seq, events[0].Key)
				continue
			case post.ForCustomer:
				erase := request.Command.(*plan.EraseCustomer)
				erase.Read, err = l.ledger.Customer(ctx, number, erase.Customer)
				l.note("a customer", err, erase.Read.FirstSeq, erase.Read.OpenOrders, erase.Read.Seq)
			case post.ForOrder, post.ForHold:
				target := request.Command.(plan.OrderCommand).Target()
				target.Read, err = l.ledger.Order(ctx, number, target.ID)
				l.note("an order", err, target.Read)
			case plan.Again:
			default:
				continue
			}
			if err == nil && request.Command.Describe().Writes {
				round.Requests = append(round.Requests, request)
			}
		}
	}
}

// decide takes steps until a round is answered. It notes only those that do something, since real Redis also has
// steps that roll its window, or set a timer.
func (l *life) decide(round shoptest.Round, outboxCap int64) (outcomes []plan.Outcome) {
	for steps := 0; len(outcomes) < len(round.Requests); steps++ {
		if steps == 200 {
			l.t.Fatal("the steps do nothing")
		}
		var batch *plan.Batch
		step := l.step(outboxCap, func(reader post.Reader) (_ *post.Batch, err error) {
			rest := round.Requests[len(outcomes):]
			if erase, ok := rest[0].Command.(*plan.EraseCustomer); ok && l.row.DecidedBy == shop.ByLedger {
				erase.Read, _ = reader.(ledger.View).Customer(l.t.Context(), erase.Customer)
			}
			batch, err = l.desk.Plan(l.t.Context(), reader, plan.Occasion{
				Now: round.Now, Today: shop.DayOf(round.Now.Time()), Head: l.head, Paused: round.Paused, Departures: plan.DeparturesPerStep,
			}, rest)
			batch.Token = fmt.Sprint("call-", l.head.Entry)
			return batch.Batch, err
		})
		if step.Entry != nil {
			l.head = step.Entry.Advance(l.head)
			l.note("an entry", nil, step.Entry)
		}
		outcomes = append(outcomes, l.desk.Answer(batch, &step)...)
	}
	for _, outcome := range outcomes {
		l.note("asks for "+string(outcome.Ask), nil, outcome)
	}
	return outcomes
}

func (l *life) step(outboxCap int64, makePlans func(post.Reader) (*post.Batch, error)) post.Step {
	ctx := l.t.Context()
	if l.row.DecidedBy == shop.ByLedger {
		row, step, err := l.ledger.Decide(ctx, l.row.Ref, l.head.Position, 1, func(view ledger.View) (*post.Batch, error) { return makePlans(view) })
		if must(l.t, err); step.Entry != nil {
			l.follow(row, step.Entry)
		}
		return step
	}
	batch, err := makePlans(l.redis.Look(l.space(), 0))
	must(l.t, err)
	step, _, err := l.redis.Decide(ctx, l.space(), store.Call{
		Batch: batch, Settings: l.row.Settings, Known: l.head.Position, Committed: l.head.Seq, OutboxCap: outboxCap,
	})
	must(l.t, err)
	return step
}

func (l *life) outbox() []*event.Entry {
	page, err := l.redis.Outbox(l.t.Context(), l.space(), l.row.Head.Entry)
	must(l.t, err)
	entries, err := store.Unpack(page)
	l.note("the outbox", err, entries)
	return entries
}

func (l *life) append(entries ...*event.Entry) {
	row, appended, err := l.ledger.Append(l.t.Context(), l.row.Ref, ledger.OfferOf(entries...))
	if l.note("an append", err, row.Head, len(appended)); err == nil {
		l.follow(row, appended...)
	}
}

func (l *life) follow(row ledger.ShopRow, committed ...*event.Entry) {
	l.row, l.model.Head = row, row.Head
	for _, entry := range committed {
		for i := range entry.Events {
			l.model.Apply(&entry.Events[i])
		}
	}
}

// lookUp reads what it can of a shop whose ledger has caught up.
func (l *life) lookUp() {
	ctx, number, soon := l.t.Context(), l.row.Number, l.head.Clock+30_000
	tickets := []shop.Ticket{{Order: uuid.UUID{2}}} // No order has it.
	for _, order := range l.model.Orders {
		if order.Wait != nil {
			tickets = append(tickets, order.Ticket())
		}
	}
	slices.SortFunc(tickets, func(a, b shop.Ticket) int { return bytes.Compare(a.Order[:], b.Order[:]) })
	holdsOf := func(visitAll func(visit func([]*shop.Order) error) error) (map[uuid.UUID]*shop.Order, error) {
		holds := map[uuid.UUID]*shop.Order{}
		return holds, visitAll(func(some []*shop.Order) error {
			for _, hold := range some {
				holds[hold.ID] = hold
			}
			return nil
		})
	}

	standings, err := l.ledger.Standings(ctx, number, tickets)
	l.note("the ledger's standings", err, standings)
	holds, err := holdsOf(func(visit func([]*shop.Order) error) error { return l.ledger.HoldsEndingBy(ctx, number, soon, visit) })
	l.note("the ledger's holds", err, holds)
	item, err := l.ledger.Item(ctx, number, "a")
	l.note("an item", err, item)
	points, err := l.ledger.Points(ctx, number, "ana")
	l.note("points", err, points)
	upkeep, err := l.ledger.Upkeep(ctx, []int32{number}, soon)
	l.note("upkeep", err, upkeep)
	page, err := l.ledger.FeedEvents(ctx, number, l.row.History, max(0, l.head.Seq-20), 30)
	l.note("the feed", err, page)
	if l.row.DecidedBy != shop.ByRedis {
		return
	}
	standings, head, err := l.redis.Standings(ctx, l.space(), tickets)
	l.note("Redis's standings", err, standings, head.Position, head.Day, head.Period, head.NextExpiry, head.TrimmedEntry)
	holds, err = holdsOf(func(visit func([]*shop.Order) error) error {
		return l.redis.Look(l.space(), 0).HoldsEndingBy(ctx, soon, visit)
	})
	l.note("Redis's holds", err, holds)
}
