package lua

import (
	"fmt"
	"testing"

	"till/shop"
)

func joiner(n int, sku string) *shop.PlaceOrder {
	join := order(1, sku)
	join.Customer, join.HoldSeconds, join.WaitSeconds = fmt.Sprint("fan-", n), 60, 600
	return join
}

// Nobody could confirm such a turn, and it would run out.
func TestNoTurnIsGivenWhileTheOutboxIsFull(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "drop")
	e.do(item("shoe", 0), joiner(1, "shoe"), &shop.AdjustStock{SKU: "shoe", Add: 1})

	full := e.call(e.batch(shop.Tick{}))
	full.Committed, full.OutboxCap = 0, e.Model.Head.Seq
	step, err := e.try(full)
	if must(t, err); step.Entry != nil || !step.Stalled || step.MoreDue {
		t.Fatalf("got %+v, want a step that is stalled", step)
	}
	if e.do(shop.Tick{}); e.Seen["order.held from waiting"] != 1 {
		t.Error("the turn was not given once there was room")
	}
}

func TestLinesTooLongForOneStepAreSplitAlike(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "drop")
	all, end := skus(shop.FrontsPerStep+2), e.now+30_000
	const each, units = 40, 20
	for _, sku := range all {
		save := item(sku, 0)
		save.Definition.EndsAt = &end
		e.do(append([]shop.Command{save}, repeat(each, func(n int) shop.Command { return joiner(n, sku) })...)...)
	}
	e.do(repeat(len(all), func(i int) shop.Command { return &shop.AdjustStock{SKU: all[i], Add: units} })...)
	for _, e.now = range []shop.Instant{e.now, end} {
		for e.Model.HasUpkeep(e.batch()) {
			e.do(shop.Tick{})
		}
	}
	if turns, left := e.Seen["order.held from waiting"], e.Seen[string(shop.OrderLeft)]; turns != len(all)*units || left != len(all)*(each-units) {
		t.Errorf("%d had a turn and %d left", turns, left)
	}
	e.wantRedisToHoldTheModel()
}
