package server_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func TestTurnsNeedNoRequest(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 1, `+dropTimes+`}`)
		s.joinAll(fans(2), line("shoe", 1))
		before := s.committed()
		// The feed is read from the ledger, so asking it starts no step.
		wantEvent := func(pattern string) {
			t.Helper()
			s.get(fmt.Sprintf("/events?after=%d&wait=30&limit=1", before)).Want(200, `{"data": [`+pattern+`]}`)
			before++
		}

		s.clock.Set(t, dropStart)
		wantEvent(`{"type": "order.held", "actor": null, "data": {"status": "held", "expires_at": "2030-01-07T13:10:00Z", "ticket": null}}`)
		s.clock.Advance(10 * time.Minute)
		wantEvent(`{"type": "order.expired"}`)
		wantEvent(`{"type": "order.held", "data": {"expires_at": "2030-01-07T13:20:00Z"}}`)
		s.get("/items/shoe").Want(200, `{"available": 0, "held": 1, "waiting": 0, "turns": 2}`)
	})
}

// One step gives only so many turns, to only so many lines, which must not show.
func TestManyTurnsComeTogether(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		const lines, longest = 18, 280
		s.item("shoe", fmt.Sprintf(`{"initial_stock": %d, %s}`, longest-1, dropTimes))
		s.joinAll(fans(longest), line("shoe", 1))
		for i := range lines {
			s.item(fmt.Sprint("size-", i), `{"initial_stock": 1, `+dropTimes+`}`)
			s.join("ana", line(fmt.Sprint("size-", i), 1))
		}
		before := s.committed()

		s.clock.Set(t, dropStart)
		s.get(fmt.Sprintf("/events?after=%d&wait=30", before+lines+longest-2)).Want(200, `{"data": [{"type": "order.held"}]}`)
		s.get("/items/shoe").Want(200, fmt.Sprintf(`{"available": 0, "waiting": 1, "turns": %d}`, longest-1))
		byLot := s.sql(t, `SELECT customer FROM till.records JOIN till.shops s ON number = shop
			WHERE s.id = $1 AND type = 'order.waiting' AND customer <> 'ana' ORDER BY (detail -> 'wait' ->> 'lot')::bigint`, s.id)
		served := slices.DeleteFunc(s.customersOf("order.held", before), func(customer string) bool { return customer == "ana" })
		wantSame(t, "turns", served, byLot[:longest-1])
	})
}

func TestOnlyASmallerOrderOvertakesWhileNothingIsKept(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"keep_seconds": 0}`)
		ana := s.join("ana", line("shoe", 3))
		s.join("ben", line("shoe", 3))
		s.join("cem", line("shoe", 2))
		s.join("dee", line("shoe", 1))
		eve := s.join("eve", line("shoe", 2))
		before := s.committed()

		s.addStock("shoe", 2)
		s.wantTurns(before, "cem")
		s.wantPlace(ana, 1)
		s.addStock("shoe", 5)
		s.wantTurns(before, "cem", "ana", "dee")
		s.wantPlace(eve, 2)

		s.wantStock("shoe", 1, 6, 0)
		s.mustOrder("passer-by", line("shoe", 1)) // It is enough for nobody in line.
		s.addStock("shoe", 5)
		s.wantTurns(before, "cem", "ana", "dee", "ben", "eve")
	})
}

