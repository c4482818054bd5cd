package server_test

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"till/internal/service/tilltest"
	"till/shop/plan"
)

func at(location string) cartPart { return cartPart{"location": location} }

// chain opens three locations, with a latte that each stocks for itself.
func (s *store) chain(latte string) {
	s.t.Helper()
	for _, id := range []string{"north", "south", "warehouse"} {
		s.send("PUT", "/locations/"+id, `{"name": "The `+id+`"}`).Want(201, `{"id": "`+id+`", "active": true}`)
	}
	s.item("latte", s.merge(map[string]any{"by_location": true}, latte))
}

func (s *store) deliver(sku, location string, units int) {
	s.t.Helper()
	s.post("/items/"+sku+"/stock", fmt.Sprintf(`{"add": %d, "location": %q}`, units, location)).Want(200, `{"location": "`+location+`"}`)
}

func (s *store) wantAvailable(sku string, north, south, warehouse int) {
	s.t.Helper()
	s.get("/items/"+sku+"/locations").Want(200, fmt.Sprintf(`{"data": [{"available": %d}, {"available": %d}, {"available": %d}]}`, north, south, warehouse))
	s.get("/items/"+sku+"?location=south").Want(200, fmt.Sprintf(`{"available": %d}`, south))
	s.get("/items/"+sku).Want(200, fmt.Sprintf(`{"available": %d, "location": null}`, north+south+warehouse))
}

func TestPointsAndPurchasesTravelBetweenBranches(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.chain(`{}`)
		s.send("PATCH", "", `{"earn_basis_points": 10000}`).Want(200)
		s.deliver("latte", "north", 5)
		s.deliver("latte", "south", 1)
		s.send("PUT", "/items/latte/locations/south", `{"price": 30}`).Want(200, `{"price": 30, "available": 1, "location": "south"}`)
		sale := s.mustOrder("ana", line("latte", 2), at("north"))
		s.order("ana", line("latte", 2), at("south")).Want(409, refusalOf("latte", "sold_out"))
		s.order("ana", line("latte", 1), at("south"), inPoints).Want(201, `{"total": 30, "location": "south"}`)
		s.wantPoints("ana", 10)
		s.wantAvailable("latte", 3, 0, 0)

		s.post(sale+"/refunds", `{"lines": [{"sku": "latte", "quantity": 1}], "location": "south"}`).
			Want(200, `{"location": "north", "refunds": [{"location": "south", "total": 20}]}`)
		s.order("ana", line("latte", 1), at("south"), replacing(sale, line("latte", 1))).Want(201)
		s.wantAvailable("latte", 3, 1, 0)
		s.get("/refunds?location=south").Want(200, `{"data": []}`)
		s.get("/refunds?location=north&sku=latte&limit=1").Want(200, `{"data": [{"location": "south"}]}`)
		s.get("/items?location=south").Want(200, `{"data": [{"price": 30, "available": 1, "sold": 2}]}`)
		s.get("/items?location=north&q=latte").Want(200, `{"data": [{"price": 20, "available": 3, "sold": 0}]}`)
		s.rebuildIfInRedis()
		s.wantSoundBooks()
	})
}

func TestStockIsMovedWhileBothBranchesSell(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		const units = 20
		s.chain(`{}`)
		s.deliver("latte", "north", units)
		var (
			all  sync.WaitGroup
			sold atomic.Int64
		)
		for range units {
			all.Go(func() { s.post("/items/latte/stock", `{"add": 1, "from": "north", "location": "south"}`) })
			for _, location := range []string{"north", "south"} {
				all.Go(func() {
					if s.order("ana", line("latte", 1), at(location)).Status == 201 {
						sold.Add(1)
					}
				})
			}
		}
		all.Wait()
		s.get("/items/latte").Want(200, fmt.Sprintf(`{"available": %d, "sold": %d}`, units-sold.Load(), sold.Load()))
		s.post("/items/latte/stock", `{"add": 1, "from": "north", "location": "south"}`).Want(409, refusal("out_of_range"))

		s.deliver("latte", "warehouse", 3)
		before := s.committed()
		s.post("/items/latte/stock", `{"add": 2, "from": "warehouse", "location": "north"}`).Want(200, `{"available": 2}`)
		s.feed(before).Want(200, `{"data": [{"data": {"location": "warehouse", "delta": -2, "available": 1}}, {"data": {"location": "north", "delta": 2}}]}`)
		s.post("/items/latte/stock", `{"set": 7, "location": "south"}`).Want(200)
		s.wantAvailable("latte", 2, 7, 1)
		s.wantSoundBooks()
	})
}

