package store

import (
	"fmt"
	"testing"

	"till/shop"
	"till/shop/event"
	"till/shop/plan"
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
