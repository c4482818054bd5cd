package store

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"till/shop"
	"till/shop/event"
	"till/shop/plan"
	"till/shop/post"
	"till/shop/shoptest"
)

const day = 86_400_000

func TestLuaAndGoPostAlike(t *testing.T) {
	store, seen := connect(t, startRedis(t, "--appendonly", "no")), map[string]int{}
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			e := openShop(t, store, fmt.Sprint("shop", seed))
			e.Seen = seen
			crowd := shoptest.NewCrowd(seed, e.Model)
			servers := []*plan.Desk{e.Desk, shoptest.NewDesk("second")}
			for i := 1; i <= 150; i++ {
				e.Desk = servers[i/3%2]
				e.Offer(t, crowd.Round())
				if i%10 == 0 {
					e.wantRedisToHoldTheModel()
					e.wantRankingsOfTheModel()
					e.wantStandingsOfTheModel()
				}
				if i%40 == 0 {
					e.reload()
				}
			}
		})
	}
	shoptest.WantEverythingSeen(t, seen)
}

func (e *epoch) wantRankingsOfTheModel() {
	e.t.Helper()
	today := e.Model.Head.Day
	for rolling, want := range map[bool][]shop.BestSeller{
		false: e.Model.Best(today, today, 4), true: e.Model.Best(e.Model.Settings.WindowStart(today), today, 4),
	} {
		got, _, err := e.store.Ranking(e.t.Context(), e.space, rolling, 4)
		if must(e.t, err); !cmp.Equal(want, got, cmpopts.EquateEmpty()) {
			e.t.Fatalf("rankings differ (-model +Redis):\n%s", cmp.Diff(want, got))
		}
	}
}

func (e *epoch) wantStandingsOfTheModel() {
	e.t.Helper()
	for _, order := range e.Model.Orders {
		if order.Wait == nil {
			continue
		}
		got, _, err := e.store.Standings(e.t.Context(), e.space, []shop.Ticket{order.Ticket()})
		want := shop.Standing{}
		if order.Status.IsOpen() {
			want = e.Model.Standing(order)
		}
		if must(e.t, err); !cmp.Equal(want, got[0]) {
			e.t.Fatalf("standings differ (-model +Redis):\n%s", cmp.Diff(want, got[0]))
		}
	}
}

func TestAStepStopsWhenHoldsTurnOutLarge(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "carts")
	const holds = 25
	all := skus(100)
	e.do(repeat(len(all), func(i int) plan.Command { return item(all[i], holds) })...)
	var confirms []plan.Command
	e.do(repeat(holds, func(int) plan.Command {
		hold := order(1, all...)
		hold.HoldSeconds = 60
		confirms = append(confirms, &plan.ConfirmOrder{OrderTarget: plan.OrderTarget{ID: hold.ID}})
		return hold
	})...)

	before := e.Model.Head.Entry
	if outcomes := e.do(confirms...); len(outcomes) != holds || e.Model.Head.Entry != before+3 {
		t.Errorf("%d answers took %d steps, want %d in 3", len(outcomes), e.Model.Head.Entry-before, holds)
	}
	e.wantRedisToHoldTheModel()
}

func TestWorkTooLargeForOneStepIsSplitAlike(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "books")
	all := skus(1100) // More than is refilled, or rolled, in one step.
	for part := range slices.Chunk(all, 100) {
		var saves []plan.Command
		for _, sku := range part {
			save := item(sku, 500)
			save.Definition.RestockTo = new(int64(500))
			saves = append(saves, save)
		}
		e.do(append(saves, order(1, part...))...)
	}
	var holds []plan.Command
	for i := range 330 {
		hold := order(1, all[:1+99*(i/300)]...) // Small ones reach the count, and large ones the line budget.
		hold.HoldSeconds = 1
		holds = append(holds, hold)
	}
	e.do(holds...)

	e.now += 4 * day
	for range 8 {
		e.do(plan.Tick{})
	}
	for told, want := range map[event.Type]int{event.StockAdjusted: 1100, event.DayClosed: 4, event.OrderExpired: 330} {
		if got := e.Seen[string(told)]; got != want {
			t.Errorf("%d of %s, want %d", got, told, want)
		}
	}
	e.wantRedisToHoldTheModel()
}

