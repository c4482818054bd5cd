package server_test

import (
	"fmt"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

// unopened returns a shop on the same servers that does not exist yet.
func (s *store) unopened(id string) *store {
	return &store{fleet: s.fleet, decider: s.decider, t: s.t, id: id}
}

func TestShopHasDefaultSettings(t *testing.T) {
	t.Parallel()
	f := borrowFleet(t, asyncInRedis, noon)
	for _, body := range []string{``, `{}`, `{"durability": null, "time_zone": null, "day_starts_at": null, "ranking_days": null}`} {
		s := &store{fleet: f, t: t, id: freshName("plain")}
		want := fmt.Sprintf(`{"id": %q, "durability": "sync", "time_zone": "UTC", "day_starts_at": "00:00", "ranking_days": 7,
			"key_retention_hours": 24, "currency_decimals": null,
			"status": {"selling": true, "reason": null, "decided_by": "redis", "seq": 0, "outbox_lag": 0, "halted": false}}`, s.id)
		s.send("PUT", "", body).Want(201, want)
		s.get("").Want(200, want)
	}
}

func TestCreatingAShopAgainNeedsTheSameSettings(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		settings := func(changes string) string {
			return s.merge(map[string]any{
				"durability": s.decider.durability, "time_zone": "Asia/Seoul", "day_starts_at": "02:00:30",
				"ranking_days": 31, "key_retention_hours": 48,
			}, changes)
		}
		books := s.unopened(freshName("books"))
		books.send("PUT", "", settings(`{}`)).Want(201, settings(`{}`))
		books.item("novel", `{"initial_stock": 3}`)

		books.send("PUT", "", settings(`{}`)).Want(200, settings(`{}`))
		books.send("PUT", "", settings(`{"durability": null}`)).Want(200, settings(`{}`))
		for _, change := range []string{
			map[string]string{"async": `{"durability": "sync"}`, "sync": `{"durability": "async"}`}[s.decider.durability],
			`{"time_zone": "Asia/Tokyo"}`, `{"day_starts_at": "02:00"}`, `{"ranking_days": 30}`, `{"key_retention_hours": null}`,
		} {
			books.send("PUT", "", settings(change)).Want(409, refusal("settings_differ"))
		}
		books.get("").Want(200, settings(`{}`))
		books.wantStock("novel", 3, 0, 0)
	})
}

func TestPatchOfAFixedSettingSaysThatItIsFixed(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	for field, value := range map[string]any{"time_zone": "Asia/Seoul", "day_starts_at": "02:00", "key_retention_hours": 48} {
		refused := s.send("PATCH", "", asJSON(cartPart{field: value, "ranking_days": 3})).Want(400, `{"field": "`+field+`"}`)
		if !strings.Contains(refused.Text("detail"), "is fixed") {
			t.Errorf("%v\ndoes not say that it is fixed", refused)
		}
	}
	s.get("").Want(200, `{"time_zone": "UTC", "day_starts_at": "00:00", "key_retention_hours": 24, "ranking_days": 7}`)
}

func TestRacingCreatorsMakeOneShopThatSellsAtOnce(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		fresh := s.unopened(freshName("raced"))
		created := race(8, func(int) *tilltest.Response {
			return fresh.send("PUT", "", fmt.Sprintf(`{"durability": %q}`, s.decider.durability))
		})
		statuses := map[int]int{}
		for _, response := range created {
			statuses[response.Status]++
		}
		wantSame(t, "statuses", statuses, map[int]int{201: 1, 200: 7})
		fresh.item("tea", `{"initial_stock": 1}`)
		fresh.mustOrder("ana", line("tea", 1))
		fresh.wantSoundBooks()
	})
}

func TestShopsShareNothing(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		other := newStore(s.t, s.fleet, s.decider, `{}`)
		s.item("tea", `{"initial_stock": 5}`)
		s.topUp("ana", 100)
		sale := "/orders/" + s.postAs("k", "/orders", cart("ana", line("tea", 1))).Want(201).Text("id")
		hold := s.mustOrder("ana", line("tea", 1), heldFor(60))

		other.get("/items/tea").Want(404, refusal("item_not_found"))
		other.wantPoints("ana", 0)
		for _, order := range []string{sale, hold} {
			other.get(order).Want(404, refusal("order_not_found"))
			other.post(order+"/cancel", "").Want(404, refusal("order_not_found"))
		}
		for _, list := range []string{"/items", "/orders", "/orders?customer=ana", "/orders?idempotency_key=k", "/ranking", "/sales", "/events", "/orphans"} {
			other.get(list).Want(200, `{"data": []}`)
		}
		other.postAs("k", "/customers/ana/points", `{"amount": 1}`).Want(200, `{"points": 1}`)
	})
}

