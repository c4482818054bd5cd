package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"till/internal/service/tilltest"
)

func makeRecording(t *testing.T) recording {
	stores, clock := tilltest.NewPrivateStores(t), tilltest.NewClock(t, "2030-01-01T09:00:00Z")
	server := stores.Serve(t, clock.Use)
	r := recording{Identity: identityOf(t, stores), Tables: map[string]jsontext.Value{}, Redis: map[string][]byte{}}
	call := func(method, path, key, body string) string {
		request := tilltest.Request{Method: method, Path: "/v1/shops/old" + path, Key: key, Body: body}
		answer := server.Call(t, request)
		if answer.Status >= 300 {
			t.Fatal(answer)
		}
		if key != "" || method == "GET" {
			r.Calls = append(r.Calls, recordedCall{request, answer.Status, answer.Body})
		}
		if answer.Status == 204 {
			return ""
		}
		return answer.Text("id")
	}
	trade := func(round string) (sale string) {
		const cart = `{"customer": "김", "payment": "points", "lines": [{"sku": "book", "quantity": 2}, {"sku": "tea", "quantity": 1}]`
		call("PUT", "/items/tea", "", `{"name": "차", "price": 3, "unlimited": true, "product": "drinks", "ends_at": "2031-01-01T00:00:00Z"}`)
		call("PUT", "/items/book", "", `{"name": "Book", "price": 20, "initial_stock": 9, "restock_to": 20, "limit_per_customer": 50}`)
		call("POST", "/items/book/stock", "count "+round, `{"set": 15, "reason": "count"}`)
		call("POST", "/customers/%EA%B9%80/points", "top-up "+round, `{"amount": 500}`)
		for _, then := range []string{"confirm", "cancel", "extend"} {
			hold := call("POST", "/orders", then+round, cart+`, "hold_seconds": 60, "reference": "cart"}`)
			call("POST", "/orders/"+hold+"/"+then, "", map[string]string{"extend": `{"hold_seconds": 90}`}[then])
		}
		return call("POST", "/orders", "sale "+round, cart+`, "expected_total": 43}`)
	}
	call("PUT", "", "", `{"durability": "async", "key_retention_hours": 48, "earn_basis_points": 2000, "currency": "KRW"}`)
	sale := trade("1")
	tradeWithCouponsAndALine(call, "1")
	server.Call(t, tilltest.Request{Method: "POST", Path: "/v1/shops/old/customers/gone/points", Key: "gone", Body: `{"amount": 5}`}).Want(200)
	call("DELETE", "/customers/gone?forfeit=true", "", "")
	clock.Advance(24 * time.Hour)
	call("POST", "/orders/"+sale+"/refunds", "refund", `{"lines": [{"sku": "book", "quantity": 1}], "reason": "torn"}`)
	call("POST", "/orders/"+sale+"/refunds", "goodwill", `{"total": 1, "reason": "late"}`)
	call("PUT", "/items/prize", "", `{"name": "Prize", "price": 1, "initial_stock": 2,
		"line_opens_at": "`+recordedAt+`", "starts_at": "2030-01-02T09:30:00Z"}`)
	joinDraw(call, "1")
	server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/old/orders"}).Want(200) // It waits for the ledger.
	r.Migration = stores.SQL(t, `SELECT max(version_id) FROM till.migrations`)[0][0].(int64)
	for _, row := range stores.SQL(t, `SELECT tablename::text FROM pg_tables WHERE schemaname = 'till' AND tablename <> 'migrations'`) {
		table := row[0].(string)
		r.Tables[table] = jsontext.Value(stores.SQL(t, `SELECT coalesce(json_agg(t), '[]')::text FROM till.`+table+` t`)[0][0].(string))
	}

	stores.Postgres.Crash()
	trade("2")
	tradeWithCouponsAndALine(call, "2")
	joinDraw(call, "2")
	reply, err := stores.Redis.Do(t.Context(), "KEYS", "*")
	must(t, err)
	keys, _ := reply.AsStrSlice()
	for _, key := range keys {
		reply, err := stores.Redis.Do(t.Context(), "DUMP", key)
		must(t, err)
		r.Redis[key], _ = reply.AsBytes()
	}

	must(t, stores.Postgres.Restart(t.Context()))
	tilltest.Eventually(t, "the ledger is back", func() bool {
		return server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/old/orders"}).Status == 200
	})
	for path := range strings.FieldsSeq("/orders /events /items/book /items/tea /customers/%EA%B9%80 /ranking /sales /coupons /refunds /customers/ben/statement") {
		call("GET", path, "", "")
	}
	clock.Advance(time.Hour)
	before := len(r.Calls)
	call("GET", "/items/prize", "", "")
	call("GET", "/orders?status=held", "", "")
	r.Calls, r.Later = r.Calls[:before], r.Calls[before:]
	return r
}

func joinDraw(call func(method, path, key, body string) (id string), round string) {
	for fan := range 5 {
		customer := fmt.Sprint("fan ", round, fan)
		call("POST", "/orders", customer, `{"customer": "`+customer+`", "payment": "external",
			"hold_seconds": 600, "wait_seconds": 9999, "lines": [{"sku": "prize", "quantity": 1}]}`)
	}
	call("POST", "/items/prize/stock", "prize "+round, `{"add": 1}`)
}

// tradeWithCouponsAndALine stores what format 1 had no way to, without needing the ledger.
func tradeWithCouponsAndALine(call func(method, path, key, body string) (id string), round string) {
	call("PUT", "/coupons/TEN", "", `{"percent_off": 10, "max_uses_per_customer": 9}`)
	call("PUT", "/items/typo", "", `{"name": "Typo", "price": 1, "initial_stock": 2}`)
	call("DELETE", "/items/typo", "", "")
	call("PUT", "/items/drop", "", `{"name": "Drop", "price": 90, "max_held": 1, "limit_per_customer": 5}`)
	call("PATCH", "/items/drop", "", `{"price": 100}`)
	call("POST", "/customers/ben/points", "ben "+round, `{"amount": 50}`)
	call("POST", "/orders", "split "+round, `{"customer": "ben", "payment": "external", "points": 1, "coupon": "TEN",
		"payment_reference": "pay", "lines": [{"sku": "tea", "quantity": 10}]}`)
	for _, customer := range []string{"first", "second"} {
		call("POST", "/orders", customer+round, `{"customer": "`+customer+round+`", "payment": "external", "coupon": "TEN",
			"hold_seconds": 600, "wait_seconds": 999999, "lines": [{"sku": "drop", "quantity": 1}]}`)
	}
	call("POST", "/items/drop/stock", "release "+round, `{"add": 1}`)
	call("PUT", "/coupons/LATER", "", `{"amount_off": 1}`) // Its step begins with the turn.
}
