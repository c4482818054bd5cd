package server_test

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"till/internal/service/tilltest"
)

// invalidField is the pattern of a 400 that names a field.
func invalidField(name string) string {
	return asJSON(map[string]string{"code": "invalid_request", "field": name})
}

// A bodyRoute is a route that takes a body, with one that is good.
type bodyRoute struct {
	method, path, good string
	// bad has the values that each field refuses.
	bad map[string][]string
}

func badTexts(limit int, more ...string) []string {
	return append(more, `7`, `true`, `["a"]`, `{}`, `"a\u0000b"`, "\"a\xffb\"", `"\ud800"`,
		`"`+strings.Repeat("a", limit+1)+`"`, `"`+strings.Repeat("한", limit/3+1)+`"`)
}

func badNames(limit int, more ...string) []string {
	return badTexts(limit, append(more, `""`, `"a\nb"`, `"\u007f"`, `"\u0085"`)...)
}

func badNumbers(more ...string) []string {
	return append(more, `"1"`, `true`, `[1]`, `1.5`, `1e400`, `9223372036854775807`, `-9223372036854775808`, `18446744073709551617`)
}

// bodyRoutes stocks the shop, so that each good body would change it.
func (s *store) bodyRoutes() []bodyRoute {
	const tooMuch, missing = `1000000000001`, `null`
	s.item("tea", `{"initial_stock": 100}`)
	hold, sale := s.mustOrder("ana", line("tea", 1), heldFor(60)), s.mustOrder("ana", line("tea", 1))
	var (
		flags   = []string{`1`, `"true"`, `[]`}
		amounts = badNumbers(`-1`, tooMuch)
		seconds = badNumbers(`0`, `-1`, `86401`)
		words   = []string{`""`, `"SYNC"`, `"paid"`, `1`}
		days    = badNumbers(`0`, `32`)
		lines   = []string{missing, `[]`, `{}`, `"tea"`, asJSON(slices.Repeat([]cartPart{line("tea", 1)}, 101))}
		times   = []string{
			`1893456000`, `""`, `"2030-01-07"`, `"2030-01-07T12:00:00"`, `"2030-02-30T12:00:00Z"`, `"2030-01-07T1:00:00Z"`,
			`"2030-01-07T12:00:00,5Z"`, `"2030-01-07T12:00:00+24:00"`, `"2030-01-07T12:00:00+00:60"`,
			`"9999-12-31T23:59:59-01:00"`, `"0000-01-01T00:00:00+01:00"`,
		}
	)
	return []bodyRoute{
		{"PUT", "", `{}`, map[string][]string{
			"durability": words, "ranking_days": days, "key_retention_hours": badNumbers(`0`, `8761`),
			"time_zone":     {`9`, `""`, `"Local"`, `"Seoul"`, `"Asia"`, `"+09:00"`, `"../UTC"`, `"localtime"`},
			"day_starts_at": {`2`, `""`, `"2:00"`, `"24:00"`, `"02:60"`, `"02:00:60"`, `"02:00:00.5"`},
		}},
		{"PATCH", "", `{}`, map[string][]string{"durability": words, "ranking_days": days, "time_zone": {`"UTC"`}}},
		{"PUT", "/items/tea", `{"name": "Tea", "price": 1, "starts_at": "2030-01-01T00:00:00Z"}`, map[string][]string{
			"name": badNames(256, missing), "price": badNumbers(`-1`, tooMuch, missing), "product": badNames(128),
			"initial_stock": amounts, "unlimited": flags, "active": flags, "restock_to": amounts,
			"limit_per_customer": badNumbers(`0`, tooMuch), "limit_group": badNames(128),
			"starts_at": times, "ends_at": append([]string{`"2030-01-01T09:00:00+09:00"`, `"2029-01-01T00:00:00Z"`}, times...),
		}},
		{"POST", "/items/tea/stock", `{"add": 1}`, map[string][]string{
			"add": badNumbers(missing, tooMuch, `-`+tooMuch), "expect": {`100`}, "reason": badTexts(512),
		}},
		{"POST", "/items/tea/stock", `{"set": 50}`, map[string][]string{"set": amounts, "expect": amounts, "add": {`1`, `0`}}},
		{"POST", "/customers/ana/points", `{"amount": 1}`, map[string][]string{
			"amount": badNumbers(missing, tooMuch, `-`+tooMuch), "reason": badTexts(512),
		}},
		{"POST", "/orders", cart("ana", line("tea", 1)), map[string][]string{
			"customer": badNames(128, missing), "lines": lines, "payment": append([]string{missing}, words...),
			"hold_seconds": seconds, "expected_total": amounts, "reference": badNames(128), "total": {`20`},
		}},
		{"POST", hold + "/extend", `{"hold_seconds": 1}`, map[string][]string{"hold_seconds": append([]string{missing}, seconds...)}},
		{"POST", hold + "/confirm", `{}`, map[string][]string{"payment_reference": badNames(128), "late": flags}},
		{"POST", sale + "/refunds", `{"lines": [{"sku": "tea", "quantity": 1}]}`, map[string][]string{
			"lines": lines, "restock": flags, "reason": badTexts(512),
		}},
		{"POST", hold + "/cancel", undoSale, map[string][]string{"if_status": words}},
		{"POST", "/audit", `{}`, nil},
		{"POST", "/rebuild", `{}`, map[string][]string{"accept_redis_loss": flags, "accept_ledger_loss": flags}},
	}
}

