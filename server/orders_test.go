package server_test

import (
	"fmt"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

const noSuchOrder = "01b8f6a2-7c00-7d4e-9b1a-3f5c2e8d4a61"

func TestOrderIsConfirmedAtOnce(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 5}`)
		s.item("cake", `{"price": 35, "initial_stock": 1}`)
		s.topUp("ana", 100)

		placed := s.order("ana", line("tea", 2), line("cake", 1), inPoints, cartPart{"reference": "table 4"}).Want(201, `{
			"customer": "ana", "status": "confirmed", "payment": "points", "total": 75, "refunds": [],
			"lines": [
				{"sku": "tea", "quantity": 2, "unit_price": 20, "refunded": 0},
				{"sku": "cake", "quantity": 1, "unit_price": 35, "refunded": 0}],
			"reference": "table 4", "payment_reference": null, "business_date": "2030-01-07",
			"created_at": "2030-01-07T12:00:00Z", "confirmed_at": "2030-01-07T12:00:00Z", "expires_at": null}`)
		s.get("/orders/"+placed.Text("id")).Want(200, string(placed.Body))
		s.wantStock("tea", 3, 0, 2)
		s.wantStock("cake", 0, 0, 1)
		s.wantPoints("ana", 25)
	})
}

func TestLinesOfOneSKUAreMerged(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 5}`)
		s.item("cake", `{"initial_stock": 100, "limit_per_customer": 5}`)

		s.order("ana", line("tea", 3), line("tea", 3)).Want(409, refusalOf("tea", "sold_out"))
		s.order("ana", line("tea", 3), line("cake", 1), line("tea", 3), heldFor(60)).Want(409, refusalOf("tea", "sold_out"))
		s.order("ana", line("cake", 3), line("cake", 3)).Want(409, refusalOf("cake", "limit_reached"))
		s.order("ana", line("tea", 3), line("cake", 1), line("tea", 2)).
			Want(201, `{"lines": [{"sku": "tea", "quantity": 5}, {"sku": "cake", "quantity": 1}], "total": 120}`)
		s.wantStock("tea", 0, 0, 5)
	})
}

// The order starts out wrong in every way, with the gravest fault last, and is mended step by step.
func TestRefusalsRankAndChangeNothing(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("plenty", `{"initial_stock": 9, "limit_per_customer": 1}`)
		s.item("gone", `{}`)
		s.item("rationed", `{"limit_per_customer": 1}`)
		s.item("paused", `{"active": false}`)
		s.topUp("ana", 19)
		before := s.committed()

		parts := []cartPart{
			inPoints, line("plenty", 1), {"expected_total": 1},
			line("gone", 1), line("rationed", 2), line("paused", 1), line("missing", 1),
		}
		for _, want := range []string{
			refusalOf("missing", "item_not_found"), refusalOf("paused", "not_on_sale"), refusalOf("rationed", "limit_reached"),
			refusalOf("gone", "sold_out"), refusal("price_changed"), refusal("insufficient_points"),
		} {
			status := 409
			if strings.Contains(want, "not_found") {
				status = 404
			}
			s.order("ana", parts...).Want(status, want)
			s.order("ana", append([]cartPart{heldFor(60)}, parts...)...).Want(status, want)
			parts = parts[:len(parts)-1]
		}
		wantSame(t, "last event", s.committed(), before)
		s.wantStock("plenty", 9, 0, 0)
		s.wantPoints("ana", 19)
		s.mustOrder("ana", line("plenty", 1))
	})
}

