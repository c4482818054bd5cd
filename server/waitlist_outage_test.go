package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"till/internal/service"
	"till/internal/service/tilltest"
)

// restartWith replaces the fleet's servers by two with an edited configuration.
func (f *fleet) restartWith(t testing.TB, edit func(*service.Config)) {
	t.Helper()
	for i, server := range f.servers {
		if server != nil {
			server.Stop()
		}
		f.servers[i] = f.stores.Serve(t, f.clock.Use, edit, func(c *service.Config) { c.Engine.RedisTimeout = tilltest.Patience })
	}
}

// awaitDecider waits until both servers have a store decide, and read from it.
func (s *store) awaitDecider(by string) {
	s.t.Helper()
	tilltest.Eventually(s.t, by+" decides", func() bool {
		return !slices.ContainsFunc(s.servers[:], func(server *tilltest.Server) bool {
			get := func(path string) *tilltest.Response {
				return server.Call(s.t, tilltest.Request{Method: "GET", Path: s.path(path)})
			}
			return get("/items/shoe").Status != 200 || !get("").Matches(`{"status": {"decided_by": "`+by+`"}}`)
		})
	})
}

func TestLineKeepsItsOrderWhateverHappensToTheStores(t *testing.T) {
	t.Parallel()
	s := newStore(t, newFleet(t, syncInRedis), syncInRedis, `{}`)
	s.item("shoe", `{`+dropTimes+`}`)
	waiters := s.joinAll(fans(drawSize), line("shoe", 1))
	s.clock.Set(t, dropStart)
	order := s.byPlace(waiters)

	// After each upset the line is as it was, takes a newcomer at its back, and serves its front.
	goOn := func(after, by string) {
		t.Helper()
		s.awaitDecider(by)
		wantSame(t, "the line after "+after, s.byPlace(waiters), order)
		s.offerToWait(order[0], line("shoe", 1)).Want(409, refusal("limit_reached"))
		waiters = append(waiters, s.join(after, line("shoe", 1)))
		before := s.committed()
		s.addStock("shoe", 1)
		s.wantTurns(before, order[0])
		waiters = slices.DeleteFunc(waiters, func(w waiter) bool { return w.customer == order[0] })
		order = append(order[1:], after)
	}

	s.post("/rebuild", "").Want(200)
	goOn("a rebuild", "redis")

	s.stop()
	s.stores.Redis.Kill()
	s.start(t, syncInRedis)
	goOn("a restart", "redis")

	tilltest.Must(t, s.stores.Redis.Wipe())
	goOn("the death of Redis", "ledger")

	tilltest.Must(t, s.stores.Redis.Restart(t.Context()))
	goOn("its return", "redis")
	wantSame(t, "the line at last", s.byPlace(waiters), order)
	s.get("/items/shoe").Want(200, `{"held": 4, "turns": 4}`)
	s.wantSoundBooks()

	// With no request at all, the ledger takes over to expire those holds and pass their units on.
	before := s.committed()
	s.stores.Redis.Kill()
	s.clock.Advance(10 * time.Minute)
	s.get(fmt.Sprintf("/events?after=%d&wait=30", before+4)).Want(200)
	s.wantTurns(before, order[:4]...)
}

func TestDrawAndTicketsOutliveTheAdminKeyAndTheirSecretsShowNowhere(t *testing.T) {
	t.Parallel()
	s := newStore(t, newFleet(t, asyncInRedis), asyncInRedis, `{}`)
	s.item("shoe", `{`+dropTimes+`}`)
	first := s.join("ana", line("shoe", 1))
	s.leave(first)
	s.poll(first).Want(200)
	shown := s.servers[0].Log() + s.servers[1].Log()

	const newKey = "another-admin-key-that-is-long-enough"
	s.restartWith(t, func(c *service.Config) { c.AdminKey = newKey })
	s.get("").Want(401)
	s.poll(first).Want(200, `{"status": "cancelled"}`)
	second := waiterOf(s.call(tilltest.Request{
		Method: "POST", Path: "/orders", Bearer: newKey, Key: "again", Body: cart("ana", line("shoe", 1), patiently),
	}).Want(201))
	shown += s.servers[0].Log() + s.servers[1].Log()

	s.restartWith(t, func(*service.Config) {})
	s.poll(second).Want(200, `{"status": "waiting"}`)
	lots := s.lots("ana")
	wantSame(t, "ana's lots", len(lots), 1)

	shown += string(s.feed(0).Body) + string(s.servers[0].Call(t, tilltest.Request{Method: "GET", Path: "/metrics"}).Want(200).Body)
	shown += strings.Join(s.sql(t, `SELECT data::text FROM till.events`), "")
	secrets := s.sql(t, `SELECT encode(secret, form) FROM till.secrets, unnest('{hex, base64}'::text[]) form`)
	if len(secrets) == 0 {
		t.Fatal("the ledger has no secrets to look for")
	}
	for _, secret := range slices.Concat(secrets, lots, []string{first.ticket, second.ticket}) {
		if strings.Contains(shown, secret) {
			t.Errorf("%s is in a log, an event or a metric", secret)
		}
	}
}

// Nothing leaves the outbox while Postgres is down, so whatever would fill it does.
func TestLineWhilePostgresIsDown(t *testing.T) {
	t.Parallel()
	f := &fleet{stores: tilltest.NewPrivateStores(t), clock: tilltest.NewClock(t, noon)}
	f.restartWith(t, func(*service.Config) {})
	s := newStore(t, f, asyncInRedis, `{}`)
	s.item("shoe", `{}`)
	s.item("boot", `{"ends_at": "2030-01-07T12:01:00Z"}`)
	s.item("sock", `{"initial_stock": 20}`)
	s.joinAll(fans(300), line("boot", 1))
	gone, ana := s.join("gone", line("shoe", 1)), s.join("ana", line("shoe", 1))
	s.leave(gone)
	s.mustOrder("slow", line("sock", 20), heldFor(61))
	s.committed()
	f.restartWith(t, func(c *service.Config) { c.Engine.OutboxCap = 100 })
	s.awaitDecider("redis")
	restarted := time.Now()
	tilltest.Eventually(t, "the new server owes no grace", func() bool {
		return len(f.stores.SQL(t, `SELECT 1 FROM till.pulses WHERE at > $1`, restarted)) > 0
	})
	f.stores.Postgres.Crash()

	ben := s.join("ben", line("shoe", 1))
	s.wantPlace(ben, 2)
	s.addStock("shoe", 1)
	s.awaitTurn(ana)
	s.wantPlace(ben, 1)
	s.poll(gone).Want(503, refusal("unavailable"))
	s.poll(waiter{ticket: strings.Repeat("A", len(ben.ticket))}).Want(404, refusal("not_found"))

	s.clock.Advance(61 * time.Second)
	for range 20 { // Each is a step, and so a chance to end more waits.
		s.mustOrder("cem", line("sock", 1))
	}

	tilltest.Must(t, f.stores.Postgres.Restart(t.Context()))
	s.awaitEmptyLine("boot")
	tilltest.Eventually(t, "a finished order's ticket is read again", func() bool { return s.poll(gone).Status == 200 })
	s.post("/audit", "").Want(200, `{"differences": []}`)
}
