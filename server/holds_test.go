package server_test

import (
	"fmt"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func TestHoldTakesStockAndPointsUntilItIsConfirmed(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 2}`)
		s.topUp("ana", 50)
		held := s.order("ana", line("shoe", 2), inPoints, heldFor(60)).
			Want(201, `{"status": "held", "expires_at": "2030-01-07T12:01:00Z", "confirmed_at": null}`)
		order := "/orders/" + held.Text("id")
		s.get(order).Want(200, string(held.Body))
		s.wantStock("shoe", 0, 2, 0)
		s.wantPoints("ana", 10)
		s.order("ben", line("shoe", 1)).Want(409, refusal("sold_out"))

		s.item("shoe", `{"active": false}`)
		s.clock.Advance(time.Minute - time.Millisecond)
		confirmed := s.post(order+"/confirm", `{"payment_reference": "ch_1"}`).Want(200, `{"status": "confirmed",
			"payment_reference": "ch_1", "created_at": "2030-01-07T12:00:00Z", "confirmed_at": "2030-01-07T12:00:59.999Z", "expires_at": null}`)

		s.clock.Advance(time.Hour)
		s.post(order+"/confirm", `{"payment_reference": "ch_2", "late": true, "exclusive": false}`).Want(200, string(confirmed.Body))
		s.wantStock("shoe", 0, 0, 2)
		s.wantPoints("ana", 10)
	})
}

func TestCancelledHoldGivesEverythingBack(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 2}`)
		s.topUp("ana", 50)
		order := s.mustOrder("ana", line("shoe", 2), inPoints, heldFor(60))

		s.post(order+"/cancel", `{"if_status": "held"}`).Want(200, `{"status": "cancelled", "refunds": [], "confirmed_at": null}`)
		s.wantStock("shoe", 2, 0, 0)
		s.wantPoints("ana", 50)
	})
}

func TestHoldExpiresWithoutARequest(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 2, "limit_per_customer": 2}`)
		s.topUp("ana", 50)
		s.mustOrder("ana", line("shoe", 2), inPoints, heldFor(60))
		before := s.committed()

		s.clock.Advance(time.Minute)
		s.get(fmt.Sprintf("/events?after=%d&wait=30", before)).Want(200,
			`{"data": [{"type": "order.expired", "data": {"status": "expired", "expires_at": "2030-01-07T12:01:00Z"}}]}`)
		s.wantStock("shoe", 2, 0, 0)
		s.wantPoints("ana", 50)
		s.mustOrder("ana", line("shoe", 2), inPoints)
	})
}

func TestHoldThatExpiresWhileEveryServerIsDownIsReleasedOnce(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 2}`)
		s.topUp("ana", 50)
		s.mustOrder("ana", line("shoe", 2), inPoints, heldFor(60))
		before := s.committed()

		s.stop()
		s.clock.Advance(time.Hour)
		s.start(tilltest.ForPackage(t), s.decider)

		const once = `{"data": [{"type": "order.expired"}]}`
		s.get(fmt.Sprintf("/events?after=%d&wait=30", before)).Want(200, once)
		s.wantStock("shoe", 2, 0, 0)
		s.wantPoints("ana", 50)
		s.feed(before).Want(200, once)
	})
}

// One step expires only so many holds, which must not show.
func TestManyHoldsExpireTogether(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		const holds = 600
		s.item("shoe", `{"initial_stock": 600}`)
		s.crowd(holds, func(i int) (key, body string) { return fmt.Sprint(i), cart("ana", line("shoe", 1), heldFor(60)) })
		s.wantStock("shoe", 0, holds, 0)
		last := column[string](s.get("/orders?limit=1"), "id")[0]

		s.clock.Advance(time.Minute)
		s.post("/orders/"+last+"/confirm", "").Want(409, wrongStatus("expired"))
		tilltest.Eventually(t, "every hold has expired", func() bool { return s.committed() == 1+2*holds })
		s.wantStock("shoe", holds, 0, 0)
	})
}