func TestNorthOrElseTheWarehouse(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.chain(`{}`)
		s.deliver("latte", "warehouse", 1)
		orWarehouse := cartPart{"otherwise": []cartPart{at("warehouse")}}
		s.order("ana", line("latte", 1), at("north"), orWarehouse).Want(201, `{"choice": 1, "location": "warehouse"}`)
		s.order("ana", line("latte", 1), at("north"), cartPart{"otherwise": []cartPart{at("west")}}).Want(404, refusal("location_not_found"))

		ben := s.join("ben", line("latte", 1), at("north"), orWarehouse)
		s.get("/orders?location=north").Want(200, `{"data": [{"customer": "ben"}]}`)
		s.deliver("latte", "warehouse", 1)
		s.awaitTurn(ben)
		s.get("/orders?location=north").Want(200, `{"data": []}`)
		s.get("/orders?location=warehouse&sku=latte").Want(200, `{"data": [{"customer": "ben"}, {"customer": "ana"}], "next": null}`)
		s.get("/orders?location=warehouse&status=held").Want(200, `{"data": [{"customer": "ben"}]}`)
		s.get("/orders?sku=latt").Want(200, `{"data": [], "next": null}`)
		s.wantSoundBooks()
	})
}

func TestAWaitlistWaitsForOneBranchsStock(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.chain(`{}`)
		pair := s.join("pair", line("latte", 2), at("north"))
		s.deliver("latte", "south", 5)
		s.deliver("latte", "north", 1)
		s.mustOrder("passer-by", line("latte", 1), at("south"))
		s.order("passer-by", line("latte", 1), at("north")).Want(409, refusal("must_wait"))
		s.get("/items/latte").Want(200, `{"available": 5, "kept": 1, "waiting": 1}`)

		s.send("PUT", "/locations/north", `{"name": "North", "active": false}`).Want(200)
		s.deliver("latte", "north", 1)
		s.order("passer-by", line("latte", 1), at("north")).Want(409, refusal("not_on_sale"))
		s.get("/items/latte?location=north").Want(200, `{"available": 2, "kept": 0, "purchasable": false}`)
		s.wantPlace(pair, 1)
		s.send("PUT", "/locations/north", `{"name": "North"}`).Want(200)
		s.awaitTurn(pair)
		s.wantAvailable("latte", 0, 4, 0)
		s.wantSoundBooks()
	})
}

func TestOnlyBranchesThatHaveHadStockAreRefilledAndOnlyOnce(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.chain(`{"restock_to": 10}`)
		s.deliver("latte", "north", 3)
		s.deliver("latte", "south", 1)
		s.post("/items/latte/stock", `{"set": 0, "location": "warehouse"}`).Want(200)
		s.send("PUT", "/items/latte/locations/south", `{"restock_to": 4}`).Want(200)
		refills := func(north, south int) {
			before := s.committed()
			s.clock.Advance(24 * time.Hour)
			tilltest.Eventually(s.t, "the refill has ended", func() bool { return slices.Contains(column[string](s.feed(before), "type"), "day.refilled") })
			s.wantAvailable("latte", north, south, 0)
		}
		refills(10, 4)
		s.mustOrder("ana", line("latte", 2), at("north"))
		s.mustOrder("ana", line("latte", 4), at("south"))
		s.rebuildIfInRedis()
		s.wantAvailable("latte", 8, 0, 0)
		s.send("PUT", "/locations/north", `{"name": "North", "active": false}`).Want(200)
		refills(8, 4)
		s.wantSoundBooks()
	})
}

