package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"till/internal/service"
	"till/internal/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

const (
	async = `{"durability": "async"}`
	sync  = `{"durability": "sync"}`

	unavailable = `{"code": "unavailable"}`
)

var must = tilltest.Must

func TestASyncShopSellsWithoutRedisAndComesBack(t *testing.T) {
	stores, clock := tilltest.NewStores(t), tilltest.NewClock(t, "2030-01-01T23:00:00Z")
	a := stores.Serve(t, clock.Use).OpenStall(t, sync)
	b := a.On(stores.Serve(t, clock.Use))
	first, hold := a.Buy("first").Want(201), a.Hold("hold").Want(201)

	must(t, stores.Redis.Wipe())
	b.Buy("first").Want(201, string(first.Body))
	second := b.Buy("second").Want(201)
	a.Get("").Want(200, `{"status": {"decided_by": "ledger"}}`)
	if item := a.Get("/items/shoe").Want(200, `{"sold": 2, "held": 1}`); item.Header.Get("Till-Stale") != "" {
		t.Error("a sync shop's read is marked stale")
	}

	clock.Advance(2 * time.Hour) // The feed makes no shop do anything, so these come from the sweep.
	a.Await("/events?after=4", `{"data": [{"type": "day.closed"}, {"type": "order.expired"}]}`)

	must(t, stores.Redis.Restart(t.Context()))
	a.AwaitRedis()
	a.Buy("second").Want(201, string(second.Body))
	a.Call("POST", "/orders/"+hold.Text("id")+"/confirm", "", `{"late": true}`).Want(200)
	b.Get("/ranking").Want(200, `{"data": [{"sku": "shoe", "units": 3}]}`)
	a.WantSold(3)
}

func TestAnAsyncShopWithoutRedisRefusesWritesAndMarksReads(t *testing.T) {
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	s := server.OpenStall(t, async)
	order := s.Buy("first").Want(201)
	s.AwaitRedis()

	stores.Redis.Kill()
	s.Buy("second").Want(503, unavailable)
	for path, want := range map[string]string{
		"":                            `{"status": {"decided_by": "none"}}`,
		"/items/shoe":                 `{"sold": 1}`,
		"/items":                      `{"data": [{"sold": 1}]}`,
		"/customers/ana":              `{"points": 0}`,
		"/orders/" + order.Text("id"): `{"status": "confirmed"}`,
		"/orders":                     `{"data": [{}]}`,
		"/ranking":                    `{"data": [{"units": 1}]}`,
		"/ranking?period=yesterday":   `{"data": []}`,
		"/sales":                      `{"data": [{"orders": 1}]}`,
	} {
		if s.Get(path).Want(200, want).Header.Get("Till-Stale") != "true" {
			t.Errorf("%q is not marked stale", path)
		}
	}
	tilltest.Eventually(t, "the feed is marked stale", func() bool {
		return s.Get("/events").Want(200).Header.Get("Till-Stale") == "true"
	})
	s.Get("/orders/01890000-0000-7000-8000-000000000000").Want(503, unavailable)
	server.Call(t, tilltest.Request{Method: "GET", Path: "/readyz"}).Want(200)

	must(t, stores.Redis.Restart(t.Context()))
	s.AwaitRedis().Want(200, `{"status": {"epoch": 1}}`) // Its AOF was whole, so there was nothing to rebuild.
	s.Buy("second").Want(201)
	s.WantSold(2)
}

func TestOnlyAnOperatorGivesUpOnAnAsyncShopsRedis(t *testing.T) {
	stores := tilltest.NewStores(t)
	s := stores.Serve(t).OpenStall(t, async)
	s.Buy("first").Want(201)
	s.AwaitRedis()
	stores.Redis.Kill()

	wantRebuild(t, s, `{}`, "--accept-redis-loss")
	s.Call("PATCH", "", "", sync).Want(503, unavailable)
	s.Get("").Want(200, `{"durability": "async", "status": {"epoch": 1}}`)

	wantRebuild(t, s, `{"accept_redis_loss": true}`, `"decided_by":"none"`)
	s.Get("/trail?limit=1").Want(200, `{"data": [{"action": "shop.rebuilt", "detail": {"accepted": ["redis_loss"], "lost": {"to": null}}}]}`)
	s.Call("PATCH", "", "", sync).Want(200, `{"status": {"decided_by": "ledger"}}`)
	s.Buy("second").Want(201)
	must(t, stores.Redis.Restart(t.Context()))
	s.WantSold(2)
}