func TestSmallOrderIsFoundBehindManyLargeOnes(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"keep_seconds": 0}`)
		s.joinAll(fans(300), line("shoe", 2))
		ana := s.join("ana", line("shoe", 1))
		s.wantPlace(ana, 301)
		s.addStock("shoe", 1)
		s.awaitTurn(ana)
		s.get("/items/shoe").Want(200, `{"available": 0, "waiting": 300}`)
	})
}

func TestLineWaitsForTheOrderThatMaxHeldStops(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 20, "max_held": 3}`)
		first := s.mustOrder("first", line("shoe", 2), heldFor(600))
		s.order("second", line("shoe", 2), heldFor(600)).Want(409, refusalOf("shoe", "must_wait"))
		s.mustOrder("cash", line("shoe", 4)) // It holds nothing, and nobody is waiting.
		before := s.committed()

		ana, ben, cem := s.join("ana", line("shoe", 2)), s.join("ben", line("shoe", 1)), s.join("cem", line("shoe", 3))
		s.order("passer-by", line("shoe", 1)).Want(409, refusalOf("shoe", "must_wait"))
		s.order("passer-by", line("shoe", 15)).Want(409, refusal("sold_out"))
		s.order("passer-by", line("shoe", 1), cartPart{"coupon": "unknown"}).Want(409, refusal("must_wait"))
		s.wantPlace(ben, 2)
		s.wantStock("shoe", 14, 2, 4)

		s.post(first+"/confirm", "").Want(200)
		s.wantTurns(before, "ana", "ben")
		s.post(ana.order+"/confirm", "").Want(200)
		s.wantPlace(cem, 1)
		s.editShoe(`{"max_held": 4}`)
		s.wantTurns(before, "ana", "ben", "cem")
	})
}

func TestLineMovesWhenTheOrderThatMaxHeldStopsLeaves(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("pass", `{"unlimited": true, "max_held": 3}`)
		s.mustOrder("first", line("pass", 2), heldFor(600))
		ana := s.join("ana", line("pass", 2))
		s.join("ben", line("pass", 2), waitingFor(60))
		cem := s.join("cem", line("pass", 1))
		s.leave(ana)
		s.wantPlace(cem, 2)
		s.clock.Advance(time.Minute)
		s.awaitTurn(cem)
	})
}

// Passers-by ask at the very moment when a unit becomes free.
func TestNobodyPassesTheLineHoweverUnitsBecomeFree(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		held := func(sku string) string { return s.mustOrder("owner", line(sku, 1), heldFor(60)) }
		sold := func(sku string) string { return s.mustOrder("owner", line(sku, 1)) }
		for _, way := range []struct {
			sku  string
			take func(sku string) (order string)
			free func(sku, order string)
		}{
			{"cancelled", held, func(_, order string) { s.post(order+"/cancel", "") }},
			{"expired", held, func(_, _ string) { s.clock.Advance(time.Minute) }},
			{"refunded", sold, func(sku, order string) { s.refund(order, line(sku, 1)) }},
			{"added", sold, func(sku, _ string) { s.post("/items/"+sku+"/stock", `{"add": 1}`) }},
			{"counted", sold, func(sku, _ string) { s.post("/items/"+sku+"/stock", `{"set": 1}`) }},
			{"restocked", sold, func(_, _ string) { s.clock.Advance(12 * time.Hour) }},
		} {
			s.item(way.sku, `{"initial_stock": 1, "restock_to": 1}`)
			order := way.take(way.sku)
			ana := s.join("ana", line(way.sku, 1), waitingFor(86_400))
			answers := race(7, func(i int) *tilltest.Response {
				if i == 3 {
					way.free(way.sku, order)
				}
				return s.order(fmt.Sprint("passer-by-", i), line(way.sku, 1))
			})
			counts := tallyOf(answers)
			wantSame(t, fmt.Sprint("refusals among ", counts, " for ", way.sku), counts["sold_out"]+counts["must_wait"], len(answers))
			s.awaitTurn(ana)
		}
	})
}

