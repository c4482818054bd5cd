package server_test

import (
	"context"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"till/internal/service"
	"till/internal/service/tilltest"
)

// A decider is one of the ways in which a shop's requests are decided. The API is the same in all.
type decider struct{ name, durability, by string }

var (
	asyncInRedis = decider{"async", "async", "redis"}
	syncInRedis  = decider{"sync", "sync", "redis"}
	syncInLedger = decider{"ledger", "sync", "ledger"} // Its Redis is dead.
	deciders     = []decider{asyncInRedis, syncInRedis, syncInLedger}
)

// noon is the time in every test that sets no other. It is a Monday.
const noon = "2030-01-07T12:00:00Z"

// A fleet is two servers on the same stores and the same clock.
type fleet struct {
	stores  *tilltest.Stores
	clock   *tilltest.Clock
	servers [2]*tilltest.Server
	db      *pgxpool.Pool
	loans   int
}

func newFleet(t testing.TB, d decider) *fleet {
	t.Helper()
	f := &fleet{stores: tilltest.NewStores(t), clock: tilltest.NewClock(t, noon)}
	// A busy machine is no stalled server. Without these times, neither server ends the other's session.
	f.stores.SQL(t, "ALTER DATABASE "+f.stores.Database+" SET track_activities = off")
	f.start(t, d)
	var err error
	f.db, err = pgxpool.New(t.Context(), f.stores.PostgresURL)
	tilltest.Must(t, err)
	t.Cleanup(f.db.Close)
	return f
}

func (f *fleet) start(t testing.TB, d decider) {
	t.Helper()
	if !f.stores.Redis.Running() { // A server does not start without it.
		tilltest.Must(t, f.stores.Redis.Restart(t.Context()))
	}
	for i := range f.servers {
		f.servers[i] = f.stores.Serve(t, f.clock.Use, func(c *service.Config) { c.Engine.RedisTimeout = tilltest.Patience })
	}
	if d == syncInLedger {
		f.stores.Redis.Kill()
	}
}

func (f *fleet) stop() {
	for _, server := range f.servers {
		server.Stop()
	}
}

// sql returns the one column of a query.
func (f *fleet) sql(t testing.TB, query string, args ...any) []string {
	t.Helper()
	rows, _ := f.db.Query(context.Background(), query, args...)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	tilltest.Must(t, err)
	return texts
}

// Starting a fleet costs more than most tests, so tests take turns on a few. Nil is one yet to be started.
var idleFleets = map[string]chan *fleet{"redis": unstartedFleets(2), "ledger": unstartedFleets(2)}

// A fleet keeps watching the shops of earlier tests, which in time costs more than a new one.
const loansOfAFleet = 25

func unstartedFleets(n int) chan *fleet {
	fleets := make(chan *fleet, n)
	for range n {
		fleets <- nil
	}
	return fleets
}

// borrowFleet gives the test a fleet to itself, with the clock at the given time.
func borrowFleet(t testing.TB, d decider, now string) *fleet {
	t.Helper()
	f := <-idleFleets[d.by]
	t.Cleanup(func() {
		defer func() { idleFleets[d.by] <- f }()
		if f == nil {
			return
		}
		if f.loans++; t.Failed() || f.loans == loansOfAFleet {
			f.stop()
			f.db.Close()
			f.stores.Redis.Kill()
			f = nil
			return
		}
		// Otherwise these shops would go on living by the next test's clock.
		f.sql(t, `UPDATE till.shops SET halted = true, revision = revision + 1 WHERE NOT halted RETURNING id`)
	})
	if f == nil {
		f = newFleet(tilltest.ForPackage(t), d)
	}
	f.clock.Set(t, now)
	return f
}

// eachDecider runs a test in a new shop for each decider, and then checks the shop's books.
func eachDecider(t *testing.T, test func(*testing.T, *store)) { eachDeciderFrom(t, noon, `{}`, test) }

// eachDeciderFrom is eachDecider for a shop that is created at the given time, with the given settings.
func eachDeciderFrom(t *testing.T, now, settings string, test func(*testing.T, *store)) {
	t.Parallel()
	for _, d := range deciders {
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			s := newStore(t, borrowFleet(t, d, now), d, settings)
			test(t, s)
			s.wantSoundBooks()
		})
	}
}

// anyStore returns a new shop, for a test to which the decider makes no difference.
func anyStore(t testing.TB) *store {
	t.Helper()
	return newStore(t, borrowFleet(t, asyncInRedis, noon), asyncInRedis, `{}`)
}

// race sends n requests at once. Neighbours go to different servers.
func race(n int, send func(i int) *tilltest.Response) []*tilltest.Response {
	var (
		responses = make([]*tilltest.Response, n)
		start     = make(chan struct{})
		senders   sync.WaitGroup
	)
	for i := range n {
		senders.Go(func() {
			<-start
			responses[i] = send(i)
		})
	}
	close(start)
	senders.Wait()
	return responses
}

// A tally counts responses by their problem's code, or as "ok".
type tally map[string]int

func tallyOf(responses []*tilltest.Response) tally {
	counts := tally{}
	for _, response := range responses {
		if response.Status/100 == 2 {
			counts["ok"]++
		} else {
			counts[response.Text("code")]++
		}
	}
	return counts
}
