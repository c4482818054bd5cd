package server_test

import (
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func wasReplayed(r *tilltest.Response) bool { return r.Header.Get("Idempotent-Replayed") == "true" }

func wantReplay(t *testing.T, again, first *tilltest.Response) {
	t.Helper()
	if again.Status != first.Status || string(again.Body) != string(first.Body) || !wasReplayed(again) || wasReplayed(first) {
		t.Errorf("%v (replayed: %t)\nis no replay of\n%v (replayed: %t)", again, wasReplayed(again), first, wasReplayed(first))
	}
}

// keyedRequests stocks the shop, and returns a request for each route that takes a key.
func (s *store) keyedRequests() []struct{ path, body string } {
	s.item("tea", `{"initial_stock": 100}`)
	s.topUp("ana", 1000)
	return []struct{ path, body string }{
		{"/orders", cart("ana", line("tea", 2), inPoints)},
		{"/orders", cart("ana", line("tea", 3), inPoints, heldFor(60))},
		{s.mustOrder("ana", line("tea", 10), inPoints) + "/refunds", `{"lines": [{"sku": "tea", "quantity": 4}], "reason": "cold"}`},
		{"/items/tea/stock", `{"add": 50}`},
		{"/customers/ana/points", `{"amount": 7}`},
	}
}

func TestRepeatGetsTheFirstAnswerHoweverTheShopHasChanged(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		requests := s.keyedRequests()
		var firsts []*tilltest.Response
		for _, r := range requests {
			firsts = append(firsts, s.postAs(string(rune('a'+len(firsts))), r.path, r.body))
		}
		for _, first := range firsts[:3] {
			s.post("/orders/"+first.Text("id")+"/cancel", `{"if_status": "`+first.Text("status")+`"}`).Want(200)
		}
		s.item("tea", `{"name": "Old tea", "price": 1, "active": false}`)
		before := s.committed()

		for i, r := range requests {
			wantReplay(t, s.postAs(string(rune('a'+i)), r.path, r.body), firsts[i])
		}
		wantSame(t, "last event", s.committed(), before)
	})
}

func TestRacingCopiesActOnceAndGetOneAnswer(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		for _, r := range s.keyedRequests() {
			key := freshName("copy")
			copies := race(8, func(int) *tilltest.Response { return s.postAs(key, r.path, r.body) })
			firsts := 0
			for _, each := range copies {
				wantSame(t, "a copy's answer", each.String(), copies[0].String())
				if !wasReplayed(each) {
					firsts++
				}
			}
			wantSame(t, "answers not marked as replays", firsts, 1)
		}
		s.wantStock("tea", 100-10-2-3+4+50, 3, 10+2-4)
		s.wantPoints("ana", 1000-20*(10+2+3-4)+7)
	})
}

func TestRetryAfterSellOutReturnsTheOrder(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 1}`)
		first := s.postAs("k", "/orders", cart("ana", line("shoe", 1))).Want(201)
		s.order("ben", line("shoe", 1)).Want(409, refusal("sold_out"))
		wantReplay(t, s.postAs("k", "/orders", cart("ana", line("shoe", 1))), first)
	})
}

func TestRepeatGoesByValuesNotSpelling(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 9}`)
		first := s.postAs(`a"b\c`, "/orders", cart("ana", line("tea", 2))).Want(201)
		wantReplay(t, s.postAs(`"a\"b\\c"`, "/orders", `{ "payment": "external", "reference": null,
			"lines": [{"quantity": 1, "sku": "tea"}, {"sku": "t\u0065a", "quantity": 1}], "customer": "ana" }`), first)

		refunds := "/orders/" + first.Text("id") + "/refunds"
		first = s.postAs("r", refunds, `{"lines": [{"sku": "tea", "quantity": 1}]}`).Want(200)
		wantReplay(t, s.postAs(`"r"`, refunds, `{"lines": [{"sku": "tea", "quantity": 1}], "restock": true}`), first)

		first = s.postAs("s", "/items/tea/stock", `{"add": 1}`).Want(200)
		wantReplay(t, s.postAs("s", "/items/%74ea/stock", `{"add": 1}`), first)
	})
}

