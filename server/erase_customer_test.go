package server_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func TestErasedCustomerBecomesAnAlias(t *testing.T) {
	eachDeciderFrom(t, noon, `{"earn_basis_points": 5000}`, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 20, "limit_per_customer": 5}`)
		s.putCoupon("X", `{"amount_off": 20, "max_uses_per_customer": 1}`)
		const topUp, refund = `{"amount": 50, "reason": "ana's birthday"}`, `{"total": 1, "reason": "ana's cold"}`
		s.postAs("top-up", "/customers/ana/points", topUp).Want(200)
		purchase := cart("ana", line("tea", 4), usingCoupon("X"), spending(30), cartPart{"reference": "ana-1", "payment_reference": "ana-2"})
		sale := "/orders/" + s.postAs("sale", "/orders", purchase).Want(201).Text("id")
		s.postAs("refund", sale+"/refunds", refund).Want(200)
		expired := s.mustOrder("ana", line("tea", 1), heldFor(60))
		s.clock.Advance(time.Minute)
		other := s.postAs("other", "/orders", cart("ben", line("tea", 1), cartPart{"reference": "ben-1"})).Want(201)
		sales, before := s.get("/sales").Want(200), s.committed()

		s.send("DELETE", "/customers/nobody", "").Want(200, `{"alias": null}`)
		s.send("DELETE", "/customers/ana", "").Want(409, refusal("in_use"))
		s.send("DELETE", "/customers/ana?forfeit=perhaps", "").Want(400)
		alias := s.send("DELETE", "/customers/ana?forfeit=true", "").Want(200).Text("alias")
		s.feed(before).Want(200, `{"data": [{"type": "points.adjusted", "data": {"customer": "`+alias+`", "points": 0}},
			{"type": "customer.erased", "data": {"alias": "`+alias+`", "first_seq": 3}}]}`)
		s.get(sale).Want(200, asJSON(cartPart{"customer": alias, "reference": nil, "payment_reference": nil, "total": 60, "points": 30}))
		s.get("/sales").Want(200, string(sales.Body))
		s.get("/ranking").Want(200, `{"data": [{"units": 5}]}`)
		s.wantStock("tea", 15, 0, 5)
		for _, list := range []string{"/events", "/orders", "/refunds", sale + "/events"} {
			if page := s.get(list).Want(200); strings.Contains(string(page.Body), `"ana`) {
				t.Errorf("the customer still shows in %v", page)
			}
		}
		for _, search := range []string{"/orders?customer=ana", "/orders?reference=ana-1", "/orders?payment_reference=ana-2", "/customers/ana/statement"} {
			s.get(search).Want(200, `{"data": []}`)
		}

		s.postAs("top-up", "/customers/ana/points", topUp).Want(422, refusal("key_reused"))
		s.postAs("sale", "/orders", purchase).Want(422, refusal("key_reused"))
		s.postAs("refund", sale+"/refunds", refund).Want(422, refusal("key_reused"))
		s.postAs("other", "/orders", cart("ben", line("tea", 1), cartPart{"reference": "ben-1"})).Want(201, string(other.Body))
		s.post(expired+"/confirm", `{"late": true}`).Want(409, refusal("wrong_status"))
		for _, customer := range []string{"ana", alias} {
			s.order(customer, line("tea", 1), replacing(sale, line("tea", 1))).Want(409, refusal("wrong_status"))
		}
		s.send("DELETE", "/customers/ana", "").Want(200, `{"alias": null}`)

		// The id is a stranger's now, to whom the old order gives nothing back.
		s.order("ana", line("tea", 5), usingCoupon("X")).Want(201, `{"customer": "ana", "earned": 40}`)
		s.post(sale+"/cancel", undoSale).Want(200, asJSON(cartPart{"status": "refunded", "customer": alias}))
		s.wantPoints("ana", 40)
		s.wantPoints(alias, 0)
		s.order("ana", line("tea", 1)).Want(409, refusal("limit_reached"))
		wantSame(t, "the new statement", s.statementOf("ana", "100"), []statementRow{{"earned", 40, 40}})
		s.wantStock("tea", 14, 0, 6)
		s.wantCouponUses("X", 1)
	})
}

func TestErasureForgetsWhatACustomerOwes(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.earnAt(5000)
	s.item("tea", `{"unlimited": true}`)
	s.post(s.owe("ana", 10)+"/cancel", undoSale).Want(200)
	s.send("DELETE", "/customers/ana?forfeit=true", "").Want(200)
	s.wantOwed("ana", 0)
	s.wantSoundBooks()
}

func TestErasureTakesAnyIdAndNobodyElses(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		const id, bystander, sku = `김 "q\","customer":"x' \1/%`, `김 "q`, `","reason":"size`
		s.item(sku, `{"initial_stock": 2, "limit_per_customer": 9}`)
		s.topUp(bystander, 5)
		kept := s.order(bystander, line(sku, 1), cartPart{"reference": id}).Want(201)
		sale := s.mustOrder(id, line(sku, 1), cartPart{"reference": id})
		s.post(sale+"/refunds", asJSON(cartPart{"total": 1, "reason": "a\n" + id + `\`})).Want(200)
		wait := s.order(id, line(sku, 1), heldFor(60), cartPart{"wait_seconds": 60}).Want(201)
		s.post("/orders/"+wait.Text("id")+"/cancel", "").Want(200)

		alias := s.send("DELETE", "/customers/"+url.PathEscape(id), "").Want(200).Text("alias")
		erased := asJSON(cartPart{"customer": alias, "reference": nil, "lines": []cartPart{{"sku": sku}}})
		s.get(sale).Want(200, erased, `{"refunds": [{"total": 1, "reason": null}]}`)
		s.get(sale+"/events").Want(200, `{"data": [{"data": `+erased+`}, {"data": `+erased+`}]}`)
		s.get("/orders/"+kept.Text("id")).Want(200, string(kept.Body))
		s.wantPoints(bystander, 5)
		s.servers[0].Call(t, tilltest.Request{Method: "GET", Path: "/v1/tickets/" + wait.Text("ticket")}).Want(200, `{"status": "cancelled"}`)
		s.order(id, line(sku, 1), heldFor(60), cartPart{"wait_seconds": 60}).Want(201, `{"status": "waiting"}`)
	})
}
