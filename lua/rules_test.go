package lua

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"till/shop"
	"till/shop/shoptest"
)

const day = 86_400_000

func TestLuaAndGoDecideAlike(t *testing.T) {
	store, seen := connect(t, startRedis(t, "--appendonly", "no")), map[string]int{}
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			e := openShop(t, store, fmt.Sprint("shop", seed))
			e.Seen = seen
			crowd := shoptest.NewCrowd(seed, e.Model)
			for i := 1; i <= 150; i++ {
				e.Offer(t, crowd.Batch())
				if i%10 == 0 {
					e.wantRedisToHoldTheModel()
					e.wantRankingsOfTheModel()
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
	step, err := e.try(e.call(shop.Batch{Requests: []shop.Request{
		{Command: &shop.ReadRanking{Limit: 3}}, {Command: &shop.ReadRanking{Rolling: true, Limit: 100}},
	}}))
	must(e.t, err)
	want := []shop.Outcome{
		{Ranking: e.Model.Best(today, today, 3)}, {Ranking: e.Model.Best(e.Model.Settings.WindowStart(today), today, 100)},
	}
	if diff := cmp.Diff(want, step.Outcomes, cmpopts.EquateEmpty()); diff != "" {
		e.t.Fatalf("rankings differ (-model +Redis):\n%s", diff)
	}
}

func TestWorkTooLargeForOneStepIsSplitAlike(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "books")
	all := skus(1100) // More than is refilled, or rolled, in one step.
	for part := range slices.Chunk(all, 100) {
		var saves []shop.Command
		for _, sku := range part {
			save := item(sku, 500)
			save.Definition.RestockTo = new(int64(500))
			saves = append(saves, save)
		}
		e.do(append(saves, order(1, part...))...)
	}
	var holds []shop.Command
	for i := range 330 {
		hold := order(1, all[:1+99*(i/300)]...) // Small ones reach the count, and large ones the line budget.
		hold.HoldSeconds = 1
		holds = append(holds, hold)
	}
	e.do(holds...)

	e.now += 4 * day
	for range 3 {
		e.do(shop.Tick{})
	}
	for event, want := range map[shop.EventType]int{shop.StockAdjusted: 1100, shop.DayClosed: 4, shop.OrderExpired: 330} {
		if got := e.Seen[string(event)]; got != want {
			t.Errorf("%d of %s, want %d", got, event, want)
		}
	}
	e.wantRedisToHoldTheModel()
}

func TestBothRulesKeepTheCaps(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "caps")
	wantRefusal := func(want shop.Code, command shop.Command) {
		t.Helper()
		if got := e.do(command)[0].Refusal; (got == nil) != (want == "") || got != nil && got.Code != want {
			t.Fatalf("%T was refused with %v, want %q", command, got, want)
		}
	}
	topUp := &shop.AdjustPoints{Customer: "ana", Amount: shop.MaxAmount}
	e.do(append(slices.Repeat([]shop.Command{topUp}, 10), item("gold", shop.MaxStock))...)
	wantRefusal(shop.OutOfRange, &shop.AdjustPoints{Customer: "ana", Amount: 1})
	wantRefusal(shop.OutOfRange, &shop.AdjustStock{SKU: "gold", Add: 1})

	paid := order(1, "gold")
	paid.Payment = shop.Points
	e.do(paid, &shop.AdjustPoints{Customer: "ana", Amount: 10}, &shop.AdjustStock{SKU: "gold", Add: 1})
	wantRefusal("", &shop.CancelOrder{OrderTarget: shop.OrderTarget{ID: paid.ID}}) // A release may pass a cap.
	wantRefusal("", &shop.AdjustPoints{Customer: "ana", Amount: -1})

	cart := order(20, skus(100)...)
	for _, line := range cart.Lines {
		e.do(item(line.SKU, 20))
	}
	e.do(cart)
	refund := &shop.RefundOrder{OrderTarget: shop.OrderTarget{ID: cart.ID}, Lines: order(1, skus(100)...).Lines}
	for range 10 {
		wantRefusal("", refund)
	}
	wantRefusal(shop.OutOfRange, refund)
	wantRefusal("", &shop.CancelOrder{OrderTarget: refund.OrderTarget})
	e.wantRedisToHoldTheModel()
}
