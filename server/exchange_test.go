package server_test

import (
	"path"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func replacing(order string, lines ...cartPart) cartPart {
	return cartPart{"replaces": cartPart{"order_id": path.Base(order), "lines": lines}}
}

func TestExchangeSwapsASizeOrChangesNothing(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("260", `{"initial_stock": 1, "limit_per_customer": 1, "limit_group": "pair"}`)
		s.item("270", `{"price": 25, "limit_per_customer": 1, "limit_group": "pair"}`)
		old := s.mustOrder("ana", line("260", 1))
		swap := cart("ana", line("270", 1), replacing(old, line("260", 1)))
		s.postAs("swap", "/orders", swap).Want(409, refusalOf("270", "sold_out"))
		s.get(old).Want(200, `{"status": "confirmed", "refunds": []}`)
		s.wantStock("260", 0, 0, 1)

		s.post("/items/270/stock", `{"add": 2}`).Want(200)
		s.order("ana", line("270", 1)).Want(409, refusal("limit_reached"))
		before := s.committed()
		first := s.postAs("swap", "/orders", swap).Want(201, asJSON(cartPart{"status": "confirmed", "total": 25, "replaces": path.Base(old)}))
		s.postAs("swap", "/orders", swap).Want(201, string(first.Body))
		s.postAs("swap", "/orders", cart("ana", line("270", 1))).Want(422)
		s.post("/orders", swap).Want(409, wrongStatus("refunded"))
		s.feed(before).Want(200, `{"data": [{"type": "order.refunded"}, {"type": "order.confirmed"}]}`)
		s.get("/orders?idempotency_key=swap").Want(200, `{"data": [`+string(first.Body)+`]}`)
		s.wantStock("260", 1, 0, 0)
		s.wantStock("270", 1, 0, 1)
	})
}

func TestExchangeUsesWhatItsRefundFrees(t *testing.T) {
	eachDeciderFrom(t, noon, `{"earn_basis_points": 5000}`, func(_ *testing.T, s *store) {
		s.item("hat", `{"price": 100, "initial_stock": 1}`)
		s.putCoupon("ONE", `{"amount_off": 10, "max_uses": 1, "max_uses_per_customer": 1}`)
		s.topUp("ana", 30)
		old := s.mustOrder("ana", line("hat", 1), usingCoupon("ONE"), spending(30))
		s.item("hat", `{"price": 120}`)

		back := []cartPart{line("hat", 1)}
		torn := cartPart{"replaces": cartPart{"order_id": path.Base(old), "lines": back, "restock": false, "reason": "torn"}}
		s.order("ana", line("hat", 1), torn).Want(409, refusal("sold_out"))
		s.order("ana", line("hat", 1), spending(31), replacing(old, back...)).Want(409, refusal("insufficient_points"))
		s.wantPoints("ana", 30)
		s.order("ana", line("hat", 1), usingCoupon("ONE"), spending(30), replacing(old, back...)).
			Want(201, `{"total": 110, "points": 30, "earned": 40}`)
		s.get(old).Want(200, `{"refunds": [{"total": 90, "points": 30, "amount": 60, "unearned": 30}]}`)
		s.wantPoints("ana", 40)
		s.wantCouponUses("ONE", 1)
		s.wantStock("hat", 0, 0, 1)
	})
}

func TestExchangePassesOnlyTheEndOfASale(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("hat", `{"initial_stock": 9}`)
		old, hold := s.mustOrder("ana", line("hat", 2)), s.mustOrder("ana", line("hat", 1), heldFor(600))
		s.clock.Advance(time.Minute)
		hat, back := line("hat", 1), replacing(old, line("hat", 1))
		for _, closed := range []string{`{"active": false}`, `{"starts_at": "2031-01-01T00:00:00Z"}`} {
			s.item("hat", closed)
			s.order("ana", hat, back).Want(409, refusal("not_on_sale"))
		}
		s.item("hat", `{"ends_at": "`+noon+`"}`)
		s.order("ben", hat, back).Want(400)
		s.order("ana", hat, back, heldFor(60)).Want(400)
		s.order("ana", hat, replacing(old)).Want(400)
		s.order("ana", hat, replacing(old, line("hat", 3))).Want(409, refusal("refund_exceeds_order"))
		s.order("ana", hat, replacing(hold, hat)).Want(409, wrongStatus("held"))
		s.order("ana", hat, replacing("00000000-0000-7000-8000-000000000000", hat)).Want(404, refusal("order_not_found"))
		s.post("/orders/batch", `{"orders": [`+cart("ana", hat, back, cartPart{"idempotency_key": "k"})+`]}`).Want(200, `{"data": [{"status": 400}]}`)
		s.mustOrder("ana", hat, back)
		s.get(old).Want(200, `{"status": "confirmed", "refunds": [{"total": 20}]}`)
	})
}

