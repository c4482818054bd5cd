package server_test

import (
	"fmt"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func TestOrderThatMayWaitIsHeldAtOnceIfItCanBe(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 2}`)
		s.order("plain", line("shoe", 1), heldFor(60)).Want(201, `{"place": null, "ticket": null}`)
		ana := waiterOf(s.offerToWait("ana", line("shoe", 1)).Want(201, `{"status": "held", "place": null, "expires_at": "2030-01-07T12:10:00Z"}`))
		s.poll(ana).Want(200, `{"status": "held", "place": null, "waiting": 0, "expires_at": "2030-01-07T12:10:00Z"}`)
		s.get("/items/shoe").Want(200, `{"available": 0, "held": 2, "waiting": 0, "turns": 0, "line_opens_at": null, "max_held": null}`)
	})
}

func TestJoiningTakesAllButStockAndLeavingGivesItBack(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 1, "limit_per_customer": 2, "limit_group": "drop"}`)
		s.item("boot", `{"initial_stock": 9, "limit_per_customer": 2, "limit_group": "drop"}`)
		s.send("PUT", "/coupons/mine", `{"amount_off": 10, "max_uses": 1}`).Want(201)
		s.topUp("ana", 50)

		for _, leave := range []func(waiter){func(w waiter) { s.leave(w) }, func(waiter) { s.clock.Advance(time.Minute) }} {
			before := s.committed()
			ana := s.join("ana", line("shoe", 2), inPoints, cartPart{"coupon": "mine"}, waitingFor(60))
			s.get("/items/shoe").Want(200, `{"available": 1, "held": 0, "waiting": 1}`)
			s.wantPoints("ana", 20)
			s.get("/coupons/mine").Want(200, `{"uses": 1}`)
			s.order("ana", line("boot", 1)).Want(409, refusal("limit_reached"))

			leave(ana)
			s.get(fmt.Sprintf("/events?after=%d&wait=30", before+1)).Want(200)
			s.feed(before).Want(200, `{"data": [{"type": "order.waiting", "data": {"status": "waiting", "place": null, "ticket": null}},
				{"type": "order.left", "data": {"place": null, "ticket": null}}]}`)
			s.get("/items/shoe").Want(200, `{"available": 1, "held": 0, "waiting": 0, "turns": 0}`)
			s.wantPoints("ana", 50)
			s.get("/coupons/mine").Want(200, `{"uses": 0}`)
		}
		s.mustOrder("ana", line("boot", 2))
	})
}

func TestTurnIsAHoldAtThePriceOfJoining(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"limit_per_customer": 2}`)
		s.topUp("ana", 50)
		joined := s.offerToWait("ana", line("shoe", 2), inPoints, waitingFor(2_592_000)).
			Want(201, `{"status": "waiting", "place": 1, "total": 40, "expires_at": "2030-02-06T12:00:00Z"}`)
		ana := waiterOf(joined)
		s.get(ana.order).Want(200, string(joined.Body))
		s.get("/orders?status=waiting").Want(200, `{"data": [`+string(joined.Body)+`]}`)

		s.editShoe(`{"price": 99}`)
		s.clock.Set(t, "2030-01-09T12:00:00Z")
		s.addStock("shoe", 2)
		s.awaitTurn(ana)
		s.get(ana.order).Want(200, `{"status": "held", "place": null, "total": 40, "ticket": "`+ana.ticket+`",
			"created_at": "`+noon+`", "expires_at": "2030-01-09T12:10:00Z"}`)
		s.get("/items/shoe").Want(200, `{"available": 0, "held": 2, "waiting": 0, "turns": 1}`)
		s.get("/orders?status=waiting").Want(200, `{"data": []}`)

		s.clock.Advance(time.Minute)
		s.post(ana.order+"/extend", `{"hold_seconds": 86400}`).Want(200, `{"expires_at": "2030-01-10T12:00:00Z"}`)
		s.post(ana.order+"/confirm", "").Want(200, `{"status": "confirmed", "total": 40, "business_date": "2030-01-09"}`)
		s.wantStock("shoe", 0, 0, 2)
		s.wantPoints("ana", 10)
		s.post(ana.order+"/cancel", undoSale).Want(200, `{"status": "refunded"}`)
		s.wantStock("shoe", 2, 0, 0)
	})
}

func TestEveryOtherRefusalStandsForAnOrderThatMayWait(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"limit_per_customer": 3, "max_held": 2}`)
		s.item("paused", `{"active": false, `+dropTimes+`}`)
		s.item("ended", `{"ends_at": "`+noon+`"}`)
		s.item("lineless", `{"starts_at": "`+dropStart+`"}`)
		s.item("unopened", `{"line_opens_at": "2030-01-07T12:00:00.001Z", "starts_at": "`+dropStart+`"}`)
		s.send("PUT", "/coupons/shared", `{"amount_off": 1, "max_uses": 2}`).Want(201)
		s.send("PUT", "/coupons/open", `{"amount_off": 1}`).Want(201)

		for _, sku := range []string{"paused", "ended", "lineless", "unopened"} {
			s.offerToWait("ana", line(sku, 1)).Want(409, refusalOf(sku, "not_on_sale"))
		}
		s.offerToWait("ana", line("sock", 1)).Want(404, refusal("item_not_found"))
		s.offerToWait("ana", line("shoe", 4)).Want(409, refusal("limit_reached"))
		s.offerToWait("ana", line("shoe", 3)).Want(409, refusal("out_of_range"))
		s.offerToWait("ana", line("shoe", 1), cartPart{"expected_total": 19}).Want(409, refusal("price_changed"))
		s.offerToWait("ana", line("shoe", 1), inPoints).Want(409, refusal("insufficient_points"))
		s.offerToWait("ana", line("shoe", 1), cartPart{"coupon": "shared"}).Want(409, refusal("coupon_not_valid"))
		s.get("/items/shoe").Want(200, `{"waiting": 0}`)

		s.join("ana", line("shoe", 1), cartPart{"coupon": "open"})
		s.addStock("shoe", 2)
		s.offerToWait("ben", line("shoe", 1), cartPart{"coupon": "shared"}).Want(201, `{"status": "held", "total": 19}`)

		s.clock.Advance(time.Millisecond)
		s.order("ana", line("unopened", 1), heldFor(60)).Want(409, refusal("not_on_sale"))
		s.offerToWait("ana", line("unopened", 1)).Want(201, `{"status": "waiting", "place": null}`)
	})
}

