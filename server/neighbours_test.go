package server_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"till/internal/service/tilltest"
)

// A jam is a locked table, and the requests that are stuck on it until the test ends.
type jam struct {
	t        *testing.T
	stores   *tilltest.Stores
	stuck    sync.WaitGroup
	answered atomic.Int64
}

// openJam returns two shops that have each sold something, with one of the ledger's tables locked.
func openJam(t *testing.T, table string) (j *jam, busy, quiet tilltest.Stall) {
	j = &jam{t: t, stores: tilltest.NewStores(t)}
	server := j.stores.Serve(t)
	busy, quiet = server.OpenStall(t, `{"durability": "sync"}`), server.OpenStall(t, `{"durability": "sync"}`)
	busy.Buy("first").Want(201)
	quiet.Buy("first").Want(201)

	locker, err := pgx.Connect(t.Context(), j.stores.PostgresURL)
	tilltest.Must(t, err)
	t.Cleanup(func() {
		_ = locker.Close(t.Context())
		j.stuck.Wait()
	})
	_, err = locker.Exec(t.Context(), "BEGIN; LOCK till."+table)
	tilltest.Must(t, err)
	return j, busy, quiet
}

func (j *jam) send(requests int, request func(n int)) {
	for n := range requests {
		j.stuck.Go(func() {
			request(n)
			j.answered.Add(1)
		})
	}
}

func (j *jam) waiting() int64 {
	const count = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'`
	return j.stores.SQL(j.t, count)[0][0].(int64)
}

func (j *jam) await(queries int64) {
	j.t.Helper()
	tilltest.Eventually(j.t, fmt.Sprint(queries, " queries wait for the table"), func() bool { return j.waiting() >= queries })
}

func TestAShopIsReadWhileAnothersReadersHoldAllThatTheyMay(t *testing.T) {
	t.Parallel()
	for _, each := range []struct{ table, crowded string }{
		{"item_definitions", "/items?q=shoe%d"},
		{"folded_units", "/ranking?from=2000-01-01&to=2999-01-01&limit=1%d"},
	} {
		t.Run(each.table, func(t *testing.T) {
			t.Parallel()
			j, busy, quiet := openJam(t, each.table)
			j.send(24, func(n int) { busy.Get(fmt.Sprintf(each.crowded, n)) })
			j.await(4)
			for _, path := range []string{"/items", "/ranking", "/orders", "/sales", "/refunds", "/events", "/customers/ana/statement", "/coupons"} {
				quiet.Get(path).Want(200)
				if j.answered.Load() > 0 {
					t.Fatalf("%s was answered only after one of the other shop's readers", path)
				}
			}
		})
	}
}

func TestAnAuditDoesNotWaitForAnotherShops(t *testing.T) {
	t.Parallel()
	j, busy, quiet := openJam(t, "coupons")
	j.send(8, func(int) { busy.Call("POST", "/audit", "", "{}") })
	j.await(1)
	if running := j.waiting(); running > 1 {
		t.Fatalf("%d audits of one shop run at once", running)
	}
	j.send(1, func(int) { quiet.Call("POST", "/audit", "", "{}") })
	j.await(2)
}
