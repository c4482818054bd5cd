package server_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func (s *store) putCoupon(code, terms string) {
	s.t.Helper()
	if r := s.send("PUT", "/coupons/"+code, terms); r.Status != 200 {
		r.Want(201)
	}
}

func (s *store) wantCouponUses(code string, uses int) {
	s.t.Helper()
	s.get("/coupons/"+code).Want(200, fmt.Sprintf(`{"uses": %d}`, uses))
}

func usingCoupon(code string) cartPart { return cartPart{"coupon": code} }

func TestCouponsAreSavedReadAndListed(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		s.get("/coupons/tea-10").Want(404, refusal("coupon_not_found"))
		before := s.committed()
		const saved = `{"code": "TEA-10", "percent_off": 10, "amount_off": null, "skus": null, "min_total": null, "max_uses": null,
			"max_uses_per_customer": null, "starts_at": null, "ends_at": null, "active": true, "uses": 0}`
		s.send("PUT", "/coupons/tea-10", `{"percent_off": 10}`).Want(201, saved)
		s.feed(before).Want(200, `{"data": [{"type": "coupon.saved", "data": `+saved+`}]}`)

		s.order("ana", line("tea", 1), usingCoupon(" Tea-10 ")).Want(201, `{"coupon": "TEA-10", "subtotal": 20, "discount": 2, "total": 18}`)
		read := s.get("/coupons/%20tEA-10").Want(200, `{"uses": 1}`)
		s.send("PUT", "/coupons/TEA-10", string(read.Body)).Want(200, string(read.Body))
		s.send("PUT", "/coupons/TEA-10", `{"amount_off": 5, "uses": 40}`).Want(200, `{"percent_off": null, "amount_off": 5, "uses": 1}`)

		s.putCoupon("b", `{"amount_off": 1}`)
		s.putCoupon("a", `{"amount_off": 1}`)
		wantSame(t, "pages", s.pages("/coupons?limit=2", "code"), [][]string{{"A", "B"}, {"TEA-10"}})
	})
}

func TestMalformedCouponsAreRefused(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	for _, terms := range []string{
		`{}`, `{"percent_off": 1, "amount_off": 1}`, `{"percent_off": 0}`, `{"percent_off": 101}`, `{"percent_off": 1.5}`,
		`{"amount_off": 0}`, `{"amount_off": 1000000000001}`, `{"amount_off": 1, "skus": []}`, `{"amount_off": 1, "skus": [""]}`,
		`{"amount_off": 1, "min_total": -1}`, `{"amount_off": 1, "max_uses": 0}`, `{"amount_off": 1, "max_uses_per_customer": 0}`,
		`{"amount_off": 1, "ends_at": "tomorrow"}`, `{"amount_off": 1, "colour": "red"}`,
	} {
		s.send("PUT", "/coupons/A", terms).Want(400, refusal("invalid_request"))
	}
	for _, code := range []string{"a%20b", "a.b", "%C3%A9", "%C5%BF", fmt.Sprintf("%065d", 0)} {
		s.send("PUT", "/coupons/"+code, `{"amount_off": 1}`).Want(400, refusal("invalid_request"))
	}
	s.order("ana", line("tea", 1), usingCoupon("a b")).Want(400, `{"field": "coupon"}`)
	s.send("PUT", fmt.Sprintf("/coupons/%064d", 0), `{"percent_off": 100}`).Want(201)
}

func TestDiscountIsSharedOverTheLinesThatItCovers(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		for sku, price := range map[string]int{"a": 10, "b": 10, "c": 10, "d": 17, "free": 0} {
			s.item(sku, fmt.Sprintf(`{"price": %d, "unlimited": true}`, price))
		}
		for _, each := range []struct {
			terms, skus string
			shares      []int
		}{
			{`{"amount_off": 2}`, "cab", []int{1, 1, 0}},                        // Ties go to the earlier line.
			{`{"amount_off": 4}`, "abd", []int{1, 1, 2}},                        // The largest remainder is the last.
			{`{"percent_off": 15}`, "abd", []int{2, 1, 2}},                      // 5.55 is rounded down as a whole.
			{`{"percent_off": 50, "skus": ["d", "z"]}`, "ad", []int{0, 8}},      // Only what it covers.
			{`{"amount_off": 99, "skus": ["a", "b"]}`, "adb", []int{10, 0, 10}}, // No more than they cost.
			{`{"percent_off": 100}`, "ad", []int{10, 17}},
		} {
			s.putCoupon("X", each.terms)
			parts, lines, discount := []cartPart{usingCoupon("X")}, []cartPart{}, 0
			for i, sku := range each.skus {
				parts, lines = append(parts, line(string(sku), 1)), append(lines, cartPart{"discount": each.shares[i]})
				discount += each.shares[i]
			}
			s.order("ana", parts...).Want(201, asJSON(cartPart{"lines": lines, "discount": discount}))
		}

		s.putCoupon("X", `{"amount_off": 3}`)
		s.order("ana", line("free", 1), usingCoupon("X")).Want(201, `{"discount": 0, "total": 0}`)
		s.order("ana", line("a", 1), usingCoupon("X"), cartPart{"expected_total": 10}).Want(409, refusal("price_changed"))
		s.order("ana", line("a", 1), usingCoupon("X"), cartPart{"expected_total": 7}).Want(201)
		s.order("ana", line("a", 1)).Want(201, `{"coupon": null, "subtotal": 10, "discount": 0, "points": 0, "due": 10, "earned": 0, "replaces": null}`)
	})
}