func TestCustomerHasOneWaitingOrderForAnItem(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{}`)
		s.item("boot", `{}`)
		answers := race(6, func(i int) *tilltest.Response { return s.offerToWait("ana", line("shoe", 1+i%2)) })
		wantSame(t, "answers", tallyOf(answers), tally{"ok": 1, "limit_reached": 5})
		boot := s.join("ana", line("boot", 1))

		s.addStock("boot", 1)
		s.awaitTurn(boot)
		again := s.join("ana", line("boot", 1))
		s.poll(boot).Want(200, `{"status": "held"}`)
		s.leave(boot)
		s.awaitTurn(again)
		s.poll(boot).Want(200, `{"status": "cancelled"}`)
	})
}

func TestRepeatOfAJoinShowsItAsItWas(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{}`)
		ana := s.join("ana", line("shoe", 1))
		body := cart("ben", line("shoe", 1), patiently)
		first := s.postAs("cart", "/orders", body).Want(201, `{"place": 2}`)
		s.leave(ana)
		s.postAs("cart", "/orders", body).Want(201, string(first.Body))
		s.get(waiterOf(first).order).Want(200, `{"place": 1}`)
		s.postAs("cart", "/orders", cart("ben", line("shoe", 1), patiently, waitingFor(1))).Want(422, refusal("key_reused"))
		s.get("/items/shoe").Want(200, `{"waiting": 1}`)
	})
}

func TestWhatAWaitingOrderAllows(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{}`)
		ana, ben, cem := s.join("ana", line("shoe", 1)), s.join("ben", line("shoe", 1)), s.join("cem", line("shoe", 1), waitingFor(1))
		for _, refused := range [][2]string{
			{"/confirm", ``}, {"/confirm", `{"late": true}`}, {"/extend", `{"hold_seconds": 60}`},
			{"/refunds", `{"lines": [{"sku": "shoe", "quantity": 1}]}`}, {"/refunds", `{"total": 1}`},
			{"/cancel", `{"if_status": "held"}`}, {"/cancel", `{"if_status": "confirmed"}`},
		} {
			s.post(ana.order+refused[0], refused[1]).Want(409, wrongStatus("waiting"))
		}
		for range 2 {
			s.post(ana.order+"/cancel", `{"if_status": "waiting"}`).Want(200, `{"status": "cancelled"}`)
		}

		s.clock.Advance(time.Second)
		s.addStock("shoe", 2)
		s.awaitTurn(ben)
		s.post(ben.order+"/cancel", `{"if_status": "waiting"}`).Want(409, wrongStatus("held"))
		s.post(cem.order+"/confirm", `{"late": true}`).Want(409, wrongStatus("expired"))

		s.clock.Advance(10 * time.Minute)
		s.post(ben.order+"/confirm", `{"late": true}`).Want(200, `{"status": "confirmed"}`)
		s.wantStock("shoe", 1, 0, 1)
	})
}

func TestBadInputAboutTheLine(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.item("shoe", `{}`)
	s.item("boot", `{}`)
	for _, parts := range [][]cartPart{
		{line("shoe", 1), waitingFor(0)},
		{line("shoe", 1), waitingFor(2_592_001)},
		{line("shoe", 1), {"hold_seconds": nil}},
	} {
		s.offerToWait("ana", parts...).Want(400, refusal("invalid_request"))
	}
	for _, parts := range [][]cartPart{{line("shoe", 11)}, {line("shoe", 6), line("shoe", 5)}, {line("shoe", 1), line("boot", 1)}} {
		s.offerToWait("ana", parts...).Want(409, refusal("cannot_wait"))
	}
	s.join("ana", line("shoe", 5), line("shoe", 5))

	for _, fields := range []string{
		`"max_held": 0`, `"keep_seconds": -1`, `"keep_seconds": 2592001`, `"waitlist": ""`, `"line_opens_at": "soon"`, `"line_opens_at": "` + noon + `"`,
		`"line_opens_at": "` + noon + `", "starts_at": "` + noon + `"`,
	} {
		s.send("PUT", "/items/shoe", `{"name": "Shoe", "price": 1, `+fields+`}`).Want(400, refusal("invalid_request"))
		s.send("PATCH", "/items/shoe", `{`+fields+`}`).Want(400, refusal("invalid_request"))
	}
	s.send("PUT", "/items/shoe", `{"name": "Shoe", "price": 1, "waiting": 7, "turns": 7}`).Want(200, `{"waiting": 1, "turns": 0}`)
}