func TestShopsAreListedByID(t *testing.T) {
	t.Parallel()
	f, longest := newFleet(t, asyncInRedis), strings.Repeat("z", 63)
	all := &store{fleet: f, t: t}
	list := func(query string) *tilltest.Response {
		return f.servers[0].Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops" + query})
	}
	list("").Want(200, `{"data": [], "next": null}`)
	for _, id := range []string{"a_b", longest, "0", "a-b"} {
		all.unopened(id).send("PUT", "", "").Want(201)
	}
	first := list("?limit=2").Want(200, `{"data": [{"id": "0", "time_zone": "UTC"}, {"id": "a-b"}]}`)
	list("?limit=2&cursor="+first.Text("next")).Want(200, `{"data": [{"id": "a_b"}, {"id": "`+longest+`"}], "next": null}`)
}

func TestPatchChangesDurabilityAndKeepsEverything(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.item("tea", `{"initial_stock": 10, "limit_per_customer": 3}`)
	s.topUp("ana", 100)
	sale := s.postAs("k", "/orders", cart("ana", line("tea", 2), inPoints)).Want(201)
	hold := s.mustOrder("ana", line("tea", 1), heldFor(60))

	for _, durability := range []string{"sync", "async"} {
		change := fmt.Sprintf(`{"durability": %q}`, durability)
		s.send("PATCH", "", change).Want(200, change, `{"ranking_days": 7, "status": {"decided_by": "redis"}}`)
		s.get("").Want(200, change)
		s.wantStock("tea", 7, 1, 2)
		s.wantPoints("ana", 60)
		s.order("ana", line("tea", 1)).Want(409, refusal("limit_reached"))
		wantReplay(t, s.postAs("k", "/orders", cart("ana", line("tea", 2), inPoints)), sale)
	}
	s.post(hold+"/confirm", "").Want(200, `{"status": "confirmed"}`)
	s.wantSoundBooks()
}

func TestPatchThatChangesNothingDoesNotRebuild(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		before := string(s.get("").Want(200).Body)
		s.send("PATCH", "", "").Want(200, before)
		s.send("PATCH", "", `{"ranking_days": 7, "durability": "`+s.decider.durability+`"}`).Want(200, before)
	})
}

func TestRacingPatchesBothApply(t *testing.T) {
	t.Parallel()
	s, changes := anyStore(t), []string{`{"durability": "sync"}`, `{"ranking_days": 3}`}
	for i, response := range race(2, func(i int) *tilltest.Response { return s.send("PATCH", "", changes[i]) }) {
		response.Want(200, changes[i])
	}
	s.get("").Want(200, changes...)
}

func TestRebuildReportsItsStepsAndKeepsTheShop(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.item("tea", `{"initial_stock": 10}`)
	s.mustOrder("ana", line("tea", 2))

	progress := string(s.post("/rebuild", "").Want(200).Body)
	for _, part := range []string{`{"step":"seal"}`, `{"step":"open"`, "\n" + `{"shop":{"id":"` + s.id} {
		if !strings.Contains(progress, part) {
			t.Errorf("the progress lacks %s:\n%s", part, progress)
		}
	}
	s.wantStock("tea", 8, 0, 2)
	s.get("/orphans").Want(200, `{"data": [], "next": null}`)
	s.wantSoundBooks()
}

func TestAsyncShopReadsFromTheLedgerWhileRedisIsDown(t *testing.T) {
	t.Parallel()
	s := newStore(t, newFleet(t, asyncInRedis), asyncInRedis, `{}`)
	s.item("tea", `{"initial_stock": 10}`)
	s.topUp("ana", 100)
	order := s.mustOrder("ana", line("tea", 2), inPoints)
	wantSame(t, "Till-Stale with Redis up", s.get(order).Header.Get("Till-Stale"), "")
	s.committed()
	s.stores.Redis.Kill()

	for path, want := range map[string]string{
		"":                          `{"status": {"decided_by": "none"}}`,
		"/items/tea":                `{"available": 8}`,
		"/items":                    `{"data": [{"available": 8}]}`,
		"/customers/ana":            `{"points": 60}`,
		order:                       `{"total": 40}`,
		"/orders":                   `{"data": [{"total": 40}]}`,
		"/ranking":                  `{"data": [{"units": 2}]}`,
		"/ranking?period=yesterday": `{"data": []}`,
		"/sales":                    `{"data": [{"total": 40}]}`,
	} {
		wantSame(t, "Till-Stale of "+path, s.get(path).Want(200, want).Header.Get("Till-Stale"), "true")
	}
	s.get("/orders/"+noSuchOrder).Want(503, refusal("unavailable"))
	s.order("ana", line("tea", 1)).Want(503, refusal("unavailable"))
}