func TestCouponRefusalsSayWhyAndRankAfterStock(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 5}`)
		s.item("cake", `{"unlimited": true}`)
		s.order("ana", line("tea", 6), usingCoupon("X")).Want(409, refusal("sold_out"))
		parts := []cartPart{line("tea", 1), line("cake", 9), usingCoupon("X")}
		hopeless := append([]cartPart{inPoints, {"expected_total": 1}}, parts...)
		s.order("ana", hopeless...).Want(404, refusal("coupon_not_found"))

		details := map[string]bool{}
		flaws := []string{
			`{"active": false}`, `{"starts_at": "2030-01-07T12:00:00.001Z"}`, `{"ends_at": "` + noon + `"}`,
			`{"skus": ["tea"], "min_total": 21}`, `{"skus": ["pie"]}`,
		}
		for _, flaw := range flaws {
			s.putCoupon("X", s.merge(cartPart{"amount_off": 1}, flaw))
			details[s.order("ana", hopeless...).Want(409, refusal("coupon_not_valid")).Text("detail")] = true
		}
		wantSame(t, "different details", len(details), len(flaws))

		s.putCoupon("X", `{"amount_off": 1, "skus": ["tea"], "min_total": 20, "max_uses": 2, "max_uses_per_customer": 1,
			"starts_at": "`+noon+`", "ends_at": "2030-01-07T12:00:00.001Z"}`)
		s.order("ana", hopeless...).Want(409, refusal("price_changed"))
		s.mustOrder("ana", parts...)
		s.order("ana", hopeless...).Want(409, refusal("coupon_used_up"))
		s.mustOrder("ben", parts...)
		s.order("cy", parts...).Want(409, refusal("coupon_used_up"))
		s.wantCouponUses("X", 2)
		s.wantStock("tea", 3, 0, 2)
	})
}

func TestCouponUseComesBackWhenItsOrderEnds(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		s.putCoupon("ONE", `{"amount_off": 4, "max_uses": 1, "max_uses_per_customer": 1}`)
		one := usingCoupon("ONE")
		s.post(s.mustOrder("ana", line("tea", 1), one, heldFor(60))+"/cancel", "").Want(200)
		expired := s.mustOrder("ana", line("tea", 1), one, heldFor(60))
		s.order("ben", line("tea", 1), one).Want(409, refusal("coupon_used_up"))
		s.clock.Advance(time.Minute)

		sale := s.mustOrder("ben", line("tea", 2), one)
		s.post(expired+"/confirm", `{"late": true}`).Want(409, refusal("coupon_used_up"))
		s.refund(sale, line("tea", 1)).Want(200)
		s.post(sale+"/refunds", `{"total": 18}`).Want(200, `{"status": "confirmed"}`)
		s.wantCouponUses("ONE", 1)
		s.refund(sale, line("tea", 1)).Want(200, `{"status": "refunded"}`)
		s.wantCouponUses("ONE", 0)

		s.putCoupon("ONE", `{"amount_off": 9, "max_uses": 1, "active": false}`)
		s.post(expired+"/confirm", `{"late": true}`).Want(200, `{"status": "confirmed", "discount": 4, "total": 16}`)
		s.wantCouponUses("ONE", 1)
	})
}

func TestCouponLimitsAndEarningSurviveARebuild(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.earnAt(5000)
		s.item("tea", `{"unlimited": true}`)
		s.putCoupon("TWO", `{"amount_off": 4, "skus": ["tea"], "max_uses": 2, "max_uses_per_customer": 1}`)
		s.topUp("ana", 6)
		hold := s.mustOrder("ana", line("tea", 1), usingCoupon("TWO"), spending(6), heldFor(60))
		s.post(s.owe("dee", 10)+"/cancel", undoSale).Want(200)
		s.rebuildIfInRedis()

		s.order("ana", line("tea", 1), usingCoupon("TWO")).Want(409, refusal("coupon_used_up"))
		s.order("ben", line("tea", 1), usingCoupon("TWO")).Want(201, `{"total": 16, "earned": 8}`)
		s.order("cy", line("tea", 1), usingCoupon("TWO")).Want(409, refusal("coupon_used_up"))
		s.post(hold+"/confirm", "").Want(200, `{"coupon": "TWO", "discount": 4, "points": 6, "due": 10, "earned": 5}`)
		s.wantOwed("dee", 10)
	})
}

func (s *store) rebuildIfInRedis() {
	s.t.Helper()
	if s.decider.by == "redis" {
		s.post("/rebuild", "").Want(200)
		for range s.servers { // Requests go to each in turn.
			tilltest.Eventually(s.t, "the server is back in Redis", func() bool {
				return s.get("").Matches(`{"status": {"decided_by": "redis"}}`)
			})
		}
	}
}

func TestRepeatWithOtherMoneyIsAnotherRequest(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.item("tea", `{"unlimited": true}`)
	s.putCoupon("X", `{"amount_off": 1, "max_uses": 1}`)
	first := s.postAs("k", "/orders", cart("ana", line("tea", 1), usingCoupon("X"))).Want(201)
	s.postAs("k", "/orders", cart("ana", line("tea", 1), usingCoupon(" x"))).Want(201, string(first.Body))
	for _, other := range []cartPart{usingCoupon("Y"), spending(1), {"payment_reference": "ch_1"}} {
		s.postAs("k", "/orders", cart("ana", line("tea", 1), usingCoupon("X"), other)).Want(422, refusal("key_reused"))
	}
	refunds := "/orders/" + first.Text("id") + "/refunds"
	s.postAs("r", refunds, `{"total": 1}`).Want(200)
	s.postAs("r", refunds, `{"total": 1}`).Want(200, `{"refunds": [{"total": 1}]}`)
	s.postAs("r", refunds, `{"total": 2}`).Want(422, refusal("key_reused"))
}

func TestCrowdGetsExactlyACouponsUsesWhileRedisIsKilled(t *testing.T) {
	t.Parallel()
	const buyers, atOnce, uses = 1000, 25, 100
	for _, d := range []decider{asyncInRedis, syncInRedis} {
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			s := newStore(t, newFleet(t, d), d, `{}`)
			s.item("tea", `{"unlimited": true}`)
			s.putCoupon("RUSH", fmt.Sprintf(`{"percent_off": 50, "max_uses": %d}`, uses))

			var winners atomic.Int64
			answers := make([]*tilltest.Response, buyers)
			race(atOnce, func(first int) *tilltest.Response {
				for i := first; i < buyers; i += atOnce {
					answers[i] = s.orderUntilDecided(fmt.Sprint("buyer ", i), line("tea", 1), usingCoupon("RUSH"))
					if answers[i].Status != 201 || winners.Add(1) != uses/3 {
						continue
					}
					s.stores.Redis.Kill()
					if d == asyncInRedis { // A sync shop does without.
						if err := s.stores.Redis.Restart(t.Context()); err != nil {
							t.Error(err)
						}
					}
				}
				return nil
			})
			wantSame(t, "answers", tallyOf(answers), tally{"ok": uses, "coupon_used_up": buyers - uses})
			s.wantCouponUses("RUSH", uses)
			s.get("/sales").Want(200, fmt.Sprintf(`{"data": [{"orders": %d, "total": %d}]}`, uses, uses*10))
			s.post("/audit", "").Want(200, `{"differences": []}`)
		})
	}
}

// orderUntilDecided repeats an order, with the customer as its key, while the outcome is unknown.
func (s *store) orderUntilDecided(customer string, parts ...cartPart) *tilltest.Response {
	for deadline := time.Now().Add(tilltest.Patience); ; time.Sleep(50 * time.Millisecond) {
		if answer := s.postAs(customer, "/orders", cart(customer, parts...)); answer.Status != 503 || time.Now().After(deadline) {
			return answer
		}
	}
}