func TestTheCapsAreKept(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "caps")
	wantRefusal := func(want shop.Code, command plan.Command) {
		t.Helper()
		if got := e.do(command)[0].Refusal; (got == nil) != (want == "") || got != nil && got.Code != want {
			t.Fatalf("%T was refused with %v, want %q", command, got, want)
		}
	}
	topUp := &plan.AdjustPoints{Customer: "ana", Amount: shop.MaxAmount}
	e.do(append(slices.Repeat([]plan.Command{topUp}, 10), item("gold", shop.MaxStock))...)
	wantRefusal(shop.OutOfRange, &plan.AdjustPoints{Customer: "ana", Amount: 1})
	wantRefusal(shop.OutOfRange, &plan.AdjustStock{SKU: "gold", Add: 1})

	paid := order(1, "gold")
	paid.Payment = shop.Points
	e.do(paid, &plan.AdjustPoints{Customer: "ana", Amount: 10}, &plan.AdjustStock{SKU: "gold", Add: 1})
	wantRefusal("", &plan.CancelOrder{OrderTarget: plan.OrderTarget{ID: paid.ID}, IfStatus: shop.Confirmed}) // A release may pass a cap.
	wantRefusal("", &plan.AdjustPoints{Customer: "ana", Amount: -1})

	cart := order(20, skus(100)...)
	for _, line := range cart.Lines {
		e.do(item(line.SKU, 20))
	}
	e.do(cart)
	refund := &plan.RefundOrder{OrderTarget: plan.OrderTarget{ID: cart.ID}, Lines: order(1, skus(100)...).Lines}
	for range 10 {
		wantRefusal("", refund)
	}
	wantRefusal(shop.OutOfRange, refund)
	wantRefusal("", &plan.CancelOrder{OrderTarget: refund.OrderTarget, IfStatus: shop.Confirmed})
	e.wantRedisToHoldTheModel()
}

// A failover can undo a hold, which is then decided again under its id, perhaps with other lines.
func TestAPlanForAHoldThatWasUndoneLeavesItsSuccessorAlone(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "shop")
	hold := order(1, "hat")
	hold.HoldSeconds = 10
	held := e.do(item("hat", 5), item("shoe", 5), hold)[2].Event.Order
	undone := *held
	undone.Lines, undone.ExpiresAt = []shop.Line{{SKU: "shoe", Quantity: 2, Taken: shop.Taken{Stock: true}}}, held.ExpiresAt-1
	extend := &plan.ExtendOrder{OrderTarget: plan.OrderTarget{ID: held.ID, Read: &post.OrderRead{Order: &undone}}, HoldSeconds: 60}
	if lines := e.do(extend)[0].Event.Order.Lines; lines[0].SKU != "hat" {
		t.Errorf("the hold now has %+v", lines)
	}
	e.wantRedisToHoldTheModel()
}

func TestGraceForAHoldThatWasUndoneDoesNotMakeItsWaitingSuccessorOne(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "shop")
	wait := order(1, "hat")
	wait.HoldSeconds, wait.WaitSeconds = 10, 60
	undone := *e.do(item("hat", 0), wait)[1].Event.Order
	undone.Status, undone.ExpiresAt = shop.Held, e.now
	grace := &plan.GiveGrace{OrderTarget: plan.OrderTarget{ID: undone.ID, Read: &post.OrderRead{Order: &undone}}}
	if made := e.do(grace)[0].Event; made != nil {
		t.Errorf("the waiting order has got %s", made.Type)
	}
	e.wantRedisToHoldTheModel()
}
