package engine_test

import (
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

// otherDatabase returns stores with the same Redis, and a copy of the database as it is now.
func otherDatabase(t *testing.T, stores *tilltest.Stores) *tilltest.Stores {
	other := *stores
	other.Database += "_copy"
	other.PostgresURL = strings.Replace(stores.PostgresURL, stores.Database, other.Database, 1)
	stores.CopyDatabase(t, stores.Database, other.Database)
	return &other
}

func wantForeign(t *testing.T, answer *tilltest.Response) {
	t.Helper()
	if detail := answer.Want(503, unavailable).Text("detail"); !strings.Contains(detail, "belongs to another database") {
		t.Fatalf("the refusal does not name the cause: %s", detail)
	}
}

func TestACopyOfTheLedgerCannotUseTheOriginalsRedis(t *testing.T) {
	for _, settings := range []string{async, sync} {
		t.Run(settings, func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			server := stores.Serve(t)
			production := server.OpenStall(t, settings)
			production.Buy("before the copy").Want(201)
			server.Stop()
			copied := otherDatabase(t, stores)
			server = stores.Serve(t)
			production = production.On(server)

			staging := production.On(copied.Serve(t))
			wantForeign(t, staging.Buy("staging"))
			wantRebuild(t, staging, `{"accept_redis_loss": true, "accept_ledger_loss": true}`, "--accept-new-ledger")
			production.Get("").Want(200, `{"status": {"epoch": 1}}`)
			production.WantSold(1)

			// Now the copy is a restore, and replaces the original.
			server.Stop()
			wantRebuild(t, staging, `{"accept_new_ledger": true}`, `"decided_by":"redis"`)
			staging.Buy("after the restore").Want(201)
			staging.WantSold(2)
			wantForeign(t, production.On(stores.Serve(t)).Buy("a forgotten server"))
		})
	}
}

func TestTwoLedgersCannotShareAShopsIDInOneRedis(t *testing.T) {
	stores := tilltest.NewStores(t)
	unrelated := otherDatabase(t, stores)
	first := stores.Serve(t).OpenStall(t, async)
	first.Buy("first").Want(201)

	newcomer := unrelated.Serve(t)
	second := first.On(newcomer)
	wantForeign(t, second.Call("PUT", "", "", sync))
	wantForeign(t, second.Buy("second"))
	newcomer.OpenStall(t, async).Buy("under another id").Want(201)

	first.Buy("third").Want(201)
	first.Get("").Want(200, `{"status": {"epoch": 1}}`)
	first.WantSold(2)
}
