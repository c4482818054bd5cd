package server_test

import (
	"fmt"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

const undoSale = `{"if_status": "confirmed"}`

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

func TestConfirmationExposesASecondCharge(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		confirm := s.mustOrder("ana", line("tea", 1), heldFor(60)) + "/confirm"
		for range 2 {
			s.post(confirm, `{"payment_reference": "ch_1", "exclusive": true}`).Want(200, `{"status": "confirmed"}`)
		}
		s.post(confirm, `{"payment_reference": "ch_2", "exclusive": true}`).Want(409, refusal("already_paid"))
		s.post(confirm, `{"payment_reference": "ch_2"}`).Want(409, refusal("already_paid"))
		s.post(confirm, `{"payment_reference": "ch_2", "exclusive": false}`).Want(200, `{"payment_reference": "ch_1"}`)
		s.post(confirm, "").Want(200, `{"payment_reference": "ch_1"}`)
	})
}

func TestSaleWithNoReferenceTakesTheFirstThatIsGiven(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 5}`)
		sale := s.mustOrder("ana", line("tea", 1))
		s.clock.Advance(time.Hour)
		wantSame(t, "answers", tallyOf(race(6, func(i int) *tilltest.Response {
			return s.post(sale+"/confirm", fmt.Sprintf(`{"payment_reference": "ch_%d"}`, i%2))
		})), tally{"ok": 3, "already_paid": 3})

		taken := s.get(sale).Want(200, `{"status": "confirmed", "confirmed_at": "`+noon+`"}`).Text("payment_reference")
		s.get(sale+"/events").Want(200, `{"data": [{"type": "order.confirmed"}, {"type": "order.referenced"}]}`)
		s.get("/orders?payment_reference="+taken).Want(200, `{"data": [{"customer": "ana"}]}`)
		s.get("/sales").Want(200, `{"data": [{"orders": 1, "total": 20}]}`)
		s.wantStock("tea", 4, 0, 1)
	})
}

func TestOnlyACancelThatSaysSoUndoesASale(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 5}`)
		sale := s.mustOrder("ana", line("tea", 1))
		s.post(sale+"/cancel", "").Want(409, wrongStatus("confirmed"))
		s.wantStock("tea", 4, 0, 1)
		s.post(sale+"/cancel", undoSale).Want(200, `{"status": "refunded"}`)
		s.wantStock("tea", 5, 0, 0)
	})
}

func TestErasedOrderKnowsItsPaymentAndKeepsNothingElse(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		place := tilltest.Request{Method: "POST", Path: "/orders", Key: "ana's", Body: cart("ana", line("tea", 1), cartPart{"payment_reference": "ch_1"})}
		paid, unpaid := "/orders/"+s.call(place).Want(201).Text("id"), s.mustOrder("ana", line("tea", 1))
		s.send("DELETE", "/customers/ana", "").Want(200)
		s.get("/orders?idempotency_key=ana%27s").Want(200, `{"data": []}`)

		knows := func(order, charge string) {
			s.post(order+"/confirm", `{"payment_reference": "`+charge+`"}`).Want(200, `{"payment_reference": null}`)
			s.post(order+"/confirm", `{"payment_reference": "ch_9"}`).Want(409, refusal("already_paid"))
		}
		knows(paid, "ch_1")
		knows(unpaid, "ch_2")
		s.post(paid+"/refunds", `{"lines": [{"sku": "tea", "quantity": 1}], "reason": "ana rang"}`).Want(200, `{"refunds": [{"reason": null}]}`)
		knows(paid, "ch_1")
		wantSame(t, "records with a trace", s.sql(t, `SELECT r::text FROM till.records r JOIN till.shops ON number = shop
			WHERE id = $1 AND r::text ~ 'ana rang|ch_'`, s.id), nil)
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