func TestNoCartExchangeOrLateConfirmationPassesTheLine(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 2}`)
		s.item("sock", `{"initial_stock": 9}`)
		late, bought := s.mustOrder("late", line("shoe", 1), heldFor(1)), s.order("ben", line("shoe", 1)).Want(201).Text("id")
		s.clock.Advance(time.Second)
		s.editShoe(`{"max_held": 1}`)
		blocker := s.mustOrder("blocker", line("shoe", 1), heldFor(600))
		ana := s.join("ana", line("shoe", 1))

		exchange := cartPart{"replaces": cartPart{"order_id": bought, "lines": []cartPart{line("shoe", 1)}}}
		s.order("ben", line("shoe", 1), exchange).Want(409, refusalOf("shoe", "must_wait"))
		s.addStock("shoe", 5)
		s.post(late+"/confirm", `{"late": true}`).Want(409, refusalOf("shoe", "must_wait"))
		s.order("cem", line("sock", 1), line("shoe", 1)).Want(409, refusalOf("shoe", "must_wait"))
		s.order("cem", line("shoe", 1), line("sock", 10)).Want(409, refusalOf("sock", "sold_out"))

		s.post(blocker+"/confirm", "").Want(200)
		s.awaitTurn(ana)
		s.post(late+"/confirm", `{"late": true}`).Want(200)
	})
}

func TestItemThatBecomesUnlimitedServesItsWholeLine(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{}`)
		waiters := s.joinAll(fans(3), line("shoe", 2))
		before := s.committed()
		s.editShoe(`{"unlimited": true}`)
		s.wantTurns(before, fans(3)...)
		s.editShoe(`{"unlimited": false}`)
		s.leave(waiters...)
		s.wantStock("shoe", 0, 0, 0)
	})
}

func TestLineOfAnInactiveItemStandsStill(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{}`)
		ana, ben := s.join("ana", line("shoe", 1)), s.join("ben", line("shoe", 1), waitingFor(60))
		s.editShoe(`{"active": false}`)
		s.addStock("shoe", 2)
		before := s.committed()
		s.clock.Advance(time.Minute)
		s.get(fmt.Sprintf("/events?after=%d&wait=30", before)).Want(200, `{"data": [{"type": "order.left"}]}`)
		s.poll(ben).Want(200, `{"status": "expired"}`)
		s.wantPlace(ana, 1)
		s.wantStock("shoe", 2, 0, 0)

		s.editShoe(`{"active": true}`)
		s.awaitTurn(ana)
	})
}

func TestWaitEndsAtItsTimeOrWithTheSale(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"ends_at": "2030-01-07T12:30:00Z"}`)
		ana, ben := s.join("ana", line("shoe", 1), waitingFor(60)), s.join("ben", line("shoe", 1))
		s.clock.Advance(time.Minute - time.Millisecond)
		s.wantPlace(ben, 2)
		before := s.committed()

		const left = `{"data": [{"type": "order.left", "actor": null, "data": {"status": "expired"}}]}`
		s.clock.Advance(time.Millisecond)
		s.get(fmt.Sprintf("/events?after=%d&wait=30", before)).Want(200, left)
		s.get(ana.order).Want(200, `{"status": "expired", "place": null}`)
		s.wantPlace(ben, 1)

		s.clock.Set(t, "2030-01-07T12:30:00Z")
		s.get(fmt.Sprintf("/events?after=%d&wait=30", before+1)).Want(200, left)
		s.addStock("shoe", 1)
		s.post(ben.order+"/confirm", `{"late": true}`).Want(409, wrongStatus("expired"))
		s.get("/items/shoe").Want(200, `{"available": 1, "waiting": 0, "turns": 0}`)
	})
}

func TestMassOfEndedWaitsDelaysNoHoldsExpiry(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"ends_at": "2030-01-07T12:01:00Z"}`)
		s.item("boot", `{}`)
		s.item("sock", `{"initial_stock": 1}`)
		const each = 300
		shoes, boots := s.joinAll(fans(each), line("shoe", 1)), s.joinAll(fans(each), line("boot", 1), waitingFor(60))
		s.mustOrder("ana", line("sock", 1), heldFor(61))
		before := s.committed()

		s.clock.Advance(61 * time.Second)
		s.addStock("boot", 1) // Too late for them all, though some are still in line.
		for _, last := range []waiter{shoes[each-1], boots[each-1]} {
			s.poll(last).Want(200, `{"status": "expired", "place": null, "retry_after": null}`)
		}
		s.awaitEmptyLine("shoe")
		s.awaitEmptyLine("boot")
		s.wantStock("boot", 1, 0, 0)
		wantSame(t, "waits that ended", len(s.customersOf("order.left", before)), 2*each)
		if at := slices.Index(column[string](s.feed(before), "type"), "order.expired"); at < 0 || at >= each {
			t.Errorf("the hold's expiry is event %d of the mass", at)
		}
	})
}