func TestARefillWaitsWhileTheLedgerIsBehind(t *testing.T) {
	t.Parallel()
	const items = plan.RefillsPerStep // With its sum, each has two rows, so the last is beyond the first step.
	stores, clock := tilltest.NewStores(t), tilltest.NewClock(t, noon)
	server := stores.Serve(t, clock.Use)
	stall, last := server.OpenStall(t, `{"durability": "async"}`), ""
	stall.Call("PUT", "/locations/north", "", `{"name": "North"}`).Want(201)
	for i := range items {
		last = fmt.Sprintf("/items/bun-%03d", i)
		stall.Call("PUT", last, "", `{"name": "Bun", "price": 1, "by_location": true, "restock_to": 5}`).Want(201)
		stall.Call("POST", last+"/stock", last, `{"add": 1, "location": "north"}`).Want(200)
	}
	stall.AwaitRedis()

	letItRead := holdLock(t, stores, `LOCK till.overrides`)
	clock.Advance(24 * time.Hour)
	stall.Buy("closes the day").Want(201)
	stall.AwaitRedis()
	letItCommit := holdLock(t, stores, `SELECT FROM till.shops FOR UPDATE`)
	stall.Buy("lags").Want(201)
	awaitLag := func(seconds float64) {
		tilltest.Eventually(t, "the ledger is behind", func() bool {
			status, err := server.Client.Status(t.Context())
			return err == nil && status.Shops[0].OutboxAgeSeconds > seconds
		})
	}
	awaitLag(1)
	letItRead()
	awaitLag(3)
	stall.Get(last).Want(200, `{"available": 1}`)
	letItCommit()
	stall.Await(last, `{"available": 5}`)
}

func TestWhatNeedsALocation(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.chain(`{}`)
		s.item("mug", `{"initial_stock": 1}`)
		s.order("ana", line("latte", 1)).Want(409, refusalOf("latte", "location_needed"))
		s.post("/items/latte/stock", `{"add": 1}`).Want(409, refusal("location_needed"))
		s.post("/items/mug/stock", `{"set": 1, "location": "north"}`).Want(400, `{"field": "location"}`)
		s.send("PUT", "/items/tea", `{"name": "Tea", "price": 1, "by_location": true, "initial_stock": 1}`).Want(400, `{"field": "initial_stock"}`)
		s.send("PATCH", "/items/latte", `{"initial_stock": 1}`).Want(400, `{"field": "initial_stock"}`)
		s.item("tea", `{"initial_stock": 1, "waitlist": "latte"}`)
		s.offerToWait("ana", line("latte", 1)).Want(409, refusal("location_needed"))
		s.offerToWait("ana", line("tea", 1), orElse(line("latte", 1))).Want(201, `{"status": "held"}`)
		s.join("ana", line("latte", 1), orElse(line("tea", 1)))
		for _, path := range []string{"/locations/west", "/items?location=west", "/items/mug?location=west", "/sales?location=west", "/ranking?location=west"} {
			s.get(path).Want(404, refusal("location_not_found"))
		}
		s.send("PUT", "/coupons/TYPO", `{"percent_off": 5, "locations": ["north", "west"]}`).Want(404, refusal("location_not_found"))

		s.send("PATCH", "/items/mug", `{"by_location": true}`).Want(409, refusal("in_use"))
		sale := s.mustOrder("ana", line("mug", 1))
		s.send("PATCH", "/items/mug", `{"by_location": true}`).Want(200)
		s.post(sale+"/cancel", `{"if_status": "confirmed"}`).Want(409, refusal("location_needed"))
		s.post(sale+"/refunds", `{"lines": [{"sku": "mug", "quantity": 1}], "location": "south"}`).Want(200)
		s.wantAvailable("mug", 0, 1, 0)

		s.send("PUT", "/items/mug/locations/south", `{"price": 1}`).Want(200)
		s.mustOrder("ana", line("mug", 1), at("south"))
		s.deliver("mug", "north", 2)
		s.send("DELETE", "/items/mug", "").Want(204)
		s.item("mug", `{"by_location": true}`)
		s.wantAvailable("mug", 0, 0, 0)
		s.get("/items/mug/locations").Want(200, `{"data": [{}, {"price": 20, "sold": 0, "differs": {"price": null}}, {}]}`)
		s.get("/ranking?location=south").Want(200, `{"data": []}`)
		s.wantSoundBooks()
	})
}