func TestExtensionCountsFromNowAndEndsADayAfterPlacement(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 2}`)
		long, short := s.mustOrder("ana", line("shoe", 1), heldFor(60)), s.mustOrder("ben", line("shoe", 1), heldFor(86_400))

		s.clock.Advance(50 * time.Second)
		s.post(long+"/extend", `{"hold_seconds": 600}`).Want(200, `{"status": "held", "expires_at": "2030-01-07T12:10:50Z"}`)
		s.post(short+"/extend", `{"hold_seconds": 10}`).Want(200, `{"expires_at": "2030-01-07T12:01:00Z"}`)
		s.clock.Set(t, "2030-01-07T12:10:00Z")
		s.wantStock("shoe", 1, 1, 0)

		s.post(long+"/extend", `{"hold_seconds": 86400}`).Want(200, `{"expires_at": "2030-01-08T12:00:00Z"}`)
		s.clock.Set(t, "2030-01-08T12:00:00Z")
		s.post(long+"/extend", `{"hold_seconds": 60}`).Want(409, wrongStatus("expired"))
		s.wantStock("shoe", 2, 0, 0)
	})
}

func TestLateConfirmationTakesEverythingAgain(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 2, "limit_per_customer": 2}`)
		s.topUp("ana", 40)
		order := s.mustOrder("ana", line("shoe", 2), inPoints, heldFor(60))
		confirmLate := func() *tilltest.Response {
			return s.post(order+"/confirm", `{"late": true, "payment_reference": "ch_1"}`)
		}
		s.clock.Advance(time.Minute)
		s.post(order+"/confirm", "").Want(409, wrongStatus("expired"))

		for customer, code := range map[string]string{"ana": "limit_reached", "ben": "sold_out"} {
			rival := s.mustOrder(customer, line("shoe", 1))
			confirmLate().Want(409, refusalOf("shoe", code))
			s.post(rival+"/cancel", undoSale).Want(200)
		}
		s.topUp("ana", -1)
		confirmLate().Want(409, refusal("insufficient_points"))
		s.topUp("ana", 1)
		s.get(order).Want(200, `{"status": "expired", "payment_reference": null}`)

		s.item("shoe", `{"price": 99, "limit_per_customer": 2, "ends_at": "2030-01-08T00:00:00Z"}`)
		s.clock.Set(t, "2030-01-10T12:00:00Z")
		for _, response := range race(6, func(int) *tilltest.Response { return confirmLate() }) {
			response.Want(200, `{"status": "confirmed", "total": 40, "payment_reference": "ch_1", "business_date": "2030-01-10"}`)
		}
		s.wantStock("shoe", 0, 0, 2)
		s.wantPoints("ana", 0)
	})
}

func TestWhatEachStatusAllows(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 100}`)
		const no = ""
		statuses := [5]string{"held", "confirmed", "cancelled", "expired", "refunded"}
		for _, c := range []struct {
			action, body string
			becomes      [5]string
		}{
			{"/confirm", ``, [5]string{"confirmed", "confirmed", no, no, no}},
			{"/confirm", `{"late": true}`, [5]string{"confirmed", "confirmed", no, "confirmed", no}},
			{"/extend", `{"hold_seconds": 600}`, [5]string{"held", no, no, no, no}},
			{"/cancel", ``, [5]string{"cancelled", no, "cancelled", "expired", "refunded"}},
			{"/cancel", `{"if_status": "held"}`, [5]string{"cancelled", no, "cancelled", "expired", "refunded"}},
			{"/cancel", `{"if_status": "confirmed"}`, [5]string{no, "refunded", "cancelled", "expired", "refunded"}},
			{"/refunds", `{"lines": [{"sku": "tea", "quantity": 1}]}`, [5]string{no, "refunded", no, no, no}},
		} {
			var orders [5]string
			for i, seconds := range []any{600, nil, 600, 1, nil} {
				orders[i] = s.mustOrder("ana", line("tea", 1), cartPart{"hold_seconds": seconds})
			}
			s.post(orders[2]+"/cancel", "").Want(200)
			s.post(orders[4]+"/cancel", undoSale).Want(200)
			s.clock.Advance(time.Second)

			for i, order := range orders {
				if response := s.post(order+c.action, c.body); c.becomes[i] == no {
					response.Want(409, wrongStatus(statuses[i]))
					wantSame(t, "status after a refusal", s.get(order).Text("status"), statuses[i])
				} else {
					response.Want(200, `{"status": "`+c.becomes[i]+`"}`, string(s.get(order).Body))
				}
			}
		}
	})
}

func TestAbandonedCartCancelNeverUndoesAPayment(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 20}`)
		paid := s.mustOrder("ana", line("shoe", 1), heldFor(60))
		s.post(paid+"/confirm", "").Want(200)
		s.post(paid+"/cancel", `{"if_status": "held"}`).Want(409, wrongStatus("confirmed"))
		s.get(paid).Want(200, `{"status": "confirmed"}`)

		sold := 1
		for range 10 {
			order := s.mustOrder("ben", line("shoe", 1), heldFor(60))
			both := race(2, func(i int) *tilltest.Response {
				return s.post(order+[]string{"/confirm", "/cancel"}[i], []string{``, `{"if_status": "held"}`}[i])
			})
			wantSame(t, "answers", tallyOf(both), tally{"ok": 1, "wrong_status": 1})
			if both[0].Status == 200 {
				sold++
			}
		}
		s.wantStock("shoe", 20-sold, 0, sold)
	})
}

func TestRacingRepeatsOfConfirmAndCancelActOnce(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 5}`)
		s.topUp("ana", 100)
		paid, dropped := s.mustOrder("ana", line("shoe", 2), inPoints, heldFor(60)), s.mustOrder("ana", line("shoe", 3), inPoints, heldFor(60))
		before := s.committed()

		for i, path := range []string{paid + "/confirm", dropped + "/cancel", paid + "/cancel"} {
			body := []string{"", "", undoSale}[i]
			wantSame(t, path, tallyOf(race(8, func(int) *tilltest.Response { return s.post(path, body) })), tally{"ok": 8})
		}
		wantSame(t, "events", column[string](s.feed(before), "type"), []string{"order.confirmed", "order.cancelled", "order.refunded"})
		s.wantStock("shoe", 5, 0, 0)
		s.wantPoints("ana", 100)
	})
}
