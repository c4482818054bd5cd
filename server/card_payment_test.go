package server_test

import (
	"testing"
	"time"
)

func TestOrdersAreFoundByTheirPaymentReference(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		paid := cartPart{"payment_reference": "ch_1"}
		s.order("ana", line("tea", 1), paid, heldFor(60)).Want(400, `{"field": "payment_reference"}`)
		s.order("ana", line("tea", 1), paid).Want(201, asJSON(paid))
		s.mustOrder("cy", line("tea", 1), cartPart{"reference": "ch_1"})
		hold := s.mustOrder("ben", line("tea", 2), heldFor(60))
		s.post(hold+"/confirm", asJSON(paid)).Want(200)
		s.refund(hold, line("tea", 1)).Want(200)

		wantSame(t, "pages", s.pages("/orders?payment_reference=ch_1&limit=1", "customer"), [][]string{{"ben"}, {"ana"}})
		s.get("/orders?payment_reference=ch_1&customer=ana").Want(200, `{"data": [{"customer": "ana"}]}`)
		s.get("/orders?payment_reference=ch_2").Want(200, `{"data": []}`)
	})
}

func TestExclusiveConfirmationExposesASecondCharge(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		confirm := s.mustOrder("ana", line("tea", 1), heldFor(60)) + "/confirm"
		for range 2 {
			s.post(confirm, `{"payment_reference": "ch_1", "exclusive": true}`).Want(200, `{"status": "confirmed"}`)
		}
		s.post(confirm, `{"payment_reference": "ch_2", "exclusive": true}`).Want(409, refusal("already_paid"))
		s.post(confirm, `{"payment_reference": "ch_2"}`).Want(200, `{"payment_reference": "ch_1"}`)
	})
}

func TestFinalCancelShutsOutALateConfirmation(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 5}`)
		s.topUp("ana", 5)
		expired := s.mustOrder("ana", line("tea", 1), spending(5), heldFor(60))
		s.clock.Advance(time.Minute)
		held, sale := s.mustOrder("ben", line("tea", 1), heldFor(60)), s.mustOrder("cy", line("tea", 1))
		s.post(expired+"/cancel", "").Want(200, `{"status": "expired"}`)
		for range 2 {
			s.post(expired+"/cancel", `{"final": true}`).Want(200, `{"status": "cancelled"}`)
			s.post(held+"/cancel", `{"final": true}`).Want(200, `{"status": "cancelled"}`)
		}
		s.post(expired+"/confirm", `{"late": true}`).Want(409, wrongStatus("cancelled"))
		s.post(sale+"/cancel", `{"final": true}`).Want(409, wrongStatus("confirmed"))

		s.get(expired+"/events").Want(200, `{"data": [{"type": "order.held"}, {"type": "order.expired"}, {"type": "order.closed"}]}`)
		s.get(held+"/events").Want(200, `{"data": [{"type": "order.held"}, {"type": "order.cancelled"}]}`)
		s.get("/orders?status=cancelled").Want(200, `{"data": [{"customer": "ben"}, {"customer": "ana"}]}`)
		s.wantStock("tea", 4, 0, 1)
		s.wantPoints("ana", 5)
	})
}

func TestLateConfirmationTakesNothingThatWasWithdrawn(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 5}`)
		confirm := s.mustOrder("ana", line("tea", 1), heldFor(60)) + "/confirm"
		s.clock.Advance(time.Minute)
		s.item("tea", `{"active": false}`)
		s.post(confirm, `{"late": true}`).Want(409, refusalOf("tea", "not_on_sale"))
		s.item("tea", `{"ends_at": "`+noon+`"}`)
		s.post(confirm, `{"late": true}`).Want(200, `{"status": "confirmed"}`)
	})
}
