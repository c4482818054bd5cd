package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func TestARestoredLedgerHaltsTheShop(t *testing.T) {
	for _, settings := range []string{async, sync} {
		for _, how := range []string{"while the server runs", "while no server runs", "from before a rebuild", "with Redis lost too"} {
			t.Run(settings+" "+how, func(t *testing.T) {
				t.Parallel()
				testRestore(t, settings, how)
			})
		}
	}
}

func TestAShopNewerThanTheBackupIsGone(t *testing.T) {
	stores := tilltest.NewStores(t)
	stores.Serve(t).Stop() // The backup has the schema, and no shop.
	backup := stores.Database + "_backup"
	stores.CopyDatabase(t, stores.Database, backup)
	server := stores.Serve(t)
	s := server.OpenStall(t, async)
	s.Buy("first").Want(201)

	stores.CopyDatabase(t, backup, stores.Database)
	tilltest.Eventually(t, "the shop is gone", func() bool { return s.Buy("second").Status == 404 })
	if !strings.Contains(server.Log(), "the shop is no longer in the ledger") {
		t.Errorf("the log does not say so:\n%s", server.Log())
	}
}

func testRestore(t *testing.T, settings, how string) {
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	s, backup := server.OpenStall(t, settings), stores.Database+"_backup"
	s.Buy("in the backup").Want(201)
	s.AwaitRedis()
	stores.CopyDatabase(t, stores.Database, backup)

	tilltest.Eventually(t, "the shop sells again", func() bool { return s.Buy("after the backup").Status == 201 })
	s.Await("/orders", `{"data": [{}, {}]}`)
	epoch := 1
	if how == "from before a rebuild" {
		wantRebuild(t, s, `{}`, `"epoch":2`)
		epoch = 2
	}
	redis := func(command ...string) string {
		reply, err := stores.Redis.Do(t.Context(), command...)
		must(t, err)
		return reply.String()
	}
	head, outbox := fmt.Sprintf("till:{%s}:v2:%d:head", s.ID, epoch), fmt.Sprintf("till:{%s}:v2:%d:outbox", s.ID, epoch)
	empty := redis("XLEN", "no such key")
	tilltest.Eventually(t, "the outbox is trimmed", func() bool { return redis("XLEN", outbox) == empty })
	headBefore := redis("GET", head)

	if how == "while no server runs" || how == "from before a rebuild" {
		server.Stop()
		stores.CopyDatabase(t, backup, stores.Database)
		s = s.On(stores.Serve(t))
		s.Buy("during the halt").Want(503, unavailable)
	} else {
		stores.CopyDatabase(t, backup, stores.Database)
	}
	s.Await("", `{"status": {"halted": true, "decided_by": "none"}}`)
	s.Buy("during the halt").Want(503, unavailable)
	wantRebuild(t, s, `{"accept_redis_loss": true}`, "--accept-ledger-loss")
	if got := redis("GET", head); got != headBefore {
		t.Errorf("Redis was touched: its head went from %s to %s", headBefore, got)
	}
	if how == "with Redis lost too" {
		redis("FLUSHALL")
	}
	other := s.On(stores.Serve(t))
	other.Buy("during the halt").Want(503, unavailable)

	wantRebuild(t, other, `{"accept_ledger_loss": true}`, `"decided_by":"redis"`)
	other.Get("/trail?limit=1").Want(200, `{"data": [{"action": "shop.rebuilt", "detail": {"accepted": ["ledger_loss"], "lost": {"from": 3}}}]}`)
	s.WantSold(1)
	s.Buy("after the backup").Want(201)
	other.WantSold(2)
}
