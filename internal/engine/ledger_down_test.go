package engine_test

import (
	"fmt"
	"testing"

	"till/internal/service"
	"till/internal/service/tilltest"
)

func TestWithoutPostgres(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewPrivateStores(t)
	server := stores.Serve(t, func(c *service.Config) { c.Engine.OutboxCap = 5 })
	quick, safe := server.OpenStall(t, async), server.OpenStall(t, sync)
	first := quick.Buy("first").Want(201)
	quick.AwaitRedis()

	stores.Postgres.Crash()
	safe.Buy("unknown").Want(503, unavailable)
	for i := range 5 {
		quick.Buy(fmt.Sprint(i)).Want(201)
	}
	quick.Buy("too many").Want(503, `{"detail": "the outbox is full, because the ledger has fallen behind"}`)
	quick.Buy("first").Want(503, unavailable)
	quick.Get("/orders/"+first.Text("id")).Want(503, unavailable)
	quick.Call("POST", "/orders/"+first.Text("id")+"/cancel", "", "").Want(503, unavailable)
	quick.Get("/items/shoe").Want(200, `{"sold": 6}`)
	quick.Get("").Want(200, `{"status": {"decided_by": "redis", "outbox_lag": 5}}`)
	server.Call(t, tilltest.Request{Method: "GET", Path: "/readyz"}).Want(200)

	stores.Redis.Kill()
	tilltest.Eventually(t, "the server is not ready", func() bool {
		return server.Call(t, tilltest.Request{Method: "GET", Path: "/readyz"}).Status == 503
	})

	must(t, stores.Redis.Restart(t.Context()))
	must(t, stores.Postgres.Restart(t.Context()))
	quick.AwaitRedis()
	quick.Buy("too many").Want(201)
	quick.WantSold(7)
	tilltest.Eventually(t, "the retry is answered", func() bool { return safe.Buy("unknown").Status == 201 })
	safe.WantSold(1)
}

// With Postgres down, orders exist only in Redis and in the relays of the servers that took them.
func TestUncommittedOrdersOutliveRedisInTheServers(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewPrivateStores(t)
	serverA, serverB := stores.Serve(t), stores.Serve(t)
	whole, holed := serverA.OpenStall(t, async), serverA.OpenStall(t, async)
	doomed := stores.Serve(t)
	for _, s := range []tilltest.Stall{whole, holed} {
		s.On(serverB).AwaitRedis()
	}

	stores.Postgres.Crash()
	for i := range 6 {
		whole.On([]*tilltest.Server{serverA, serverB}[i%2]).Buy(fmt.Sprint(i)).Want(201)
	}
	holed.Buy("before the hole").Want(201)
	holed.On(doomed).Buy("the hole").Want(201)
	after := holed.Buy("after the hole").Want(201)
	doomed.Stop()
	must(t, stores.Redis.Wipe())
	must(t, stores.Redis.Restart(t.Context()))
	must(t, stores.Postgres.Restart(t.Context()))

	whole.WantSold(6)
	whole.Get("").Want(200, `{"status": {"orphans": 0}}`)
	holed.WantSold(1)
	holed.Await("/orphans", fmt.Sprintf(`{"data": [{"durability": "async", "type": "order.confirmed", "data": %s}]}`, after.Body))
	holed.Get("").Want(200, `{"status": {"orphans": 1}}`)
}

func TestAStoppingServerRelaysWhatItHas(t *testing.T) {
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	server.OpenStall(t, async).Buy("last").Want(201)
	server.Stop()
	if orders := stores.SQL(t, `SELECT count(*) FROM till.orders`)[0][0]; orders != int64(1) {
		t.Errorf("the ledger has %d orders, want 1", orders)
	}
}

func TestAnEntryThatBreaksAConstraintStartsARebuild(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	s := stores.Serve(t).OpenStall(t, sync)
	_, err := stores.Redis.Do(t.Context(), "HSET", "till:{"+s.ID+"}:v2:1:accounts", "ana", "1000") // Points that she never had.
	must(t, err)
	s.Call("POST", "/orders", "key", `{"customer": "ana", "payment": "points", "lines": [{"sku": "shoe", "quantity": 1}]}`).
		Want(409, `{"code": "insufficient_points"}`)
	s.WantSold(0)
	s.Await("/orphans", `{"data": [{"durability": "sync"}]}`)
}
