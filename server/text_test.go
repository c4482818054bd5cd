package server_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// Each of these means something to a URL, JSON, SQL, Redis or Lua.
var awkwardNames = []string{
	"아메리카노 톨", "a/b/stock", "/", ".", "..", "100%", "%2F", "a+b c", " padded ", "?a=1&b#c", "{tag}:*", `"quoted\"`,
	"'); DROP TABLE till.items;--", `{NULL,"a"}`, "null", "007", "-1e3", "(+", "<b>\u2028\U0001F45F", strings.Repeat("한", 42) + "ab",
}

func TestAnyNameStaysTextEverywhere(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		for _, name := range awkwardNames {
			inPath, inQuery := url.PathEscape(name), url.QueryEscape(name)
			named := func(pattern string) string { return strings.ReplaceAll(pattern, "NAME", asJSON(name)) }

			item := named(`{"name": NAME, "product": NAME, "limit_group": NAME, "price": 20, "initial_stock": 1, "limit_per_customer": 2}`)
			s.send("PUT", "/items/"+inPath, item).Want(201, item, named(`{"sku": NAME}`))
			s.post("/items/"+inPath+"/stock", named(`{"add": 2, "reason": NAME}`)).Want(200, item, `{"available": 3}`)
			s.post("/customers/"+inPath+"/points", `{"amount": 50}`).Want(200, named(`{"customer": NAME, "points": 50}`))

			key := fmt.Sprintf(`"%s"`, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name))
			hold := cart(name, line(name, 2), inPoints, heldFor(60), cartPart{"reference": name})
			order := "/orders/" + s.postAs(key, "/orders", hold).Want(201).Text("id")
			s.order(name, line(name, 1)).Want(409, refusalOf(name, "limit_reached"))
			s.post(order+"/confirm", named(`{"payment_reference": NAME}`)).Want(200)
			s.post(order+"/refunds", named(`{"lines": [{"sku": NAME, "quantity": 1}], "reason": NAME}`)).Want(200)

			s.wantPoints(name, 30)
			s.get("/items?product="+inQuery).Want(200, named(`{"data": [{"sku": NAME, "available": 2, "sold": 1}]}`))
			s.get("/orders?customer="+inQuery+"&reference="+inQuery+"&idempotency_key="+inQuery).Want(200, named(`{"data": [{
				"customer": NAME, "lines": [{"sku": NAME}], "reference": NAME, "payment_reference": NAME, "refunds": [{"reason": NAME}]}]}`))
		}

		sorted := slices.Sorted(slices.Values(awkwardNames))
		wantSame(t, "the item list", slices.Concat(s.pages("/items?limit=1", "sku")...), sorted)
		wantSame(t, "the ranking", column[string](s.get("/ranking?limit=100"), "name"), sorted)
		s.send("PATCH", "", `{"ranking_days": 3}`).Want(200)
		wantSame(t, "the ranking after a rebuild", column[string](s.get("/ranking?limit=100"), "sku"), sorted)
	})
}

func TestReasonMayHaveLines(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		const reason = `"reason": "파손\r\n\tsee \\u0000 \u001b"`
		s.item("tea", `{"initial_stock": 1}`)
		s.post(s.mustOrder("ana", line("tea", 1))+"/refunds", `{"lines": [{"sku": "tea", "quantity": 1}], `+reason+`}`).Want(200)
		s.post("/items/tea/stock", `{"add": 1, `+reason+`}`).Want(200)
		s.post("/customers/ana/points", `{"amount": 1, `+reason+`}`).Want(200)
		s.feed(2).Want(200, `{"data": [{"data": {"refunds": [{`+reason+`}]}}, {"data": {`+reason+`}}, {"data": {`+reason+`}}]}`)
	})
}
