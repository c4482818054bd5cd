package server_test

import (
	"testing"

	"till/internal/service/tilltest"
)

func TestAnOrderHasNoMoreOfAnItemThanItsLimitForEach(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("seat", `{"initial_stock": 4, "limit_per_order": 2}`)
		tooMany := refusalOf("seat", "limit_reached")
		s.order("ana", line("seat", 3)).Want(409, tooMany)
		s.order("ana", line("seat", 2), line("seat", 1)).Want(409, tooMany)
		first := s.mustOrder("ana", line("seat", 2))
		s.mustOrder("ana", line("seat", 2))
		s.order("ben", line("seat", 3), heldFor(60), cartPart{"wait_seconds": 60}).Want(409, tooMany)
		s.order("ana", line("seat", 3), replacing(first, line("seat", 2))).Want(409, tooMany)
		s.wantStock("seat", 0, 0, 4)
	})
}

func TestAPutKeepsTheLimitForEachOrderUnlessItGivesOne(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		put := func(more string) *tilltest.Response {
			return s.send("PUT", "/items/seat", `{"name": "Seat", "price": 1`+more+`}`)
		}
		put(``).Want(201, `{"limit_per_order": null}`)
		put(`, "limit_per_order": 0`).Want(400, `{"field": "limit_per_order"}`)
		put(`, "limit_per_order": 4`).Want(200, `{"limit_per_order": 4}`)
		put(``).Want(200, `{"limit_per_order": 4}`)
		put(`, "limit_per_order": null`).Want(200, `{"limit_per_order": null}`)
		s.send("PATCH", "/items/seat", `{"limit_per_order": 2}`).Want(200, `{"limit_per_order": 2}`)
	})
}
