package server_test

import (
	"testing"

	"till/internal/service/tilltest"
)

func TestPointsAreToppedUpAndDeducted(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.topUp("ben", 5)
		s.wantPoints("ana", 0)
		s.post("/customers/ana/points", `{"amount": -1}`).Want(409, refusal("insufficient_points"))
		s.post("/customers/ana/points", `{"amount": 100, "reason": "gift"}`).Want(200, `{"customer": "ana", "points": 100}`)
		s.post("/customers/ana/points", `{"amount": -101}`).Want(409, refusal("insufficient_points"))
		s.post("/customers/ana/points", `{"amount": 0}`).Want(200, `{"points": 100}`)
		s.wantPoints("Ana", 0)
		s.post("/customers/ana/points", `{"amount": -100}`).Want(200, `{"points": 0}`)
		s.wantPoints("ana", 0)
	})
}

func TestBalanceIsCappedButARefundIsNot(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("yacht", `{"price": 999999999999, "initial_stock": 1}`)
		for range 10 {
			s.topUp("ana", 1_000_000_000_000)
		}
		s.post("/customers/ana/points", `{"amount": 1}`).Want(409, refusal("out_of_range"))
		order := s.mustOrder("ana", line("yacht", 1), inPoints)
		s.wantPoints("ana", 9_000_000_000_001)
		s.topUp("ana", 999_999_999_999)

		s.post(order+"/cancel", undoSale).Want(200)
		s.wantPoints("ana", 10_999_999_999_999)
		s.post("/customers/ana/points", `{"amount": -1}`).Want(200, `{"points": 10999999999998}`)
	})
}

func TestOnlyPointsOrdersSpendPoints(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 10}`)
		s.item("water", `{"price": 0, "unlimited": true}`)
		s.topUp("ana", 40)

		s.post(s.mustOrder("ana", line("tea", 5))+"/cancel", undoSale).Want(200)
		s.wantPoints("ana", 40)
		s.order("ana", line("tea", 3), inPoints).Want(409, refusal("insufficient_points"))
		s.mustOrder("ana", line("tea", 2), inPoints)
		s.wantPoints("ana", 0)
		s.order("stranger", line("water", 1), inPoints).Want(201, `{"total": 0}`)
	})
}

func TestRacingOrdersCannotSpendTheSamePoints(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		skus := []string{"tea", "cake"}
		for _, sku := range skus {
			s.item(sku, `{"price": 80, "initial_stock": 5}`)
		}
		s.topUp("ana", 100)

		orders := race(2, func(i int) *tilltest.Response { return s.order("ana", line(skus[i], 1), inPoints) })
		wantSame(t, "answers", tallyOf(orders), tally{"ok": 1, "insufficient_points": 1})
		s.wantPoints("ana", 20)
		for i, order := range orders {
			if order.Status == 201 {
				s.wantStock(skus[i], 4, 0, 1)
				s.wantStock(skus[1-i], 5, 0, 0)
			}
		}
	})
}

func TestRacingTopUpsAndSpendingLoseNoPoint(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		s.topUp("ana", 50)
		kinds := []struct {
			path, body string
			change     int64
		}{
			{"/customers/ana/points", `{"amount": 7}`, 7},
			{"/customers/ana/points", `{"amount": 13}`, 13},
			{"/customers/ana/points", `{"amount": -11}`, -11},
			{"/orders", cart("ana", line("tea", 1), inPoints), -20},
			{"/orders", cart("ana", line("tea", 2), inPoints, heldFor(60)), -40},
		}
		responses := race(200, func(i int) *tilltest.Response { return s.post(kinds[i%5].path, kinds[i%5].body) })

		points := int64(50)
		for i, response := range responses {
			if change := kinds[i%5].change; change < 0 && response.Status == 409 {
				response.Want(409, refusal("insufficient_points"))
			} else {
				points += change
			}
		}
		if counts := tallyOf(responses); len(counts) != 2 || counts["ok"] <= 80 || points < 0 {
			t.Errorf("the answers are %v and leave %d points; want some spending refused, and the rest covered", counts, points)
		}
		s.wantPoints("ana", points)
	})
}
