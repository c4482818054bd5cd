package server_test

import (
	"testing"
	"time"
)

func TestRefundsOfADiscountedLineLoseNothingToRounding(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"price": 100, "unlimited": true}`)
		s.putCoupon("X", `{"amount_off": 100}`)
		order := s.mustOrder("ana", line("tea", 3), usingCoupon("X"))
		for range 3 {
			s.refund(order, line("tea", 1)).Want(200)
		}
		s.get(order).Want(200, `{"status": "refunded", "refunds": [{"amount": 66}, {"amount": 67}, {"amount": 67}]}`)
	})
}

func TestRefundOfATotalReturnsPointsFirstAndMovesNoGoods(t *testing.T) {
	eachDeciderFrom(t, noon, `{"earn_basis_points": 1000}`, func(_ *testing.T, s *store) {
		s.item("tea", `{"price": 500, "initial_stock": 5, "limit_per_customer": 2}`)
		s.topUp("ana", 300)
		order := "/orders/" + s.order("ana", line("tea", 2), spending(300)).Want(201, `{"points": 300, "due": 700, "earned": 70}`).Text("id")
		s.post(order+"/refunds", `{"total": 400, "reason": "cold"}`).Want(200, `{"status": "confirmed", "refunds": [
			{"lines": [], "restock": false, "reason": "cold", "total": 400, "points": 300, "amount": 100, "unearned": 10}]}`)
		s.wantPoints("ana", 360)
		s.wantStock("tea", 3, 0, 2)
		s.order("ana", line("tea", 1)).Want(409, refusal("limit_reached"))
		s.get("/ranking").Want(200, `{"data": [{"units": 2}]}`)
		s.get("/sales").Want(200, `{"data": [{"total": 1000, "points": 300, "refunded": 400, "points_refunded": 300}]}`)

		s.post(order+"/refunds", `{"total": 601}`).Want(409, refusal("refund_exceeds_order"))
		s.refund(order, line("tea", 1)).Want(200)
		s.refund(order, line("tea", 1)).Want(200, `{"status": "refunded", "refunds": [{}, {"total": 500}, {"total": 100, "unearned": 10}]}`)
		s.post(order+"/refunds", `{"total": 1}`).Want(409, wrongStatus("refunded"))
		s.wantPoints("ana", 300)
		s.wantStock("tea", 5, 0, 0)

		s.topUp("ana", 200)
		s.post(s.mustOrder("ana", line("tea", 1), inPoints)+"/refunds", `{"total": 9}`).
			Want(200, `{"refunds": [{"total": 9, "points": 9, "amount": 9}]}`)
		for _, bad := range []string{`{}`, `{"total": 0}`, `{"total": -1}`, `{"total": 1, "lines": [{"sku": "tea", "quantity": 1}]}`} {
			s.post(order+"/refunds", bad).Want(400)
		}
	})
}

func TestRefundsAreListedByTheDayTheyWereMade(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		id := s.order("ana", line("tea", 5)).Want(201).Text("id")
		for _, refund := range []string{`{"total": 1, "reason": "a"}`, `{"total": 2, "reason": "b"}`} {
			s.post("/orders/"+id+"/refunds", refund).Want(200)
		}
		s.clock.Advance(24 * time.Hour)
		s.post("/orders/"+id+"/refunds", `{"lines": [{"sku": "tea", "quantity": 1}], "reason": "c"}`).Want(200)

		wantSame(t, "pages", s.pages("/refunds?limit=2", "reason"), [][]string{{"c", "b"}, {"a"}})
		wantSame(t, "the first day", s.pages("/refunds?to=2030-01-07", "reason"), [][]string{{"b", "a"}})
		s.get("/refunds?from=2030-01-08&to=2030-01-08").Want(200, `{"data": [{"date": "2030-01-08", "order_id": "`+id+`",
			"customer": "ana", "payment": "external", "lines": [{"sku": "tea", "quantity": 1}], "total": 20, "amount": 20}]}`)
		s.get("/refunds?from=2030-01-09").Want(200, `{"data": []}`)
		s.get("/refunds?from=soon").Want(400)

		wantSame(t, "events", s.pages("/orders/"+id+"/events?limit=3", "type"),
			[][]string{{"order.confirmed", "order.refunded", "order.refunded"}, {"order.refunded"}})
		s.get("/orders/00000000-0000-7000-8000-000000000000/events").Want(404, refusal("order_not_found"))
	})
}
