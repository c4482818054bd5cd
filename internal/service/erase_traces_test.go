package service_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"till/internal/service/tilltest"
	"till/ledger"
)

func statisticsNamingTheLeaver(t *testing.T, stores *tilltest.Stores) [][]any {
	return stores.SQL(t, `SELECT tablename::text, attname::text FROM pg_stats s WHERE s::text LIKE '%`+leaver+`%'`)
}

func TestErasureReachesStatisticsAndTheAOF(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	s := stores.Serve(t).OpenStall(t, `{"durability": "sync"}`)
	leaveTraces(s, "1")
	leaveTraces(s, "2")
	stores.SQL(t, `ANALYZE`)
	if found := statisticsNamingTheLeaver(t, stores); len(found) > 0 {
		t.Errorf("the statistics of %v name the customer", found)
	}

	reply, err := stores.Redis.Do(t.Context(), "CONFIG", "GET", "dir")
	must(t, err)
	settings, _ := reply.AsStrMap()
	inAOF := func() (found bool) {
		must(t, filepath.WalkDir(settings["dir"], func(path string, _ fs.DirEntry, _ error) error {
			content, _ := os.ReadFile(path) // A rewrite may have just removed it.
			found = found || strings.Contains(path, ".aof") && bytes.Contains(content, []byte(leaver))
			return nil
		}))
		return found
	}
	if !inAOF() {
		t.Fatal("the AOF does not have the customer beforehand")
	}
	decided(t, s, "DELETE", erasure, "", "").Want(200)
	tilltest.Eventually(t, "the AOF is rewritten", func() bool { return !inAOF() })
}

// Only a superuser may delete statistics, and a managed Postgres has none.
func TestMigrationDropsTheStatisticsThatThereAre(t *testing.T) {
	t.Parallel()
	for _, superuser := range []string{"SUPERUSER", "NOSUPERUSER"} {
		stores := tilltest.NewStores(t)
		role := stores.Database + "_owner"
		stores.SQL(t, `CREATE ROLE `+role+` `+superuser)
		stores.SQL(t, `CREATE SCHEMA till AUTHORIZATION `+role)
		stores.SQL(t, `ALTER DATABASE `+stores.Database+` SET role `+role)
		migrateTo(t, stores.PostgresURL, 9)
		stores.SQL(t, `INSERT INTO till.records (shop, seq, at, day, period, type, customer, reference, payment_reference)
			SELECT 1, seq, now(), now(), 1, 'points.adjusted', $1, $1, $1 FROM generate_series(1, 3) seq`, leaver)
		stores.SQL(t, `INSERT INTO till.balances (shop, customer, points) VALUES (1, $1, 1), (2, $1, 1)`, leaver)
		stores.SQL(t, `CREATE VIEW till.a_readers_own AS SELECT customer FROM till.balances`)
		stores.SQL(t, `ANALYZE till.records, till.balances`)
		if found := statisticsNamingTheLeaver(t, stores); len(found) != 4 {
			t.Fatalf("beforehand, only %v name the customer", found)
		}

		must(t, ledger.Migrate(t.Context(), stores.PostgresURL))
		if found := statisticsNamingTheLeaver(t, stores); len(found) > 0 {
			t.Errorf("for a %s, the statistics of %v name the customer", superuser, found)
		}
		if rows := stores.SQL(t, `SELECT customer FROM till.customer_events UNION ALL SELECT customer FROM till.a_readers_own`); len(rows) != 5 {
			t.Errorf("the views give %v", rows)
		}
	}
}
