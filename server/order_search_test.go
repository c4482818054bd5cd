package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestOrdersAreFoundByEveryFilter(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		names := map[string]string{} // Each order is named for its key.
		place := func(key, customer string, parts ...cartPart) string {
			id := s.postAs(key, "/orders", cart(customer, append(parts, line("tea", 2))...)).Want(201).Text("id")
			names[id] = key
			return "/orders/" + id
		}
		ticket := cartPart{"reference": "ticket 1"}

		partly := place("a", "ana", ticket)
		overnight := place("b", "ben", heldFor(86_400))
		place("c", "ana", heldFor(60))
		returned := place("d", "ben", ticket)
		s.clock.Advance(18 * time.Hour)
		s.post(place("e", "ana", heldFor(60))+"/cancel", "").Want(200)
		place("f", "ana", ticket)
		s.post(overnight+"/confirm", "").Want(200)
		s.postAs("refund", partly+"/refunds", `{"lines": [{"sku": "tea", "quantity": 1}]}`).Want(200)
		s.clock.Advance(24 * time.Hour)
		s.post(returned+"/cancel", undoSale).Want(200)
		place("g", "ben", heldFor(60))

		for query, want := range map[string]string{
			"":                                   "gfedcba",
			"customer=ana":                       "feca",
			"customer=an":                        "",
			"reference=ticket+1":                 "fda",
			"reference=ticket%201&customer=ana":  "fa",
			"idempotency_key=b":                  "b",
			"idempotency_key=b&customer=ana":     "",
			"idempotency_key=b&status=confirmed": "b",
			"idempotency_key=b&to=2030-01-07":    "",
			"idempotency_key=refund":             "",
			"status=held":                        "g",
			"status=confirmed":                   "fba",
			"status=cancelled":                   "e",
			"status=expired":                     "c",
			"status=refunded":                    "d",
			"status=confirmed&customer=ben":      "b",
			"status=refunded&reference=ticket+1": "d",
			"from=2030-01-08":                    "gfeb",
			"to=2030-01-07":                      "dca",
			"from=2030-01-08&to=2030-01-08":      "feb",
			"from=2030-01-08&status=confirmed":   "fb",
			"from=2030-01-08&status=expired":     "",
			"to=2030-01-08&customer=ben":         "db",
			"from=2030-01-10":                    "",
			"to=2030-01-06":                      "",
			"from=0000-01-01&to=9999-12-31":      "gfedcba",
			"from=2030-01-08&reference=ticket+1": "f",
		} {
			var pages []string
			for _, ids := range s.pages("/orders?limit=2&"+query, "id") {
				for i, id := range ids {
					ids[i] = names[id]
				}
				pages = append(pages, strings.Join(ids, ""))
			}
			wantSame(t, "orders for "+query, strings.Join(pages, ""), want)
			wantSame(t, "pages for "+query, len(pages), max(1, (len(want)+1)/2))
		}
		s.get("/orders?idempotency_key=a").Want(200, `{"data": [`+string(s.get(partly).Body)+`]}`)
	})
}

func TestHistoryHasTheOrderJustPlacedOnAnotherServer(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		for range 10 {
			placed := s.order("ana", line("tea", 1)).Want(201)
			wantSame(t, "newest order", column[string](s.get("/orders?customer=ana&limit=1"), "id"), []string{placed.Text("id")})
		}
	})
}

func TestPagingIsNotDisturbedByNewOrdersOrChanges(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		var placed, seen []string
		for range 5 {
			placed = slices.Insert(placed, 0, s.order("ana", line("tea", 1)).Want(201).Text("id"))
		}
		for cursor := ""; len(seen) < len(placed); {
			page := s.get("/orders?limit=2" + cursor)
			seen, cursor = append(seen, column[string](page, "id")...), fmt.Sprint("&cursor=", page.Text("next"))
			s.mustOrder("ana", line("tea", 1))
			s.post("/orders/"+placed[len(placed)-1]+"/cancel", undoSale).Want(200)
		}
		wantSame(t, "orders", seen, placed)
	})
}
