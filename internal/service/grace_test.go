package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"till/internal/service"
	"till/internal/service/tilltest"
)

// patience is long enough for a busy machine to be no outage, and for the tests to stay short.
const patience = time.Second

// A queueForOne is a shop whose one unit is held by ana for 30 s, while ben waits. Cy holds something else for 50 s.
type queueForOne struct {
	tilltest.Stall
	stores       *tilltest.Stores
	server       *tilltest.Server
	clock        *tilltest.Clock
	ana, ben, cy string
}

func newQueueForOne(t *testing.T, durability string) *queueForOne {
	q := &queueForOne{stores: tilltest.NewStores(t), clock: tilltest.NewClock(t, "2030-01-07T12:00:00Z")}
	q.serve(t)
	q.Stall = q.server.OpenStall(t, `{"durability": "`+durability+`"}`)
	q.Call("PUT", "/items/last", "", `{"name": "Last", "price": 1, "initial_stock": 1}`).Want(201)
	order := func(customer, sku string, seconds int) string {
		return "/orders/" + q.Call("POST", "/orders", customer, fmt.Sprintf(`{"customer": %q, "payment": "external",
			"lines": [{"sku": %q, "quantity": 1}], "hold_seconds": %d, "wait_seconds": 3600}`, customer, sku, seconds)).Want(201).Text("id")
	}
	q.ana, q.ben, q.cy = order("ana", "last", 30), order("ben", "last", 30), order("cy", "shoe", 50)
	q.AwaitRedis()
	tilltest.Eventually(t, "the ledger has a pulse", func() bool {
		return len(q.stores.SQL(t, `SELECT 1 FROM till.pulses WHERE at > now() - interval '1 second'`)) > 0
	})
	return q
}

func (q *queueForOne) serve(t *testing.T) {
	q.server = q.stores.Serve(t, q.clock.Use, func(c *service.Config) { c.Engine.OutagePatience = patience })
	q.Stall = q.On(q.server)
}

// lockLedger returns the function that unlocks it.
func lockLedger(t *testing.T, stores *tilltest.Stores, statement string) func() {
	connection, err := pgx.Connect(t.Context(), stores.PostgresURL)
	must(t, err)
	_, err = connection.Exec(t.Context(), "BEGIN; "+statement)
	must(t, err)
	return func() { must(t, connection.Close(t.Context())) }
}

func TestOutageCostsNobodyTheirTurn(t *testing.T) {
	t.Parallel()
	type outage func(*testing.T, *queueForOne) (end func())
	locked := func(statement string) outage {
		return func(t *testing.T, q *queueForOne) func() { return lockLedger(t, q.stores, statement) }
	}
	serversDown := func(t *testing.T, q *queueForOne) func() {
		q.server.Stop()
		return func() { q.serve(t) }
	}
	redisDead := func(t *testing.T, q *queueForOne) func() {
		q.stores.Redis.Kill()
		return func() { must(t, q.stores.Redis.Restart(t.Context())) }
	}
	for name, c := range map[string]struct {
		durability string
		begin      outage
		long       bool
	}{
		"a locked row":        {"sync", locked(`SELECT FROM till.shops FOR UPDATE`), false},
		"a locked record":     {"sync", locked(`LOCK till.records`), false},
		"no servers":          {"sync", serversDown, false},
		"no Redis":            {"async", redisDead, false},
		"no servers for long": {"async", serversDown, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := newQueueForOne(t, c.durability)
			end := c.begin(t, q)
			time.Sleep(patience / 2) // It is the length of the outage that is tested.
			q.clock.Advance(40 * time.Second)
			if time.Sleep(patience); c.long {
				time.Sleep(4 * patience)
			}
			end()

			q.Await(q.ana, `{"status": "held", "expires_at": "2030-01-07T12:01:10Z"}`)
			if c.long {
				q.Await(q.cy, `{"expires_at": "2030-01-07T12:01:30Z"}`)
			}
			q.Get(q.ana+"/events").Want(200, `{"data": [{"type": "order.held"}, {"type": "order.extended", "actor": null}]}`)
			q.Get(q.ben).Want(200, `{"status": "waiting"}`)

			q.clock.Advance(30 * time.Second)
			q.Await(q.ben, `{"status": "held"}`)
			q.WantSold(0)
		})
	}
}

func TestNoTurnIsGivenWhileTheLedgerIsBehind(t *testing.T) {
	t.Parallel()
	q := newQueueForOne(t, "async")
	ticket := tilltest.Request{Method: "GET", Path: "/v1/tickets/" + q.Get(q.ben).Text("ticket")}
	unlock := lockLedger(t, q.stores, `SELECT FROM till.shops FOR UPDATE`)
	q.Buy("first").Want(201)
	time.Sleep(2 * patience) // It is the length of the lag that is tested.
	q.Call("POST", q.ana+"/cancel", "", "").Want(200)
	q.Buy("a step that would give the turn").Want(201)
	q.server.Call(t, ticket).Want(200, `{"status": "waiting"}`)
	unlock()
	q.Await(q.ben, `{"status": "held"}`)
}
