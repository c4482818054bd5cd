package server_test

import (
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

const (
	plainItem = `{"sku": "tea", "name": "Tea", "price": 0, "product": null, "unlimited": false, "active": true,
		"limit_per_customer": null, "limit_group": "tea", "starts_at": null, "ends_at": null, "restock_to": null}`
	fullItem = `{"name": "Green tea", "price": 1000000000000, "product": "drinks", "initial_stock": 1000000000000,
		"unlimited": false, "active": false, "limit_per_customer": 1000000000000, "limit_group": "leaves",
		"starts_at": "2030-01-01T00:00:00Z", "ends_at": "2030-02-01T00:00:00.25Z", "restock_to": 1000000000000}`
)

func TestItemHasDefaults(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		const unstocked = `{"initial_stock": 0, "available": 0, "held": 0, "sold": 0, "purchasable": false}`
		s.get("/items/tea").Want(404, refusalOf("tea", "item_not_found"))
		s.send("PUT", "/items/tea", `{"name": "Tea", "price": 0}`).Want(201, plainItem, unstocked)
		s.get("/items/tea").Want(200, plainItem, unstocked)
	})
}

func TestSavingAnItemResetsOmittedFields(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.send("PUT", "/items/tea", fullItem).Want(201, fullItem)
		s.get("/items/tea").Want(200, fullItem)
		s.send("PUT", "/items/tea", `{"name": "Tea", "price": 0}`).Want(200, plainItem, `{"available": 1000000000000}`)
		s.get("/items/tea").Want(200, plainItem)
	})
}

func TestItemCanBeReadAndSavedBack(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		for _, definition := range []string{fullItem, `{"unlimited": true}`} {
			s.item("tea", definition)
			read := string(s.get("/items/tea").Want(200).Body)
			s.send("PUT", "/items/tea", read).Want(200, read)
		}
	})
}

func TestSavingAnItemLeavesLiveStockAlone(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 2}`)
		s.mustOrder("ana", line("tea", 1))

		s.item("tea", `{"initial_stock": 2}`)
		s.wantStock("tea", 1, 0, 1)
		s.item("tea", `{"sku": "other", "available": 9, "held": 9, "sold": 9, "purchasable": false}`)
		s.get("/items/tea").Want(200, `{"sku": "tea", "available": 1, "held": 0, "sold": 1, "purchasable": true}`)
		s.post("/items/tea/stock", `{"set": 5, "expect": 2}`).Want(409, refusalOf("tea", "stock_changed"))
		s.wantStock("tea", 1, 0, 1)
	})
}

func TestRacingSavesStockAnItemOnce(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		statuses := map[int]int{}
		for _, response := range race(10, func(int) *tilltest.Response {
			return s.send("PUT", "/items/tea", `{"name": "Tea", "price": 20, "initial_stock": 5}`)
		}) {
			statuses[response.Status]++
		}
		wantSame(t, "statuses", statuses, map[int]int{201: 1, 200: 9})
		s.wantStock("tea", 5, 0, 0)
	})
}

func TestItemTimesAreShownInUTC(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		for sent, shown := range map[string]string{
			"2030-01-07T21:00:00+09:00":      "2030-01-07T12:00:00Z",
			"2030-01-07T12:00:00.123456789Z": "2030-01-07T12:00:00.123Z",
			"1970-01-01T00:00:00Z":           "1970-01-01T00:00:00Z",
			"1969-12-31T23:59:59.999Z":       "1969-12-31T23:59:59.999Z",
			"0001-01-01T00:00:00Z":           "0001-01-01T00:00:00Z",
			"9999-12-31T23:59:59.999Z":       "9999-12-31T23:59:59.999Z",
		} {
			for _, field := range []string{"starts_at", "ends_at"} {
				s.item("tea", asJSON(map[string]string{field: sent}))
				s.get("/items/tea").Want(200, asJSON(map[string]string{field: shown}))
			}
		}
	})
}

func TestUnlimitedItemNeverSellsOut(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("ebook", `{"unlimited": true}`)
		sale := s.mustOrder("ana", line("ebook", 1_000_000))
		s.mustOrder("ben", line("ebook", 2), heldFor(60))
		s.refund(sale, line("ebook", 1)).Want(200)

		s.get("/items/ebook").Want(200, `{"available": null, "held": 2, "sold": 999999, "purchasable": true}`)
		s.post("/items/ebook/stock", `{"add": 1}`).Want(409, refusalOf("ebook", "out_of_range"))
		s.post("/items/ebook/stock", `{"set": 1}`).Want(409, refusalOf("ebook", "out_of_range"))
	})
}

func TestOrderGivesBackOnlyTheStockThatItTook(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 10}`)
		counted := []string{s.mustOrder("ana", line("tea", 1)), s.mustOrder("ana", line("tea", 2), heldFor(60))}
		s.item("tea", `{"unlimited": true}`)
		uncounted := []string{s.mustOrder("ben", line("tea", 30)), s.mustOrder("ben", line("tea", 40), heldFor(60))}

		s.post(counted[0]+"/cancel", undoSale).Want(200)
		s.post(counted[1]+"/cancel", "").Want(200)
		s.item("tea", `{}`)
		s.wantStock("tea", 10, 0, 30) // The 40 are held, but not from this shelf.
		s.post("/items/tea/stock", `{"set": 10, "expect": 10}`).Want(200, `{"available": 10, "held": 0}`)
		s.post(uncounted[0]+"/cancel", undoSale).Want(200)
		s.post(uncounted[1]+"/cancel", "").Want(200)
		s.wantStock("tea", 10, 0, 0)
	})
}

