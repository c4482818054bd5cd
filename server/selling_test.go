package server_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"till/internal/service"
	"till/internal/service/tilltest"
)

const (
	asyncShop = `{"durability": "async"}`
	syncShop  = `{"durability": "sync"}`
	allIsWell = `{"status": {"selling": true, "reason": null}}`
)

// holdLock runs a statement in a transaction, which lasts until it is released.
func holdLock(t *testing.T, stores *tilltest.Stores, sql string) (release func()) {
	t.Helper()
	connection, err := pgx.Connect(t.Context(), stores.PostgresURL)
	tilltest.Must(t, err)
	release = func() { _ = connection.Close(context.Background()) }
	t.Cleanup(release)
	_, err = connection.Exec(t.Context(), "BEGIN; "+sql)
	tilltest.Must(t, err)
	return release
}

func configure(t *testing.T, stores *tilltest.Stores, setting, value string) {
	t.Helper()
	_, err := stores.Redis.Do(t.Context(), "CONFIG", "SET", setting, value)
	tilltest.Must(t, err)
}

// awaitSelling waits until the shop's own status and its row in the server's both say so.
func awaitSelling(t *testing.T, server *tilltest.Server, s tilltest.Stall, selling bool, reason string) {
	t.Helper()
	type status struct {
		ID      string `json:"id"`
		Selling bool   `json:"selling"`
		Reason  string `json:"reason"`
	}
	tilltest.Eventually(t, fmt.Sprintf("selling is %t, with %q in the reason", selling, reason), func() bool {
		var answer struct {
			Status status   `json:"status"`
			Shops  []status `json:"shops"`
		}
		server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/status"}).Want(200).Decode(&answer)
		rows := answer.Shops
		s.On(server).Get("").Want(200).Decode(&answer)
		for _, row := range rows {
			if row.ID == s.ID {
				return row.Selling == selling && strings.Contains(row.Reason, reason) && answer.Status == status{"", selling, row.Reason}
			}
		}
		return false
	})
}

func TestAShopWithAFullOutboxIsNotSelling(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	small := func(c *service.Config) { c.Engine.OutboxCap = 2 }
	seller, bystander := stores.Serve(t, small), stores.Serve(t, small)
	s := seller.OpenStall(t, asyncShop)
	s.AwaitRedis()
	release := holdLock(t, stores, `SELECT FROM till.shops FOR UPDATE`)
	s.Buy("first").Want(201)
	s.Get("").Want(200, allIsWell)
	s.Buy("second").Want(201)
	s.Buy("third").Want(503)
	s.Get("").Want(200, `{"status": {"selling": false}}`)
	awaitSelling(t, bystander, s, false, "outbox is full")

	release()
	s.Await("", allIsWell)
	s.Buy("third").Want(201)
}

func TestALockedLedgerShowsBeforeAnyOrderIsTried(t *testing.T) {
	t.Parallel()
	for name, lock := range map[string]struct {
		sql            string
		neighbourSells bool
	}{
		"a row":   {`SELECT FROM till.shops WHERE number = 2 FOR UPDATE; LOCK till.webhooks IN SHARE MODE`, true},
		"a table": {`LOCK till.records IN SHARE MODE`, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			server := stores.Serve(t)
			neighbour, s, quick := server.OpenStall(t, syncShop), server.OpenStall(t, syncShop), server.OpenStall(t, asyncShop)
			release := holdLock(t, stores, lock.sql)
			awaitSelling(t, server, s, false, "locked")
			neighbour.Get("").Want(200, fmt.Sprintf(`{"status": {"selling": %t}}`, lock.neighbourSells))
			quick.Get("").Want(200, allIsWell)
			quick.Buy("meanwhile").Want(201)

			release()
			s.Await("", allIsWell)
			s.Buy("after").Want(201)
		})
	}
}

func TestALedgerThatRefusesCommitsIsNotSelling(t *testing.T) {
	t.Parallel()
	for _, decider := range []string{"redis", "ledger"} {
		t.Run(decider, func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			server := stores.Serve(t)
			s := server.OpenStall(t, syncShop)
			if decider == "ledger" {
				stores.Redis.Kill()
			}
			s.Await("", fmt.Sprintf(`{"status": {"selling": true, "reason": null, "decided_by": %q}}`, decider))
			stores.SQL(t, `CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'`)
			stores.SQL(t, `CREATE TRIGGER fill BEFORE INSERT ON till.entries EXECUTE FUNCTION fill()`)
			s.Buy("sale").Want(503)
			awaitSelling(t, server, s, false, "not taking")

			stores.SQL(t, `DROP TRIGGER fill ON till.entries`)
			tilltest.Eventually(t, "the shop sells", func() bool { return s.Buy("sale").Status == 201 })
			s.Get("").Want(200, allIsWell)
		})
	}
}

func TestAnAsyncShopIsNotSellingWhileRedisRefusesWrites(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	quick, other, safe := server.OpenStall(t, asyncShop), server.OpenStall(t, asyncShop), server.OpenStall(t, syncShop)
	for setting, reason := range map[string]string{"maxmemory": "out of memory", "min-replicas-to-write": "NOREPLICAS"} {
		configure(t, stores, setting, "1")
		awaitSelling(t, server, quick, false, reason)
		awaitSelling(t, server, other, false, reason)
		quick.Buy(setting).Want(503)
		safe.Get("").Want(200, allIsWell)

		configure(t, stores, setting, "0")
		quick.Await("", allIsWell)
		quick.Buy(setting).Want(201)
	}
}

func TestAnAsyncShopOnARedisWithNoAOFWaitsForTheLedger(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t, "--appendonly", "no")
	server := stores.Serve(t)
	s := server.OpenStall(t, asyncShop)
	for sale := 1; sale <= 5; sale++ {
		s.Buy(fmt.Sprint(sale)).Want(201)
		if sold := stores.SQL(t, `SELECT count(*) FROM till.orders`)[0][0]; sold != int64(sale) {
			t.Fatalf("%d orders are confirmed, and the ledger has %d", sale, sold)
		}
	}
	awaitSelling(t, server, s, true, "no AOF")

	configure(t, stores, "appendonly", "yes")
	s.Await("", allIsWell)
	holdLock(t, stores, `SELECT FROM till.shops FOR UPDATE`)
	s.Buy("ahead of the ledger").Want(201)
	configure(t, stores, "appendonly", "no")
	awaitSelling(t, server, s, false, "no AOF")
}