func wantRebuild(t *testing.T, s tilltest.Stall, body, lastLineHas string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(string(s.Call("POST", "/rebuild", "", body).Want(200).Body)), "\n")
	if last := lines[len(lines)-1]; !strings.Contains(last, lastLineHas) {
		t.Fatalf("a rebuild with %s ended with %s, want %s", body, last, lastLineHas)
	}
}

func TestAShopCreatedWithoutRedisIsLoadedLater(t *testing.T) {
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	stores.Redis.Kill()
	s := server.OpenStall(t, sync)
	s.Buy("first").Want(201)
	must(t, stores.Redis.Restart(t.Context()))
	s.WantSold(1)
}

func TestAnIdleShopShortOfAKeyIsRebuiltAtItsNextRequest(t *testing.T) {
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	for _, settings := range []string{async, sync} {
		for _, key := range []string{"1:dedup:1", "1:outbox", "anchor"} {
			t.Run(settings+key, func(t *testing.T) {
				t.Parallel()
				s := server.OpenStall(t, settings)
				first := s.Buy("first").Want(201)
				tilltest.Eventually(t, "the outbox is trimmed, which would make the anchor again", func() bool {
					reply, err := stores.Redis.Do(t.Context(), "XLEN", fmt.Sprintf("till:{%s}:v2:1:outbox", s.ID))
					entries, _ := reply.AsInt64()
					return err == nil && entries == 0
				})
				_, err := stores.Redis.Do(t.Context(), "DEL", fmt.Sprintf("till:{%s}:v2:%s", s.ID, key))
				must(t, err)
				s.Await("/items/shoe", `{"sold": 1}`)
				if s.AwaitRedis().Matches(`{"status": {"epoch": 1}}`) {
					t.Error("the shop was not rebuilt")
				}
				s.Buy("first").Want(201, string(first.Body))
				s.WantSold(1)
			})
		}
	}
}

func TestAFullQueueAnswersAtOnce(t *testing.T) {
	stores := tilltest.NewStores(t)
	s := stores.Serve(t, func(c *service.Config) { c.Engine.MaxQueue, c.Engine.RedisTimeout = 3, time.Minute }).OpenStall(t, async)
	must(t, stores.Redis.Freeze())
	answers := make(chan *tilltest.Response)
	for i := range 5 {
		go func() { answers <- s.Buy(fmt.Sprint(i)) }()
	}
	for range 2 {
		(<-answers).Want(503, `{"detail": "too many requests are waiting for this shop"}`)
	}
	must(t, stores.Redis.Thaw())
	for range 3 {
		(<-answers).Want(201)
	}
	s.WantSold(3)
}

func TestAnAsyncShopOnARedisWithoutFsyncIsWarnedOf(t *testing.T) {
	server := tilltest.NewStores(t, "--appendfsync", "everysec").Serve(t)
	for _, settings := range []string{sync, async} {
		server.OpenStall(t, settings)
		if warned := strings.Contains(server.Log(), "appendfsync everysec"); warned != (settings == async) {
			t.Errorf("after creating a shop with %s, warned = %t", settings, warned)
		}
	}
}

// A Redis that keeps failing is left for ever longer. Planned changes must not count as failures.
func TestChangingDurabilityAgainAndAgainIsNoFailure(t *testing.T) {
	s := tilltest.NewStores(t).Serve(t).OpenStall(t, async)
	stop := s.Crowd(2)
	for i := range 12 {
		s.Call("PATCH", "", "", []string{sync, async}[i%2]).Want(200, fmt.Sprintf(`{"status": {"decided_by": "redis", "epoch": %d}}`, i+2))
	}
	s.WantSold(stop())
}
