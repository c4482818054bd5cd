package store

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"testing"

	"till/shop"
	"till/shop/event"
	"till/shop/plan"
	"till/shop/post"
	"till/shop/shoptest"
)

func joiner(n int, sku string) *plan.PlaceOrder {
	join := order(1, sku)
	join.Customer, join.HoldSeconds, join.WaitSeconds = fmt.Sprint("fan-", n), 60, 600
	return join
}

func TestWaitlistsTooLongForOneStepAreSplitAlike(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "drop")
	all, end := skus(18), e.now+30_000 // More than one look takes.
	const each, units = 40, 20
	for _, sku := range all {
		save := item(sku, 0)
		save.Definition.EndsAt = &end
		e.do(append([]plan.Command{save}, repeat(each, func(n int) plan.Command { return joiner(n, sku) })...)...)
	}
	e.do(repeat(len(all), func(i int) plan.Command { return &plan.AdjustStock{SKU: all[i], Add: units} })...)
	for _, e.now = range []shop.Instant{e.now, end} {
		for e.Model.DueInAWaitlist(e.now) != nil {
			e.do(plan.Tick{})
		}
	}
	if turns, left := e.Seen["order.held from waiting"], e.Seen[string(event.OrderLeft)]; turns != len(all)*units || left != len(all)*(each-units) {
		t.Errorf("%d had a turn and %d left", turns, left)
	}
	e.wantRedisToHoldTheModel()
}

// An interruptedLook lets other servers take steps between its reads.
type interruptedLook struct {
	post.Reader
	beforeFronts, beforeWaiting func()
}

func (l interruptedLook) Fronts(ctx context.Context, lengths map[shop.Queue]int) (map[shop.Queue][]shop.Member, error) {
	l.beforeFronts()
	return l.Reader.Fronts(ctx, lengths)
}

func (l interruptedLook) Waiting(ctx context.Context, waiters []shop.Waiter) (map[shop.Waiter]*shop.Order, error) {
	l.beforeWaiting()
	return l.Reader.Waiting(ctx, waiters)
}

// The model fails any turn that goes to another order than the first that fits.
func TestNoTurnOvertakesThoughAnotherServerActsInMidLook(t *testing.T) {
	store := connect(t, startRedis(t, "--appendonly", "no"))
	interrupt := func(e *epoch, commands ...plan.Command) func() {
		other, round := e.Trial, shoptest.RoundOf(e.now, commands...)
		other.Desk, round.Paused.Turns = shoptest.NewDesk(), true
		return sync.OnceFunc(func() {
			for _, request := range round.Requests {
				other.Offer(t, shoptest.Round{Requests: []plan.Request{request}, Now: round.Now, Paused: round.Paused})
			}
		})
	}
	wantTurns := func(e *epoch, beforeFronts, beforeWaiting func(), turns int) {
		t.Helper()
		e.Store = func(makePlans func(post.Reader) *post.Batch) post.Step {
			return e.step(func(look post.Reader) *post.Batch {
				return makePlans(interruptedLook{look, beforeFronts, beforeWaiting})
			})
		}
		for range 3 {
			e.do(plan.Tick{})
		}
		if got := e.Seen["order.held from waiting"]; got != turns {
			t.Errorf("%d turns were given, want %d", got, turns)
		}
	}

	e, first := openShop(t, store, "rejoined"), joiner(1, "shoe")
	e.do(item("shoe", 0), first, joiner(2, "shoe"), &plan.AdjustStock{SKU: "shoe", Add: 1})
	wantTurns(e, func() {}, interrupt(e, &plan.CancelOrder{OrderTarget: plan.OrderTarget{ID: first.ID}}, joiner(1, "shoe")), 1)

	e, pair := openShop(t, store, "unread"), joiner(2, "shoe")
	pair.Lines[0].Quantity = 2
	e.do(item("shoe", 0), joiner(1, "shoe"), &plan.AdjustStock{SKU: "shoe", Add: 3})
	wantTurns(e, interrupt(e, pair, joiner(3, "shoe")), func() {}, 2)
}

// A failingLook fails one of its reads of the waitlists' orders and queues.
type failingLook struct {
	post.Reader
	left *int
}

func (l failingLook) next() error {
	if *l.left--; *l.left == 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func (l failingLook) Fronts(ctx context.Context, lengths map[shop.Queue]int) (map[shop.Queue][]shop.Member, error) {
	fronts, err := l.Reader.Fronts(ctx, lengths)
	return fronts, cmp.Or(l.next(), err)
}

func (l failingLook) Waiting(ctx context.Context, waiters []shop.Waiter) (map[shop.Waiter]*shop.Order, error) {
	if err := l.next(); err != nil {
		return nil, err
	}
	return l.Reader.Waiting(ctx, waiters)
}

func TestALookFailsWhicheverOfItsReadsDoes(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "drop")
	for _, sku := range skus(2) {
		save, patient := item(sku, 1), joiner(2, sku)
		save.Definition.LineOpensAt, save.Definition.StartsAt, patient.WaitSeconds = new(e.now), new(e.now+1000), 9000
		e.do(save, joiner(1, sku), patient)
	}
	e.now += 1_000_000
	batch := e.Plan(t, e.store.Look(e.space, 0), shoptest.RoundOf(e.now))
	e.Desk.Answer(batch, &post.Step{Head: e.Model.Head, Due: post.Due{Waitlists: true}})
	for failing := 1; ; failing++ {
		left, occasion := failing, plan.Occasion{Now: e.now, Head: e.Model.Head, Departures: plan.DeparturesPerStep}
		_, err := e.Desk.Plan(t.Context(), failingLook{e.store.Look(e.space, 0), &left}, occasion, nil)
		if (err != nil) != (left <= 0) || left > 0 && failing < 7 {
			t.Fatalf("with read %d failing, and %d short of it, the look returned %v", failing, left, err)
		} else if left > 0 {
			return
		}
	}
}
