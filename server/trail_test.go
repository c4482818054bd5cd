package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"till/internal/service"
	"till/internal/service/tilltest"
)

func TestEveryRouteThatWritesLeavesAnEventOrARow(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	srv := stores.Serve(t, func(c *service.Config) { c.WebhooksAllowPrivate = true })
	traces := func() string {
		return fmt.Sprint(stores.SQL(t, `SELECT ((SELECT count(*) FROM till.trail) + (SELECT count(*) FROM till.records))::text`))
	}
	var tried []string
	ids := map[string]string{"{shop}": "cafe", "{sku}": "tea", "{code}": "TEN", "{customer}": "ana"}
	write := func(operation, body string) *tilltest.Response {
		t.Helper()
		method, path, _ := strings.Cut(operation, " ")
		route, _, _ := strings.Cut(operation, "?")
		for name, value := range ids {
			path = strings.ReplaceAll(path, name, value)
		}
		before := traces()
		answer := srv.Call(t, tilltest.Request{Method: method, Path: path, Key: fmt.Sprint(len(tried)), Body: body})
		if tried = append(tried, route); answer.Status >= 300 || traces() == before {
			t.Errorf("%s got %d %s, and leaves the count at %s", operation, answer.Status, answer.Body, traces())
		}
		return answer
	}
	const (
		shop  = " /v1/shops/{shop}"
		order = `"customer": "ana", "payment": "external", "lines": [{"sku": "tea", "quantity": 1}], "hold_seconds": 60`
	)
	write("PUT"+shop, `{}`)
	for _, change := range []string{`{"ranking_days": 3}`, `{"currency": "EUR"}`, `{"earn_basis_points": 5}`} {
		write("PATCH"+shop, change)
	}
	write("POST"+shop+"/rebuild", `{}`)
	write("PUT"+shop+"/items/{sku}", `{"name": "Tea", "price": 1}`)
	write("PATCH"+shop+"/items/{sku}", `{"price": 2}`)
	write("POST"+shop+"/items/{sku}/stock", `{"add": 5}`)
	write("POST"+shop+"/items", `{"items": [{"sku": "mug", "name": "Mug", "price": 1}]}`)
	ids["{id}"] = "north"
	write("PUT"+shop+"/locations/{id}", `{"name": "North"}`)
	write("PUT"+shop+"/items/{sku}/locations/{id}", `{"price": 3}`)
	write("PUT"+shop+"/coupons/{code}", `{"percent_off": 10}`)
	write("PATCH"+shop+"/coupons/{code}", `{"active": false}`)
	write("POST"+shop+"/customers/{customer}/points", `{"amount": 5}`)
	ids["{id}"] = write("POST"+shop+"/orders", "{"+order+"}").Text("id")
	write("POST"+shop+"/orders/{id}/extend", `{"hold_seconds": 90}`)
	write("POST"+shop+"/orders/{id}/confirm", `{}`)
	write("POST"+shop+"/orders/{id}/refunds", `{"total": 1}`)
	write("POST"+shop+"/orders/{id}/cancel", `{"if_status": "confirmed"}`)
	write("DELETE"+shop+"/items/{sku}", "")
	write("DELETE"+shop+"/customers/{customer}?forfeit=true", "")
	write("PUT"+shop+"/items/{sku}", `{"name": "Tea", "price": 1, "unlimited": true}`)
	write("POST"+shop+"/orders/batch", `{"orders": [{"idempotency_key": "batched", `+order+`}]}`)
	ids["{id}"] = write("POST"+shop+"/webhooks", `{"url": "`+srv.URL()+`/hook/password?token=password"}`).Text("id")
	for _, action := range []string{"pause", "resume", "rotate"} {
		write("POST"+shop+"/webhooks/{id}/"+action, `{}`)
	}
	write("DELETE"+shop+"/webhooks/{id}", "")
	for scope, keys := range map[string]string{"manage": shop + "/keys", "admin": " /v1/keys"} {
		body := `{"scope": "` + scope + `"}`
		maker := write("POST"+keys, body)
		path := strings.Replace(keys[1:], "{shop}", "cafe", 1)
		made := srv.Call(t, tilltest.Request{Method: "POST", Path: path, Bearer: maker.Text("secret"), Body: body}).Want(201)
		ids["{id}"] = maker.Text("id")
		write("DELETE"+keys+"/{id}", "")
		ids["{id}"] = made.Text("id")
		write("POST"+keys+"/{id}/resume", `{}`)
	}
	srv.Call(t, tilltest.Request{Method: "DELETE", Path: "/v1/shops/cafe?confirm=cafe"}).Want(204)
	tried = append(tried, "DELETE"+shop, "POST"+shop+"/audit") // The first takes its events with it, and the second only reads.
	all := srv.Call(t, tilltest.Request{Method: "GET", Path: "/v1/trail"}).Want(200)
	if actions := column[string](all, "action"); actions[0] != "shop.deleted" || strings.Contains(string(all.Body), "password") {
		t.Errorf("the trail is %s", all.Body)
	}

	spec, err := openapi3.NewLoader().LoadFromFile("openapi.yaml")
	tilltest.Must(t, err)
	for path, item := range spec.Paths.Map() {
		for method := range item.Operations() {
			if method != "GET" && method != "HEAD" && !slices.Contains(tried, method+" "+path) {
				t.Errorf("%s %s has not been tried", method, path)
			}
		}
	}
}

func TestTheTrailHasOnlyChangesAndOnlyOfTheShopItself(t *testing.T) {
	t.Parallel()
	srv := tilltest.NewStores(t).Serve(t, func(c *service.Config) { c.WebhooksAllowPrivate = true })
	call := func(method, path, body string) *tilltest.Response {
		return srv.Call(t, tilltest.Request{Method: method, Path: "/v1/shops/cafe" + path, Body: body})
	}
	call("PUT", "", `{}`).Want(201)
	call("DELETE", "?confirm=cafe", "").Want(204)
	tilltest.Eventually(t, "the id is free", func() bool { return call("PUT", "", `{}`).Status == 201 })
	hook := "/webhooks/" + call("POST", "/webhooks", `{"url": "`+srv.URL()+`"}`).Want(201).Text("id")
	for range 2 {
		call("PUT", "", `{}`).Want(200)
		call("PATCH", "", `{"durability": "async", "currency": "EUR", "earn_basis_points": 5}`).Want(200)
		call("POST", hook+"/pause", `{}`).Want(200)
	}
	call("GET", "/trail", "").Want(200, `{"next": null, "data": [
		{"action": "webhook.changed", "actor": "admin", "shop": "cafe", "detail": {"done": "paused"}},
		{"action": "shop.changed", "detail": {"before": {"currency": null}, "after": {"currency": "EUR", "currency_decimals": 2}}},
		{"action": "shop.changed", "actor": "admin", "detail": {"before": {"earn_basis_points": 0}, "after": {"earn_basis_points": 5}}},
		{"action": "shop.changed", "actor": "admin", "detail": {"before": {"durability": "sync"}, "after": {"durability": "async"}}},
		{"action": "webhook.created"}, {"action": "shop.created", "subject": null, "detail": {"before": null}}]}`)
	next := call("GET", "/trail?limit=5", "").Text("next")
	call("GET", "/trail?cursor="+next, "").Want(200, `{"data": [{"action": "shop.created"}]}`)
}
