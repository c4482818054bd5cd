package server_test

import (
	"fmt"
	"slices"
	"testing"

	"till/internal/service/tilltest"
)

func TestRefundsReturnThePricePaid(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 10}`)
		s.item("cake", `{"price": 35, "initial_stock": 10}`)
		s.topUp("ana", 200)
		order := s.mustOrder("ana", line("tea", 5), line("cake", 2), inPoints)
		s.item("tea", `{"price": 1, "active": false}`)
		s.clock.Set(t, "2030-02-20T09:00:00Z") // Long out of the ranking window, and past its key.

		s.refund(order, line("tea", 2)).Want(200, `{
			"status": "confirmed", "total": 170, "business_date": "2030-01-07", "lines": [{"refunded": 2}, {"refunded": 0}],
			"refunds": [{"lines": [{"sku": "tea", "quantity": 2}], "amount": 40, "restock": true, "reason": null, "at": "2030-02-20T09:00:00Z"}]}`)
		s.wantStock("tea", 7, 0, 3)
		s.wantPoints("ana", 70)

		s.post(order+"/refunds", `{"lines": [{"sku": "cake", "quantity": 2}], "restock": false, "reason": "stale"}`).
			Want(200, `{"status": "confirmed", "refunds": [{"amount": 40}, {"amount": 70, "restock": false, "reason": "stale"}]}`)
		s.wantStock("cake", 8, 0, 0)

		s.post(order+"/cancel", undoSale).Want(200, `{"status": "refunded", "total": 170, "lines": [{"refunded": 5}, {"refunded": 2}],
			"refunds": [{}, {}, {"lines": [{"sku": "tea", "quantity": 3}], "amount": 60, "restock": true}]}`)
		s.wantStock("tea", 10, 0, 0)
		s.wantStock("cake", 8, 0, 0)
		s.wantPoints("ana", 200)
		s.get("/ranking").Want(200, `{"data": []}`)
	})
}

func TestRefundPastTheOrderIsRefusedWhole(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		for _, sku := range []string{"tea", "cake", "jam"} {
			s.item(sku, `{"initial_stock": 10}`)
		}
		order := s.mustOrder("ana", line("tea", 5), line("cake", 1))

		s.refund(order, line("tea", 6)).Want(409, refusalOf("tea", "refund_exceeds_order"))
		s.refund(order, line("tea", 3), line("tea", 3)).Want(409, refusalOf("tea", "refund_exceeds_order"))
		s.refund(order, line("tea", 1), line("cake", 2)).Want(409, refusalOf("cake", "refund_exceeds_order"))
		s.refund(order, line("tea", 1), line("jam", 1)).Want(409, refusalOf("jam", "refund_exceeds_order"))
		s.refund(order, line("missing", 1)).Want(409, refusalOf("missing", "refund_exceeds_order"))
		s.get(order).Want(200, `{"refunds": [], "lines": [{"refunded": 0}, {"refunded": 0}]}`)

		s.refund(order, line("tea", 3), line("cake", 1), line("tea", 2)).Want(200, `{"status": "refunded"}`)
	})
}

func TestOneOfTwoOverlappingRefundsPasses(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 5}`)
		s.topUp("ana", 100)
		order := s.mustOrder("ana", line("tea", 5), inPoints)

		refunds := race(2, func(int) *tilltest.Response { return s.refund(order, line("tea", 3)) })
		wantSame(t, "answers", tallyOf(refunds), tally{"ok": 1, "refund_exceeds_order": 1})
		s.wantPoints("ana", 60)
		s.wantStock("tea", 3, 0, 2)
	})
}

func TestRacingRefundsThatFitAllPass(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 10}`)
		s.topUp("ana", 200)
		order := s.mustOrder("ana", line("tea", 10), inPoints)

		refunds := race(12, func(int) *tilltest.Response { return s.refund(order, line("tea", 1)) })
		wantSame(t, "answers", tallyOf(refunds), tally{"ok": 10, "wrong_status": 2})
		s.wantPoints("ana", 200)
		s.wantStock("tea", 10, 0, 0)
	})
}

func TestRefundRacingACancelReturnsEachUnitOnce(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 5}`)
		s.topUp("ana", 100)
		for range 5 {
			order := s.mustOrder("ana", line("tea", 5), inPoints)
			race(2, func(i int) *tilltest.Response {
				return s.post(order+[]string{"/cancel", "/refunds"}[i], []string{undoSale, `{"lines": [{"sku": "tea", "quantity": 3}]}`}[i])
			})[0].Want(200, `{"status": "refunded"}`)
			s.wantPoints("ana", 100)
			s.wantStock("tea", 5, 0, 0)
		}
	})
}

func TestOrderTakesAThousandRefundLinesAndThenOnlyTheRest(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		var dozens, ones []cartPart
		for i := range 100 {
			dozens, ones = append(dozens, line(fmt.Sprint(i), 12)), append(ones, line(fmt.Sprint(i), 1))
		}
		race(100, func(i int) *tilltest.Response {
			return s.send("PUT", fmt.Sprint("/items/", i), `{"name": "Tea", "price": 1, "initial_stock": 12}`)
		})
		order := s.mustOrder("ana", dozens...)
		for range 10 {
			s.refund(order, ones...).Want(200)
		}
		s.refund(order, line("0", 1)).Want(409, refusal("out_of_range"))
		s.refund(order, slices.Concat(ones[:50], ones[:50])...).Want(409, refusal("out_of_range"))
		s.post(order+"/cancel", undoSale).Want(200, `{"status": "refunded"}`)
		s.wantStock("99", 12, 0, 0)
	})
}