func TestAnotherRequestUnderAUsedKeyIsRefused(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 9}`)
		s.topUp("ana", 100)
		one, two := s.mustOrder("ana", line("tea", 2))+"/refunds", s.mustOrder("ana", line("tea", 2))+"/refunds"
		const oneTea = `"lines": [{"sku": "tea", "quantity": 1}]`
		for key, requests := range map[string][][2]string{ // The first uses the key.
			"order": {
				{"/orders", cart("ana", line("tea", 1))},
				{"/orders", cart("ben", line("tea", 1))},
				{"/orders", cart("ana", line("tea", 2))},
				{"/orders", cart("ana", line("jam", 1))},
				{"/orders", cart("ana", line("tea", 1), inPoints)},
				{"/orders", cart("ana", line("tea", 1), heldFor(60))},
				{"/orders", cart("ana", line("tea", 1), cartPart{"expected_total": 0})},
				{"/orders", cart("ana", line("tea", 1), cartPart{"reference": "r"})},
				{"/customers/ana/points", `{"amount": 1}`},
			},
			"refund": {
				{one, `{` + oneTea + `}`},
				{two, `{` + oneTea + `}`},
				{one, `{` + oneTea + `, "restock": false}`},
				{one, `{` + oneTea + `, "reason": "cold"}`},
				{one, `{"lines": [{"sku": "tea", "quantity": 2}]}`},
			},
			"stock": {
				{"/items/tea/stock", `{"set": 5}`},
				{"/items/jam/stock", `{"set": 5}`},
				{"/items/tea/stock", `{"add": 5}`},
				{"/items/tea/stock", `{"set": 5, "expect": 5}`},
				{"/items/tea/stock", `{"set": 5, "reason": "count"}`},
			},
			"points": {
				{"/customers/ana/points", `{"amount": 1}`},
				{"/customers/ben/points", `{"amount": 1}`},
				{"/customers/ana/points", `{"amount": -1}`},
				{"/customers/ana/points", `{"amount": 1, "reason": "gift"}`},
				{"/orders", cart("ana", line("tea", 1))},
			},
		} {
			first := s.postAs(key, requests[0][0], requests[0][1])
			for _, other := range requests[1:] {
				s.postAs(key, other[0], other[1]).Want(422, refusal("key_reused"))
			}
			wantReplay(t, s.postAs(key, requests[0][0], requests[0][1]), first)
		}
	})
}

func TestOneOfRacingRequestsGetsAKey(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 9}`)
		orders := race(8, func(int) *tilltest.Response {
			return s.postAs("k", "/orders", cart(freshName("buyer"), line("tea", 1)))
		})
		wantSame(t, "answers", tallyOf(orders), tally{"ok": 1, "key_reused": 7})
		s.wantStock("tea", 8, 0, 1)
	})
}

func TestRefusalDoesNotUseUpTheKey(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		order := cart("ana", line("tea", 1))
		s.postAs("k", "/orders", `{}`).Want(400)
		s.postAs("k", "/orders", order).Want(404)
		s.item("tea", `{}`)
		s.postAs("k", "/orders", order).Want(409, refusal("sold_out"))
		s.postAs("k", "/customers/ana/points", `{"amount": -1}`).Want(409)
		s.post("/items/tea/stock", `{"add": 1}`).Want(200)
		wantSame(t, "replayed", wasReplayed(s.postAs("k", "/orders", order).Want(201)), false)
	})
}

func TestKeyIsKeptForItsRetentionAndForgottenWithinTwice(t *testing.T) {
	eachDeciderFrom(t, noon, `{"key_retention_hours": 2}`, func(t *testing.T, s *store) {
		s.item("tea", `{"initial_stock": 9}`)
		order := func(key string) *tilltest.Response {
			return s.postAs(key, "/orders", cart("ana", line("tea", 1))).Want(201)
		}
		early := order("early")
		s.clock.Advance(2*time.Hour - time.Millisecond) // The worst moment: just before the sets rotate.
		late := order("late")

		s.clock.Advance(time.Millisecond)
		wantReplay(t, order("early"), early)
		s.clock.Advance(2*time.Hour - time.Millisecond)
		wantReplay(t, order("late"), late)

		s.clock.Advance(time.Millisecond)
		second := order("early")
		wantSame(t, "the forgotten key replayed", wasReplayed(second), false)
		wantReplay(t, order("early"), second)
		s.postAs("late", "/customers/ana/points", `{"amount": 1}`).Want(200)
		s.wantStock("tea", 6, 0, 3)
		wantSame(t, "orders under the key", column[string](s.get("/orders?idempotency_key=early"), "id"),
			[]string{second.Text("id"), early.Text("id")})
	})
}

func TestRotationEmptiesRedisOfOldKeys(t *testing.T) {
	t.Parallel()
	s := newStore(t, newFleet(t, asyncInRedis), asyncInRedis, `{"key_retention_hours": 1}`)
	members := func() int64 {
		count, err := s.stores.Redis.Do(t.Context(), "EVAL", `
			local members = 0
			for _, key in ipairs(redis.call('KEYS', '*')) do
				if redis.call('TYPE', key).ok == 'set' then members = members + redis.call('SCARD', key) end
			end
			return members`, "0")
		tilltest.Must(t, err)
		n, err := count.AsInt64()
		tilltest.Must(t, err)
		return n
	}
	idle := members()
	s.item("tea", `{"unlimited": true}`) // The server gives this a key too.
	for range 20 {
		s.mustOrder("ana", line("tea", 1))
	}
	for _, want := range []int64{21, 21, 0} {
		s.committed()
		wantSame(t, "keys in Redis at "+s.clock.Now().String(), members()-idle, want)
		s.clock.Advance(time.Hour)
	}
	s.wantSoundBooks()
}