func TestEveryGroupingOfTheSalesSumsAlike(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.chain(`{"product": "coffee"}`)
	s.item("mocha", `{"unlimited": true, "product": "coffee", "price": 33}`)
	s.item("mug", `{"unlimited": true, "price": 7}`)
	s.deliver("latte", "north", 9)
	s.send("PUT", "/coupons/NORTH", `{"basis_points_off": 1250, "products": ["coffee"], "locations": ["north"]}`).Want(201)
	s.send("PUT", "/coupons/NORTH", `{}`).Want(200, `{"basis_points_off": 1250, "locations": ["north"]}`)
	coupon := cartPart{"coupon": "NORTH"}
	s.order("ana", line("mocha", 1), at("south"), coupon).Want(409, refusal("coupon_not_valid"))
	sale := s.mustOrder("ana", line("latte", 2), line("mocha", 1), line("mug", 4), at("north"), coupon)
	s.get(sale).Want(200, `{"discount": 9, "total": 92}`)
	s.mustOrder("ben", line("mocha", 2), at("south"))
	s.mustOrder("cem", line("mug", 1))
	s.post(sale+"/refunds", `{"total": 60}`).Want(200)
	s.refund(sale, line("mocha", 1), line("mug", 1)).Want(200)

	s.get("/sales").Want(200, `{"data": [{"orders": 3, "total": 165, "refunded": 92, "location": null}]}`)
	s.get("/sales?location=south").Want(200, `{"data": [{"orders": 1, "total": 66, "refunded": 0, "location": "south"}]}`)
	s.get("/sales?group_by=location").Want(200, `{"data": [
		{"location": null, "total": 7, "refunded": 0}, {"location": "north", "total": 92, "refunded": 92}, {"location": "south", "total": 66}]}`)
	s.get("/sales?group_by=sku").Want(200, `{"data": [
		{"sku": null, "total": 0, "refunded": 60}, {"sku": "latte", "units": 2, "total": 35, "refunded": 0},
		{"sku": "mocha", "units": 3, "total": 95, "units_refunded": 1, "refunded": 29}, {"sku": "mug", "units": 5, "total": 35, "refunded": 3}]}`)
	s.get("/sales?group_by=sku&location=north").Want(200, `{"data": [{"refunded": 60}, {"total": 35}, {"total": 29}, {"total": 28}]}`)
	for query, rows := range map[string]int{"/sales?group_by=sku": 4, "/sales?group_by=location": 3, "/sales?group_by=sku&location=north": 4} {
		wantSame(t, "the pages of "+query, len(s.pages(query+"&limit=1", "date")), rows)
	}
	s.get("/ranking?location=north").Want(200, `{"data": [{"sku": "mug", "units": 3}, {"sku": "latte", "units": 2}], "next": null}`)
	s.get("/ranking?by=product").Want(200, `{"data": [{"product": "coffee", "units": 4}, {"product": "mug", "units": 4}]}`)
	wantSame(t, "the ranking's pages", s.pages("/ranking?limit=2", "sku"), [][]string{{"mug", "latte"}, {"mocha"}})
	s.wantSoundBooks()
}