// with sets a member of a JSON object to any bytes at all.
func (s *store) with(object, name, value string) string {
	var members map[string]any
	tilltest.Must(s.t, json.Unmarshal([]byte(object), &members))
	members[name] = "VALUE"
	return strings.Replace(asJSON(members), `"VALUE"`, value, 1)
}

// wantUnchanged runs a test's bad requests, and checks that the shop is as it was.
func (s *store) wantUnchanged(requests func()) {
	s.t.Helper()
	s.committed()
	before := string(s.get("").Body)
	requests()
	s.committed()
	s.get("").Want(200, before)
}

// check is Want without ending the test, so that a table shows all its failures.
func check(t *testing.T, r *tilltest.Response, status int, pattern string) {
	t.Helper()
	if r.Status != status || !r.Matches(pattern) {
		t.Errorf("%v\nwant %d %s", r, status, pattern)
	}
}

func TestBadValueIsRefusedByItsFieldsName(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	routes := s.bodyRoutes()
	send := func(r bodyRoute, body string) *tilltest.Response {
		return s.call(tilltest.Request{Method: r.method, Path: r.path, Key: freshName("key"), Body: body})
	}
	s.wantUnchanged(func() {
		for _, route := range routes {
			bad := map[string][]string{"colour": {`"red"`, `null`}, "Name": {`"Tea"`}}
			maps.Copy(bad, route.bad)
			for field, values := range bad {
				for _, value := range values {
					check(t, send(route, s.with(route.good, field, value)), 400, invalidField(field))
				}
			}
		}
	})
	for _, route := range routes {
		if good := send(route, route.good); good.Status/100 != 2 {
			t.Errorf("%v\nwant a success, or the refusals above prove nothing", good)
		}
	}
}

func TestBadLineIsRefusedByItsPlace(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.item("tea", `{"unlimited": true}`)
	refunds := s.mustOrder("ana", line("tea", 5)) + "/refunds"
	s.wantUnchanged(func() {
		for path, body := range map[string]string{"/orders": cart("ana"), refunds: `{}`} {
			send := func(second string) *tilltest.Response {
				return s.post(path, s.with(body, "lines", `[{"sku": "tea", "quantity": 1}, `+second+`]`))
			}
			for field, values := range map[string][]string{
				"sku":        badNames(128, `null`),
				"quantity":   badNumbers(`null`, `0`, `-1`, `1000001`, `1000000`), // The last is too many with the first line.
				"unit_price": {`1`},
			} {
				for _, value := range values {
					check(t, send(s.with(`{"sku": "tea", "quantity": 1}`, field, value)), 400, invalidField("lines[1]."+field))
				}
			}
			check(t, send(`"tea"`), 400, invalidField("lines[1]"))
			check(t, send(`null`), 400, invalidField("lines[1].sku"))
		}
	})
}

func TestMalformedOrOversizedBodyIsRefused(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	routes := s.bodyRoutes()
	s.wantUnchanged(func() {
		for _, route := range routes {
			send := func(body string) *tilltest.Response {
				return s.call(tilltest.Request{Method: route.method, Path: route.path, Key: "k", Body: body})
			}
			for _, body := range []string{
				`{`, `null`, `[]`, `"{}"`, `7`, `a=1`, "\x00", "\xff\xfe{\x00}\x00", `{'a': 1}`, `{,}`,
				route.good[:len(route.good)-1], route.good + `x`, route.good + route.good,
				`{"sku": ` + strings.Repeat("[", 30_000) + strings.Repeat("]", 30_000) + `}`,
			} {
				check(t, send(body), 400, refusal("invalid_request"))
			}
		}
		const topUp = `{"amount": 1}`
		for _, size := range []int{64<<10 + 1, 8 << 20} {
			check(t, s.post("/customers/ana/points", topUp+strings.Repeat(" ", size-len(topUp))), 413, refusal("too_large"))
		}
		check(t, s.post("/customers/ana/points", `{"amount": 1, "amount": 2}`), 400, invalidField("amount"))
	})
}