func TestRacingExchangesReturnAUnitOnce(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("hat", `{"initial_stock": 3}`)
		s.item("cap", `{"initial_stock": 9}`)
		old := s.mustOrder("ana", line("hat", 3))
		answers := race(8, func(int) *tilltest.Response { return s.order("ana", line("cap", 1), replacing(old, line("hat", 1))) })
		wantSame(t, "answers", tallyOf(answers), tally{"ok": 3, "wrong_status": 5})
		s.wantStock("hat", 3, 0, 0)
		s.wantStock("cap", 6, 0, 3)
	})
}

func TestAnExchangeKeepsWhatTheCustomerHadSaved(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		for sku, terms := range map[string]string{
			"260": `"price": 2000, "product": "runner"`, "270": `"price": 2000, "product": "runner"`,
			"kid": `"price": 999, "product": "runner"`, "pro": `"price": 5000`, "cap": `"price": 2000`,
		} {
			s.item(sku, `{"unlimited": true, `+terms+`}`)
		}
		s.putCoupon("FIFTH", `{"percent_off": 20, "max_uses": 1, "skus": ["260", "pro"]}`)
		first := s.mustOrder("ana", line("260", 1), usingCoupon("FIFTH"), cartPart{"reference": "cart-7"})
		order, held := first, "260"
		swap := func(want string, sku string, more ...cartPart) {
			s.t.Helper()
			placed := s.order("ana", append(more, line(sku, 1), replacing(order, line(held, 1)))...).Want(201, want)
			s.get(order).Want(200, asJSON(cartPart{"status": "refunded", "refunds": []cartPart{{"replaced_by": placed.Text("id")}}}))
			order, held = "/orders/"+placed.Text("id"), sku
		}
		swap(`{"total": 1600, "discount": 400, "coupon": null, "reference": "cart-7"}`, "270")
		s.order("ben", line("260", 1), usingCoupon("FIFTH")).Want(409, refusal("coupon_used_up"))
		swap(`{"total": 2800, "lines": [{"discount": 0}, {"discount": 199}], "reference": "own"}`, "kid", line("cap", 1), cartPart{"reference": "own"})
		s.post(order+"/refunds", asJSON(cartPart{"lines": []cartPart{line("cap", 1)}})).Want(200, `{"refunds": [{"total": 2000, "replaced_by": null}]}`)

		dearer := s.order("ana", line("pro", 1), replacing(order, line("kid", 1))).Want(201, `{"discount": 199}`)
		order, held = "/orders/"+dearer.Text("id"), "pro"
		swap(`{"total": 2000, "discount": 0}`, "cap") // Three exchanges on, the coupon still does not cover it.
		s.get("/coupons/FIFTH").Want(200, `{"uses": 1}`)

		s.post(order+"/refunds", `{"total": 500}`).Want(200)
		s.order("ana", line("270", 1), replacing(order, line("cap", 1))).Want(201, `{"total": 1500}`)
		s.wantSoundBooks()
	})
}

func TestARefundReturnsTheExpectedTotalOrNothing(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("hat", `{"price": 100, "unlimited": true}`)
		order, hat := s.mustOrder("ana", line("hat", 2)), []cartPart{line("hat", 1)}
		s.post(order+"/refunds", `{"total": 150}`).Want(200)
		exchange := func(expected int) cartPart {
			return cartPart{"replaces": cartPart{"order_id": path.Base(order), "lines": hat, "expected_total": expected}}
		}
		s.post(order+"/refunds", asJSON(cartPart{"lines": hat, "expected_total": 100})).Want(409, refusal("price_changed"))
		s.order("ana", line("hat", 1), exchange(100)).Want(409, refusal("price_changed"))
		s.order("ana", line("hat", 1), exchange(50)).Want(201, `{"total": 50}`)
		s.post(order+"/refunds", asJSON(cartPart{"lines": hat, "expected_total": 0})).Want(200, `{"status": "refunded"}`)
	})
}
