package service_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"till/internal/service"
	"till/internal/service/tilltest"
)

func TestADeletedShopLeavesBothStoresAndCanBeMadeAgain(t *testing.T) {
	t.Parallel()
	const settings = `{"durability": "async"}` // Only the seal then stops Redis from confirming.
	stores := tilltest.NewStores(t)
	earlier := stores.Serve(t)
	neighbour, old := earlier.OpenStall(t, settings), earlier.OpenStall(t, settings)
	sale := leaveTraces(old, "old")
	leaveAnOrphan(t, stores, old, "relic", 1)
	earlier.Stop()

	allowLoopback := func(c *service.Config) { c.WebhooksAllowPrivate = true }
	servers := []*tilltest.Server{stores.Serve(t, allowLoopback), stores.Serve(t, allowLoopback)}
	first, second := old.On(servers[0]), old.On(servers[1])
	neighbour = neighbour.On(servers[0])
	first.AwaitRedis()
	leaveTraces(first, "new")
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	first.Call("POST", "/webhooks", "", `{"url": "`+receiver.URL+`/`+leaver+`"}`).Want(201)
	first.Call("PUT", "/coupons/X", "", `{"amount_off": 1, "max_uses_per_customer": 1}`).Want(201)
	first.Call("POST", "/orders", "coupon", leaversOrder("hat", `, "coupon": "X", "hold_seconds": 600`)).Want(201)
	secret := first.Call("POST", "/keys", "", `{"scope": "manage"}`).Want(201).Text("secret")
	withOldKey := func(server *tilltest.Server, method, path string) *tilltest.Response {
		return server.Call(t, tilltest.Request{Method: method, Path: "/v1/shops/" + old.ID + path, Bearer: secret})
	}
	second.Await("/items", `{"data": [{}, {}, {}]}`)
	second.Buy("sale").Want(201)
	wantTraces(t, stores, "ledger", "redis")

	confirm := "?confirm=" + old.ID
	withOldKey(servers[1], "DELETE", confirm).Want(403)
	first.Call("DELETE", "", "", "").Want(400)
	first.Call("DELETE", "?confirm="+neighbour.ID, "", "").Want(400)
	first.Call("DELETE", confirm, "", "").Want(204)
	for _, s := range []tilltest.Stall{second, first} {
		decided(t, s, "POST", "/customers/ana/points", "too late", `{"amount": 1}`).Want(404, `{"code": "shop_not_found"}`)
		s.Call("PUT", "", "", settings).Want(409, `{"code": "in_use"}`)
	}
	get(t, servers[0], "/v1/shops").Want(200, `{"data": [{"id": "`+neighbour.ID+`"}]}`)
	neighbour.Buy("sale").Want(201)

	tilltest.Eventually(t, "the shop's row is gone", func() bool { return len(stores.SQL(t, `SELECT FROM till.shops`)) == 1 })
	wantTraces(t, stores)
	wantNoKeysOf(t, stores, old.ID)
	for _, row := range stores.SQL(t, `SELECT table_name::text FROM information_schema.columns WHERE table_schema = 'till' AND column_name = 'shop'`) {
		if left := stores.SQL(t, fmt.Sprintf(`SELECT FROM till.%s WHERE shop::text NOT IN (SELECT unnest(ARRAY[id, number::text]) FROM till.shops)`, row[0])); len(left) > 0 {
			t.Errorf("till.%s has %d rows of no shop", row[0], len(left))
		}
	}

	second.Call("PUT", "", "", settings).Want(201)
	for i, s := range []tilltest.Stall{first, second} {
		for path := range strings.FieldsSeq("/items /orders /events /coupons /keys /webhooks /orphans /sales /ranking /refunds") {
			decided(t, s, "GET", path, "", "").Want(200, `{"data": []}`)
		}
		s.Get(sale).Want(404)
		withOldKey(servers[i], "GET", "/items").Want(401)
	}
	first.Call("PUT", "/items/shoe", "", `{"name": "Shoe", "price": 7, "initial_stock": 1}`).Want(201)
	second.Buy("sale").Want(201, `{"total": 7}`)
	first.WantSold(1)
	neighbour.WantSold(1)
}

func wantNoKeysOf(t *testing.T, stores *tilltest.Stores, shop string) {
	t.Helper()
	reply, err := stores.Redis.Do(t.Context(), "KEYS", "*{"+shop+"}*")
	must(t, err)
	if keys, _ := reply.AsStrSlice(); len(keys) > 0 {
		t.Errorf("Redis still has %v", keys)
	}
}

func TestOnlyASyncShopIsDeletedWhileRedisIsAway(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	fast, safe := server.OpenStall(t, `{"durability": "async"}`), server.OpenStall(t, `{"durability": "sync"}`)
	leaveTraces(safe, "once")
	stores.Redis.Kill()
	fast.Call("DELETE", "?confirm="+fast.ID, "", "").Want(503)
	decided(t, safe, "DELETE", "?confirm="+safe.ID, "", "").Want(204)
	safe.Buy("too late").Want(404)

	must(t, stores.Redis.Restart(t.Context()))
	tilltest.Eventually(t, "the id is free", func() bool { return safe.Call("PUT", "", "", `{}`).Status == 201 })
	safe.Await("/items", `{"data": []}`)
	wantTraces(t, stores)
	awaitSale(t, fast, "still open")
}

func TestANewShopInheritsNothingWhenRedisBringsADeletedOneBack(t *testing.T) {
	t.Parallel()
	const settings = `{"durability": "async"}`
	const keepIfUntrimmed = `
		local keys, marked, untrimmed = redis.call('KEYS', ARGV[1]), false, false
		for _, key in ipairs(keys) do
			marked = marked or key:match('anchor$') and cjson.decode(redis.call('HGET', key, 'mark')).entry > 0
			untrimmed = untrimmed or key:match('outbox$') and redis.call('XLEN', key) > 0
		end
		for _, key in ipairs(marked and untrimmed and keys or {}) do
			redis.call('HSET', 'backup', key, redis.call('DUMP', key))
		end
		return redis.call('EXISTS', 'backup')`
	const restore = `
		for _, key in ipairs(redis.call('HKEYS', 'backup')) do
			redis.call('RESTORE', key, 0, redis.call('HGET', 'backup', key))
		end
		return 1`
	stores := tilltest.NewStores(t)
	s, sales := stores.Serve(t).OpenStall(t, settings), 0
	tilltest.Eventually(t, "Redis is copied with a mark and an outbox", func() bool {
		sales++
		s.Call("POST", "/customers/ana/points", fmt.Sprint(sales), `{"amount": 1}`)
		reply, err := stores.Redis.Do(t.Context(), "EVAL", keepIfUntrimmed, "0", "*{"+s.ID+"}*")
		must(t, err)
		kept, _ := reply.AsInt64()
		return kept == 1
	})
	s.Call("DELETE", "?confirm="+s.ID, "", "").Want(204)
	tilltest.Eventually(t, "the shop's row is gone", func() bool { return len(stores.SQL(t, `SELECT FROM till.shops`)) == 0 })
	_, err := stores.Redis.Do(t.Context(), "EVAL", restore, "0")
	must(t, err)

	s.Call("PUT", "", "", settings).Want(201)
	s.Call("POST", "/rebuild", "", `{}`).Want(200) // It meets the old mark again.
	for path := range strings.FieldsSeq("/items /events /orphans") {
		decided(t, s, "GET", path, "", "").Want(200, `{"data": []}`)
	}
}