func TestBadQueryIsRefusedByItsParametersName(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	var (
		limits  = []string{"", "0", "-1", "1001", "1.5", "ten", "99999999999999999999"}
		cursors = []string{"", "!", "AA", "_w"}
		dates   = []string{"", "2030-1-7", "20300107", "2030-02-30", "2030-01-07T00:00:00Z", "today"}
		names   = []string{"", "a\x00b", "a\nb", "\xff", strings.Repeat("a", 129)}
		numeric = append([]string{"dGVh", "LTE", "MA"}, cursors...) // "tea", "-1" and "0".
	)
	for path, bad := range map[string]map[string][]string{
		"":               {"limit": {"1"}},
		"/items/tea":     {"product": {"tea"}},
		"/customers/ana": {"limit": {"1"}},
		"/items":         {"limit": limits, "cursor": cursors, "product": names, "sku": {"tea"}},
		"/orders": {
			"limit": limits, "cursor": numeric, "customer": names, "reference": names, "idempotency_key": names,
			"status": {"", "paid", "HELD"}, "from": dates, "to": dates, "Customer": {"ana"},
		},
		"/ranking": {"limit": limits, "period": {"", "week"}, "from": dates, "to": dates, "cursor": {"MA", "!"}, "by": {"", "name"}, "location": {"", "North"}},
		"/sales":   {"limit": limits, "cursor": numeric, "from": dates, "to": dates},
		"/events":  {"limit": limits, "after": {"", "-1", "x", "9007199254740992"}, "wait": {"", "-1", "61", "0.5"}},
		"/orphans": {"limit": limits, "cursor": numeric},
	} {
		for name, values := range bad {
			for _, value := range values {
				check(t, s.get(path+"?"+name+"="+url.QueryEscape(value)), 400, invalidField(name))
			}
		}
	}
	for query, field := range map[string]string{
		"/orders?status=held&status=expired":                  "status",
		"/orders?from=2030-01-02&to=2030-01-01":               "from",
		"/sales?from=2030-01-02&to=2030-01-01":                "from",
		"/ranking?from=2030-01-02&to=2030-01-01":              "from",
		"/ranking?from=2030-01-01":                            "to",
		"/ranking?to=2030-01-01":                              "from",
		"/ranking?period=today&from=2030-01-01&to=2030-01-01": "period",
		"/orders?%FF=1":                                       "\uFFFD",
	} {
		check(t, s.get(query), 400, invalidField(field))
	}
	check(t, s.post("/customers/ana/points?amount=1", `{"amount": 1}`), 400, invalidField("amount"))
}

func TestBadNameInThePathIsRefused(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	for _, name := range []string{"a%00b", "a%0Ab", "%FF", "%ED%A0%80", strings.Repeat("a", 129), strings.Repeat("%ED%95%9C", 43)} {
		check(t, s.get("/items/"+name), 400, invalidField("sku"))
		check(t, s.send("PUT", "/items/"+name, `{"name": "Tea", "price": 1}`), 400, invalidField("sku"))
		check(t, s.post("/items/"+name+"/stock", `{"add": 1}`), 400, invalidField("sku"))
		check(t, s.get("/customers/"+name), 400, invalidField("customer"))
		check(t, s.post("/customers/"+name+"/points", `{"amount": 1}`), 400, invalidField("customer"))
	}
	for _, id := range []string{"Cafe", "-a", "_a", "a.b", "a%20b", "a%2Fb", "%7Ba%7D", "a%0A", strings.Repeat("a", 64)} {
		check(t, s.unopened(id).send("PUT", "", ""), 400, invalidField("shop"))
		check(t, s.unopened(id).get("/items"), 400, invalidField("shop"))
	}
	wantSame(t, "last event", s.committed(), 0)
}

func TestAShopIDMayUseItsWholeAlphabetAndLength(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	for _, id := range []string{"q", "0az9_-", strings.Repeat("z", 63)} {
		check(t, s.unopened(id).get("/items"), 404, refusal("shop_not_found"))
	}
}