func TestPricesStayOnTheOrder(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 9}`)
		sale := s.mustOrder("ana", line("tea", 2), cartPart{"expected_total": 40})
		hold := s.mustOrder("ana", line("tea", 2), heldFor(60))
		s.item("tea", `{"price": 15}`)

		for _, total := range []int{0, 29, 40} {
			s.order("ana", line("tea", 2), cartPart{"expected_total": total}).Want(409, refusal("price_changed"))
		}
		s.get(sale).Want(200, `{"total": 40, "lines": [{"unit_price": 20}]}`)
		s.post(hold+"/confirm", "").Want(200, `{"total": 40, "lines": [{"unit_price": 20}]}`)
	})
}

func TestTotalIsCapped(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		var hoard []cartPart
		for i := range 10 { // Together they would overflow 64 bits.
			s.item(fmt.Sprint("gem", i), `{"price": 1000000000000, "unlimited": true}`)
			hoard = append(hoard, line(fmt.Sprint("gem", i), 1_000_000))
		}
		s.item("pebble", `{"price": 1, "unlimited": true}`)

		s.order("ana", hoard...).Want(409, refusal("out_of_range"))
		s.order("ana", line("gem0", 1), line("pebble", 1)).Want(409, refusal("out_of_range"))
		s.order("ana", line("gem0", 1)).Want(201, `{"total": 1000000000000}`)
	})
}

func TestItemSellsOnlyWhileActiveAndWithinItsWindow(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		const window = `"starts_at": "2030-01-07T22:00:00+09:00", "ends_at": "2030-01-07T14:00:00Z"`
		s.item("shoe", `{"initial_stock": 9, `+window+`}`)
		wantClosed := func(sold int) {
			t.Helper()
			s.get("/items/shoe").Want(200, `{"purchasable": false}`)
			early := race(10, func(int) *tilltest.Response { return s.order("ana", line("shoe", 1)) })
			wantSame(t, "answers", tallyOf(early), tally{"not_on_sale": 10})
			s.order("ana", line("shoe", 1), heldFor(60)).Want(409, refusalOf("shoe", "not_on_sale"))
			s.wantStock("shoe", 9-sold, 0, sold)
		}

		s.clock.Set(t, "2030-01-07T12:59:59.999Z")
		wantClosed(0)
		s.clock.Set(t, "2030-01-07T13:00:00Z")
		s.wantSoon("/items", `{"data": [{"purchasable": true}]}`)
		s.mustOrder("ana", line("shoe", 1))

		s.item("shoe", `{"active": false, `+window+`}`)
		wantClosed(1)
		s.item("shoe", `{`+window+`}`)

		s.clock.Set(t, "2030-01-07T13:59:59.999Z")
		hold := s.mustOrder("ana", line("shoe", 1), heldFor(60))
		s.clock.Set(t, "2030-01-07T14:00:00Z")
		s.post(hold+"/confirm", "").Want(200, `{"status": "confirmed"}`)
		wantClosed(2)
	})
}

func TestRacingCartsAreAllOrNothing(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("left", `{"initial_stock": 10}`)
		s.item("right", `{"initial_stock": 15}`)
		orders := race(40, func(i int) *tilltest.Response {
			skus := []string{"left", "right", "left"}[i%2:]
			return s.order(fmt.Sprint("buyer", i), line(skus[0], 1), line(skus[1], 1))
		})
		wantSame(t, "answers", tallyOf(orders), tally{"ok": 10, "sold_out": 30})
		s.wantStock("left", 0, 0, 10)
		s.wantStock("right", 5, 0, 10)
	})
}

func TestUnknownOrderIsNotFound(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 1}`)
		id := s.order("ana", line("tea", 1)).Want(201).Text("id")
		for _, wrong := range []string{noSuchOrder, "00000000-0000-0000-0000-000000000000", "17", "%ED%95%9C", "x" + id + "y"} {
			s.get("/orders/"+wrong).Want(404, refusal("order_not_found"))
			for action, body := range map[string]string{
				"/confirm": `{"late": true}`, "/extend": `{"hold_seconds": 1}`, "/cancel": ``,
				"/refunds": `{"lines": [{"sku": "tea", "quantity": 1}]}`,
			} {
				s.post("/orders/"+wrong+action, body).Want(404, refusal("order_not_found"))
			}
		}
		s.get("/orders/"+strings.ToUpper(id)).Want(200, `{"id": "`+id+`"}`)
	})
}
