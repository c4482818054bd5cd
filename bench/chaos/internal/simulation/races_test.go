//go:build simulation

package simulation

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"till/bench/chaos/internal/memory"
	"till/internal/engine/supervisor"
	"till/internal/recovery"
	"till/shop"
	"till/shop/plan"
)

// A race is a world of one server and one shop, which a test steers to where about one seed in 20,000 gets.
type race struct {
	*world
	t *testing.T
}

const longOutage = 7 * time.Second

func runRace(t *testing.T, durability shop.Durability, play func(race)) {
	steady(t, 0)
	synctest.Test(t, func(t *testing.T) {
		r := race{newWorld(0, &Trace{Out: t.Output()}), t}
		r.latency, r.servers, r.shops = time.Millisecond, []*machine{{world: r.world, name: "server"}}, []*subject{{id: "stall"}}
		defer r.end()
		r.servers[0].start()
		r.must("PUT", "", `{"durability": "`+string(durability)+`"}`)
		r.must("PUT", "/items/hat", `{"name": "Hat", "price": 1, "initial_stock": 2}`)
		play(r)
	})
}

type answer struct {
	code       int
	ID, Ticket string
	Available  int
	ExpiresAt  time.Time `json:"expires_at"`
}

func (r race) call(method, path, body string) (got answer) {
	request, _ := http.NewRequestWithContext(r.t.Context(), method, "http://server/v1"+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+adminKey)
	request.Header.Set("Idempotency-Key", time.Now().Format(time.RFC3339Nano))
	response, err := r.RoundTrip(request)
	if err == nil {
		got.code, err = response.StatusCode, cmp.Or(json.NewDecoder(response.Body).Decode(&got), response.Body.Close())
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return got
}

func (r race) must(method, path, body string) answer {
	r.t.Helper()
	got := r.call(method, "/shops/stall"+path, body)
	if got.code >= 300 {
		r.t.Fatalf("%s %s is answered with %d", method, path, got.code)
	}
	return got
}

func (r race) order(terms string) answer {
	return r.must("POST", "/orders", `{"customer": "ana", "payment": "external", "lines": [{"sku": "hat", "quantity": 1}], `+terms+`}`)
}

// hold returns once the ledger has it.
func (r race) hold(seconds string) answer {
	defer time.Sleep(time.Second)
	return r.order(`"hold_seconds": ` + seconds)
}

// after strikes once, when a store has next run such a call.
func (r race) after(call string, strike func()) {
	r.afterCall = func(name string) {
		if name == call {
			r.afterCall = func(string) {}
			strike()
		}
	}
}

func (r race) wantGrace(hold answer) {
	r.t.Helper()
	time.Sleep(2 * time.Second)
	if now := r.must("GET", "/orders/"+hold.ID, ""); !now.ExpiresAt.After(hold.ExpiresAt) {
		r.t.Errorf("the hold ends at %s, as it did before the outage", now.ExpiresAt)
	}
}

func TestGraceIsGivenAgainInANewEpoch(t *testing.T) {
	runRace(t, shop.Async, func(r race) {
		stale := r.redis.Clone(r.trace.teller("stale"))
		hold := r.hold("30")
		r.withoutServers(r.servers, longOutage)
		r.after("probe", func() { r.redis = stale })
		r.wantGrace(hold)
	})
}

func TestGraceIsGivenAgainIfAnotherRedisListedTheHolds(t *testing.T) {
	runRace(t, shop.Async, func(r race) {
		primary, other := r.redis, r.redis.Clone(r.trace.teller("other"))
		hold := r.hold("5")
		r.withoutServers(r.servers, longOutage)
		r.after("probe", func() {
			r.redis = other
			r.after("holds", func() { r.redis = primary })
		})
		r.wantGrace(hold)
	})
}

func TestGraceReachesAHoldThatOnlyTheLedgerHasJustGot(t *testing.T) {
	runRace(t, shop.Sync, func(r race) {
		stale, before := r.redis.Clone(r.trace.teller("stale")), r.ledger.Clone()
		hold, whole := r.hold("30"), r.ledger
		r.redis, r.ledger = stale, before
		r.withoutServers(r.servers, 0)
		r.snag(toLedger, nil, refused, longOutage)
		r.after("pulses", func() { // The server reads the shop's row, and then another commits the hold.
			r.must("GET", "", "")
			r.ledger = whole
		})
		r.wantGrace(hold)
	})
}

func TestARedisThatAnswersLooksAndDecidesNothingIsAnOutage(t *testing.T) {
	runRace(t, shop.Async, func(r race) {
		hold, until := r.hold("30"), time.Now().Add(longOutage)
		r.snags = []*snag{{to: toRedis, call: "decide", fate: refused, share: 1, until: until}}
		if got := r.call("POST", "/shops/stall/orders/"+hold.ID+"/confirm", `{}`); got.code != 503 {
			t.Fatalf("the confirmation is answered with %d", got.code)
		}
		time.Sleep(time.Until(until))
		r.wantGrace(hold)
	})
}

func TestAnOldEpochThatAFailoverBringsBackIsRetired(t *testing.T) {
	runRace(t, shop.Async, func(r race) {
		r.order(`"hold_seconds": 30`)
		replica := r.redis.Clone(r.trace.teller("replica"))
		r.after("discard", func() { r.redis = replica })
		r.rebuild(r.shops[0], supervisor.Rebuild{})
		if err := r.awaitRest(); err != nil || r.redis != replica {
			t.Errorf("after a rebuild that met a failover: %v", err)
		}
	})
}

func TestATicketIsNotUnknownBecauseItsShopTurnsSync(t *testing.T) {
	runRace(t, shop.Async, func(r race) {
		r.snags = []*snag{{to: toLedger, fate: refused, share: 1, until: time.Now().Add(time.Hour)}}
		ticket := r.order(`"hold_seconds": 30, "wait_seconds": 60`).Ticket
		r.snags[0].to = toRedis
		r.after("standings", func() {
			r.snags = nil
			r.rebuild(r.shops[0], supervisor.Rebuild{Change: func(settings *shop.Settings) { settings.Durability = shop.Sync }})
		})
		if first, then := r.call("GET", "/tickets/"+ticket, ""), r.call("GET", "/tickets/"+ticket, ""); first.code != 503 || then.code != 200 {
			t.Errorf("the polls are answered with %d and %d", first.code, then.code)
		}
	})
}

func TestARefillDoesNotOutliveARestore(t *testing.T) {
	runRace(t, shop.Sync, func(r race) {
		r.must("PUT", "/locations/south", `{"name": "South"}`)
		r.must("PUT", "/items/scone", `{"name": "Scone", "price": 1, "by_location": true, "restock_to": 5}`)
		r.must("POST", "/items/scone/stock", `{"add": 1, "location": "south"}`)
		backup := r.ledger.Clone()
		r.must("POST", "/items/scone/stock", `{"add": 4, "location": "south"}`)
		r.withoutServers(r.servers, 24*time.Hour-5*time.Second)
		r.after("low stocks", func() { // It has found none.
			r.ledger = backup
			time.Sleep(time.Second)
			r.rebuild(r.shops[0], supervisor.Rebuild{Accept: recovery.Accept{LedgerLoss: true}})
			r.must("GET", "/items/hat", "") // The day closes again.
		})
		time.Sleep(10 * time.Second)
		if got := r.must("GET", "/items/scone?location=south", "").Available; got != 5 || r.ledger != backup {
			t.Errorf("the branch has %d scones", got)
		}
	})
}

func TestAClockThatIsBehindSellsNothingInADayThatIsClosing(t *testing.T) {
	runRace(t, shop.Sync, func(r race) {
		for i := range plan.RefillsPerStep + 1 { // The close takes two steps.
			r.must("PUT", fmt.Sprintf("/items/%03d", i), `{"name": "Scone", "price": 1, "restock_to": 1}`)
		}
		midnight := time.Now().Truncate(24 * time.Hour).Add(24 * time.Hour)
		r.withoutServers(r.servers, time.Until(midnight)-3*time.Second)
		r.snags = []*snag{{to: toRedis, fate: refused, share: 1, until: midnight.Add(time.Hour)}}
		r.must("GET", "/items/hat", "")
		time.Sleep(time.Until(midnight))
		r.after(memory.Commit, func() { r.servers[0].skew = -1500 * time.Millisecond })
		r.must("POST", "/orders", `{"customer": "ana", "payment": "external", "lines": [{"sku": "100", "quantity": 1}]}`)
		time.Sleep(3 * time.Second)
		if got := r.must("GET", "/items/100", "").Available; got != 0 || r.servers[0].skew == 0 {
			t.Errorf("%d are left of the one that was refilled and sold", got)
		}
	})
}