func TestStockIsAddedAndTakenAway(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.post("/items/tea/stock", `{"add": 1}`).Want(404, refusalOf("tea", "item_not_found"))
		s.item("tea", `{}`)
		s.post("/items/tea/stock", `{"add": 5, "reason": "delivery"}`).Want(200, `{"sku": "tea", "available": 5, "purchasable": true}`)
		s.post("/items/tea/stock", `{"add": -6}`).Want(409, refusalOf("tea", "out_of_range"))
		s.post("/items/tea/stock", `{"add": 0}`).Want(200, `{"available": 5}`)
		s.post("/items/tea/stock", `{"add": -5}`).Want(200, `{"available": 0, "purchasable": false}`)
	})
}

func TestShelfCountIncludesHeldUnits(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 10}`)
		hold := s.mustOrder("ana", line("tea", 3), heldFor(60))

		s.post("/items/tea/stock", `{"set": 8, "expect": 7}`).Want(409, refusal("stock_changed"))
		s.post("/items/tea/stock", `{"set": 8, "expect": 10}`).Want(200, `{"available": 5, "held": 3}`)
		if short := s.post("/items/tea/stock", `{"set": 2}`).Want(409, `{"code": "out_of_range", "held": 3}`); !strings.Contains(short.Text("detail"), "3") {
			t.Errorf("%v\ndoes not say how many are held", short)
		}
		s.post("/items/tea/stock", `{"add": -6}`).Want(409, refusal("out_of_range"))
		s.post("/items/tea/stock", `{"set": 3}`).Want(200, `{"available": 0, "held": 3}`)
		s.post(hold+"/confirm", "").Want(200)
		s.post("/items/tea/stock", `{"set": 4, "expect": 0}`).Want(200, `{"available": 4, "held": 0, "sold": 3}`)
	})
}

func TestOneOfRacingShelfCountsWins(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 10}`)
		counts := race(10, func(int) *tilltest.Response { return s.post("/items/tea/stock", `{"set": 7, "expect": 10}`) })
		wantSame(t, "answers", tallyOf(counts), tally{"ok": 1, "stock_changed": 9})
		s.wantStock("tea", 7, 0, 0)
	})
}

func TestStockIsCappedButARefundIsNot(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("sand", `{"initial_stock": 1000000000000}`)
		s.post("/items/sand/stock", `{"add": 1}`).Want(409, refusalOf("sand", "out_of_range"))
		order := s.mustOrder("ana", line("sand", 2), heldFor(60))
		s.post("/items/sand/stock", `{"add": 1}`).Want(409, refusal("out_of_range"))
		s.post(order+"/confirm", "").Want(200)
		s.post("/items/sand/stock", `{"add": 2}`).Want(200)

		s.post(order+"/cancel", undoSale).Want(200)
		s.wantStock("sand", 1_000_000_000_002, 0, 0)
		s.post("/items/sand/stock", `{"add": -1}`).Want(200, `{"available": 1000000000001}`)
		s.post("/items/sand/stock", `{"set": 5}`).Want(200, `{"available": 5}`)
	})
}

func TestStockMovementsListEverySignedChange(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 100, "restock_to": 200}`)
		s.item("ebook", `{"unlimited": true}`)
		s.item("tea", `{"initial_stock": 5, "restock_to": 200}`)
		s.post("/items/tea/stock", `{"add": -1}`).Want(200)
		sale := s.mustOrder("ana", line("ebook", 1), line("tea", 10))
		s.refund(sale, line("tea", 2), line("ebook", 1)).Want(200)
		s.post(sale+"/refunds", `{"lines": [{"sku": "tea", "quantity": 3}], "restock": false}`).Want(200)
		s.post(s.mustOrder("ben", line("tea", 4), heldFor(60))+"/confirm", "").Want(200)
		s.post(s.mustOrder("cem", line("tea", 6), heldFor(60))+"/cancel", "").Want(200)
		late := s.mustOrder("dee", line("tea", 7), heldFor(60))
		s.post(late+"/extend", `{"hold_seconds": 90}`).Want(200)
		s.clock.Set(t, "2030-01-07T13:00:00Z")
		s.post(late+"/confirm", `{"late": true}`).Want(200)
		s.clock.Set(t, "2030-01-08T00:00:00Z")
		s.committed()

		wantSame(t, "movements", s.sql(t,
			`SELECT concat_ws(' ', type, sku, delta) FROM till.stock_movements WHERE shop = $1 ORDER BY seq`, s.id,
		), []string{
			"item.saved tea 100", "stock.adjusted tea -1", "order.confirmed tea -10", "order.refunded tea 2",
			"order.held tea -4", "order.held tea -6", "order.cancelled tea 6",
			"order.held tea -7", "order.expired tea 7", "order.confirmed tea -7", "stock.adjusted tea 120",
		})
		s.wantStock("tea", 200, 0, 16)
	})
}
