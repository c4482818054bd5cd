package server_test

import (
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func TestDeletedItemLeavesSaleListsAndRankings(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.send("DELETE", "/items/tea", "").Want(404, refusal("item_not_found"))
		s.item("tea", `{"initial_stock": 9, "product": "drinks", "restock_to": 20}`)
		s.item("bun", `{"initial_stock": 9}`)
		s.mustOrder("ana", line("tea", 2))
		s.clock.Advance(24 * time.Hour)
		sale := s.mustOrder("ana", line("tea", 3), line("bun", 1))
		hold := s.mustOrder("ben", line("tea", 1), heldFor(60))
		s.send("DELETE", "/items/tea", "").Want(409, refusal("in_use"))
		s.post(hold+"/cancel", "").Want(200)

		before := s.committed()
		s.send("DELETE", "/items/tea", "").Want(204)
		s.feed(before).Want(200, `{"data": [{"type": "item.deleted", "data": {"sku": "tea", "delta": -17}}]}`)
		s.get("/items/tea").Want(404, refusal("item_not_found"))
		s.order("ana", line("tea", 1)).Want(404, refusal("item_not_found"))
		s.post("/items/tea/stock", `{"add": 1}`).Want(404, refusal("item_not_found"))
		for _, list := range []string{"/items", "/items?q=n", "/ranking", "/ranking?period=today", "/ranking?from=2030-01-01&to=2030-01-09"} {
			s.awaitListed(list, `[{"sku": "bun"}]`)
		}
		for _, list := range []string{"/items?product=drinks", "/items?q=tea", "/ranking?period=yesterday"} {
			s.awaitListed(list, `[]`)
		}

		s.refund(sale, line("tea", 1)).Want(200, `{"lines": [{"sku": "tea"}, {"sku": "bun"}], "refunds": [{"amount": 20}]}`)
		s.clock.Advance(7 * 24 * time.Hour) // Its days leave the rolling window.
		s.get("/ranking").Want(200, `{"data": []}`)
		s.get("/items/tea").Want(404)
		wantSame(t, "its movements", s.sql(t, `SELECT sum(delta)::text FROM till.stock_movements WHERE shop = $1 AND sku = 'tea'`, s.id), []string{"0"})
	})
}

func (s *store) awaitListed(list, data string) {
	s.t.Helper()
	tilltest.Eventually(s.t, list+" has "+data, func() bool { return s.get(list).Want(200).Matches(`{"data": ` + data + `}`) })
}

func TestItemMadeAgainStartsAfresh(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 9, "limit_per_customer": 3}`)
		sale := s.mustOrder("ana", line("tea", 3))
		expired := s.mustOrder("ben", line("tea", 1), heldFor(60))
		s.clock.Advance(time.Minute)
		s.send("DELETE", "/items/tea", "").Want(204)
		s.post(expired+"/confirm", `{"late": true}`).Want(404, refusal("item_not_found"))

		s.send("PUT", "/items/tea", `{"name": "New", "price": 5, "initial_stock": 4, "limit_per_customer": 3}`).Want(201, `{"available": 4, "sold": 0}`)
		s.order("ana", line("tea", 1)).Want(409, refusal("limit_reached"))
		fresh := s.mustOrder("cy", line("tea", 2))
		for range 2 {
			s.post(expired+"/confirm", `{"late": true}`).Want(404, refusal("item_not_found"))
			s.refund(sale, line("tea", 1)).Want(200)
			s.wantStock("tea", 2, 0, 2)
			for _, ranking := range []string{"/ranking", "/ranking?from=2030-01-01&to=2030-01-09"} {
				s.get(ranking).Want(200, `{"data": [{"name": "New", "units": 2}]}`)
			}
			s.rebuildIfInRedis()
		}
		s.refund(fresh, line("tea", 1)).Want(200)
		s.mustOrder("ana", line("tea", 1), replacing(sale, line("tea", 1)))
		s.wantStock("tea", 2, 0, 2)
	})
}

func TestItemIsInUseWhileAnyOrderHoldsItOrWaitsForIt(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		s.item("hat", `{}`)
		for sku, how := range map[string]cartPart{"tea": {}, "hat": {"wait_seconds": 60}} {
			order := s.mustOrder("ana", line(sku, 1), heldFor(60), how)
			s.send("DELETE", "/items/"+sku, "").Want(409, refusal("in_use"))
			s.send("DELETE", "/customers/ana?forfeit=true", "").Want(409, refusal("in_use"))
			s.post(order+"/cancel", "").Want(200)
			s.send("DELETE", "/items/"+sku, "").Want(204)
		}
	})
}
