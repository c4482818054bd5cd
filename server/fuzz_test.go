package server_test

import (
	"net/url"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

// FuzzRequest sends any bytes as a name in the path, a query and a body. The answer must be one
// that openapi.yaml describes, and never a 503. What is accepted must fit the document and reach
// the ledger, and what is refused must change nothing.
func FuzzRequest(f *testing.F) {
	routes := []struct{ method, path, query, body string }{
		{"PUT", "/items/NAME", "", fullItem},
		{"POST", "/items/NAME/stock", "", `{"set": 5, "expect": 1000, "reason": "count"}`},
		{"POST", "/items/NAME/stock", "", `{"add": -1}`},
		{"POST", "/customers/NAME/points", "", `{"amount": 100, "reason": "선물"}`},
		{"POST", "/orders", "", cart("ana", line("tea", 2), heldFor(60), cartPart{"expected_total": 40, "reference": "r"})},
		{"POST", "HOLD/extend", "", `{"hold_seconds": 60}`},
		{"POST", "HOLD/confirm", "", `{"payment_reference": "ch_1", "late": true}`},
		{"POST", "HOLD/cancel", "", `{"if_status": "held"}`},
		{"POST", "SALE/refunds", "", `{"lines": [{"sku": "tea", "quantity": 1}], "restock": false, "reason": "cold"}`},
		{"PUT", "", "", `{"time_zone": "Asia/Seoul", "day_starts_at": "02:00:30", "ranking_days": 7, "key_retention_hours": 1}`},
		{"GET", "/orders/NAME", "", ""},
		{"GET", "/orders", "customer=ana&reference=r&idempotency_key=k&status=held&from=2030-01-01&to=2030-01-31&cursor=OQ", ""},
		{"GET", "/items", "product=drinks&limit=2&cursor=YQ", ""},
		{"GET", "/ranking", "from=2030-01-01&to=2030-01-31&limit=5", ""},
		{"GET", "/sales", "from=2030-01-01&cursor=MjAzMC0wMS0wNyBwb2ludHM", ""},
	}
	for i, route := range routes {
		f.Add(uint8(i), "tea", route.query, route.body)
	}
	shop := anyStore(f)
	shop.item("tea", `{"initial_stock": 1000}`)
	hold, sale := shop.mustOrder("ana", line("tea", 1), heldFor(60)), shop.mustOrder("ana", line("tea", 500))
	last := shop.committed()

	f.Fuzz(func(t *testing.T, which uint8, name, query, body string) {
		const longest = 1000 // Escaped, two of these still fit in a request's head.
		name, query = name[:min(len(name), longest)], query[:min(len(query), longest)]
		s, route := &store{fleet: shop.fleet, t: t, id: shop.id}, routes[int(which)%len(routes)]
		path := strings.NewReplacer("NAME", url.PathEscape(name), "HOLD", hold, "SALE", sale).Replace(route.path)
		query = strings.NewReplacer("%3D", "=", "%26", "&").Replace(url.QueryEscape(query))

		response := s.call(tilltest.Request{Method: route.method, Path: path + "?" + query, Key: freshName("key"), Body: body})
		before := last
		if last = s.committed(); response.Status >= 500 || response.Status >= 400 && last != before {
			t.Errorf("%v\nmoved the shop from event %d to %d", response, before, last)
		}
	})
}
