package service_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"till/internal/service/tilltest"
	"till/internal/stack"
	"till/ledger"
)

// The last migration of the release that first gave advice on logical replication.
const firstReplicatedMigration = 9

// logicalPostgres starts a server for both ends of a subscription, and returns a maker of databases on it.
func logicalPostgres(t *testing.T) (newStores func(database string) *tilltest.Stores) {
	postgres, err := stack.StartPostgres(t.Context(), stack.PostgresOptions{Dir: t.TempDir(), NoPassword: true, Settings: map[string]string{
		"fsync": "off", "shared_buffers": "32MB", "wal_level": "logical", "wal_retrieve_retry_interval": "50ms",
		"max_sync_workers_per_subscription": "8", "max_logical_replication_workers": "30", "max_worker_processes": "40",
		"max_replication_slots": "60", "max_wal_senders": "40",
	}})
	must(t, err)
	t.Cleanup(postgres.Crash)
	redis := startRedis(t)
	return func(database string) *tilltest.Stores {
		url, err := postgres.CreateDatabase(t.Context(), database)
		must(t, err)
		return &tilltest.Stores{Redis: redis, Postgres: postgres, Database: database, PostgresURL: url}
	}
}

// documented returns the manual's statement that starts with the given words.
func documented(t *testing.T, start string) string {
	t.Helper()
	manual, err := os.ReadFile("../../docs/operating/recovery.md")
	must(t, err)
	statement := regexp.MustCompile(`(?m)^` + start + `[^;]*`).Find(manual)
	if statement == nil {
		t.Fatalf("the manual has no %s", start)
	}
	return string(statement)
}

func subscribe(t *testing.T, subscriber, publisher *tilltest.Stores) {
	t.Helper()
	// On one server, a subscription that made its own slot would wait for itself.
	publisher.SQL(t, `SELECT 1 FROM pg_create_logical_replication_slot($1, 'pgoutput')`, subscriber.Database)
	statement := regexp.MustCompile(`'.*'`).ReplaceAllLiteralString(documented(t, "CREATE SUBSCRIPTION"), "'"+publisher.PostgresURL+"'")
	subscriber.SQL(t, statement+" WITH (create_slot = false, slot_name = "+subscriber.Database+")")
}

// awaitCopy waits until every table that the publisher has is followed, and holds the same rows.
func awaitCopy(t *testing.T, subscriber, publisher *tilltest.Stores) {
	t.Helper()
	const contents = `SELECT tablename::text, query_to_xml(format('SELECT %s FROM till.%I t ORDER BY 1',
			CASE tablename WHEN 'migrations' THEN 'version_id' ELSE 't::text' END, tablename), false, true, '')::text
		FROM pg_tables WHERE schemaname = 'till' ORDER BY 1`
	var behind []any
	defer func() {
		if len(behind) > 0 {
			t.Logf("%s lacks %v", subscriber.Database, behind)
		}
	}()
	tilltest.Eventually(t, "the subscriber has every table", func() bool {
		behind = nil
		for _, table := range subscriber.SQL(t, `SELECT srrelid::regclass::text FROM pg_subscription_rel WHERE srsubstate NOT IN ('s', 'r')`) {
			behind = append(behind, table[0])
		}
		if len(behind) > 0 {
			return false
		}
		got := subscriber.SQL(t, contents)
		for i, table := range publisher.SQL(t, contents) {
			if got[i][1] != table[1] {
				behind = append(behind, table[0])
			}
		}
		return len(behind) == 0
	})
}

// wantSequencesFollowed goes by the catalog, since the test may put no row in a table of the future.
func wantSequencesFollowed(t *testing.T, subscriber *tilltest.Stores) {
	t.Helper()
	left := subscriber.SQL(t, `SELECT s.relname::text FROM pg_class s WHERE relnamespace = 'till'::regnamespace AND relkind = 'S'
		AND NOT EXISTS (SELECT FROM pg_depend d
			JOIN pg_attribute a ON (attrelid, attnum) = (refobjid, refobjsubid) JOIN pg_trigger ON tgrelid = attrelid
			WHERE d.objid = s.oid AND tgfoid = to_regproc('till.follow_sequence') AND tgenabled = 'R'
				AND encode(tgargs, 'escape') = attname || '\000')`)
	if len(left) > 0 {
		t.Errorf("%v would stay behind on a subscriber; each needs a trigger like that of till.shops", left)
	}
}

// wantSeedsToGiveWay reads the migrations, since one may seed a table only from rows that the test lacks.
func wantSeedsToGiveWay(t *testing.T, subscriber *tilltest.Stores) {
	t.Helper()
	files, err := filepath.Glob("../../ledger/migrations/*.sql")
	must(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		for _, seeded := range regexp.MustCompile(`(?m)^INSERT INTO (till\.\w+)[^;]*`).FindAllStringSubmatch(string(text), -1) {
			isLeftToThePublisher := strings.Contains(seeded[0], "pg_subscription_rel")
			if !isLeftToThePublisher && len(subscriber.SQL(t, `SELECT 1 WHERE to_regclass($1) IS NULL OR EXISTS (SELECT FROM pg_trigger
				WHERE tgrelid = to_regclass($1) AND tgfoid = to_regproc('till.give_way') AND tgenabled = 'R')`, seeded[1])) == 0 {
				t.Errorf("%s seeds %s, which needs a trigger like that of till.secrets", file, seeded[1])
			}
		}
	}
}

func copySchema(t *testing.T, from, to *tilltest.Stores) {
	t.Helper()
	programs := from.SQL(t, `SELECT setting FROM pg_config WHERE name = 'BINDIR'`)[0][0].(string)
	file := filepath.Join(t.TempDir(), "schema")
	for _, command := range [][]string{
		{"pg_dump", "--schema-only", "--schema=till", "--format=custom", "--file", file, from.PostgresURL},
		{"pg_restore", "--dbname", to.PostgresURL, file},
	} {
		if out, err := exec.CommandContext(t.Context(), filepath.Join(programs, command[0]), command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command[0], err, out)
		}
	}
}

func TestTheLedgerMovesByLogicalReplication(t *testing.T) {
	t.Parallel()
	newStores := logicalPostgres(t)
	old, migrated, dumped := newStores("old"), newStores("migrated"), newStores("dumped")
	server := old.Serve(t)
	early := server.OpenStall(t, `{"durability": "sync"}`)
	first := early.Buy("first").Want(201)

	old.SQL(t, documented(t, "CREATE PUBLICATION"))
	must(t, ledger.Migrate(t.Context(), migrated.PostgresURL))
	wantSeedsToGiveWay(t, migrated)
	wantSequencesFollowed(t, migrated)
	copySchema(t, old, dumped)
	for _, subscriber := range []*tilltest.Stores{migrated, dumped} {
		subscribe(t, subscriber, old)
		awaitCopy(t, subscriber, old)
	}

	late := server.OpenStall(t, `{"durability": "async"}`)
	late.Buy("first").Want(201)
	late.Call("POST", "/keys", "", `{"scope": "read"}`).Want(201)
	late.WantSold(1)
	server.Stop()
	for _, subscriber := range []*tilltest.Stores{migrated, dumped} {
		awaitCopy(t, subscriber, old)
		subscriber.SQL(t, documented(t, "DROP SUBSCRIPTION"))
	}

	dumped.Redis = startRedis(t) // Only one of them can take over the old one.
	for _, subscriber := range []*tilltest.Stores{migrated, dumped} {
		server := subscriber.Serve(t)
		for _, stall := range []tilltest.Stall{early.On(server), late.On(server)} {
			stall.Call("POST", "/rebuild", "", `{"accept_new_ledger": true}`).Want(200)
			awaitSale(t, stall, "second")
			stall.WantSold(2)
		}
		early.On(server).Buy("first").Want(201, fmt.Sprintf(`{"id": %q}`, first.Text("id")))
		server.OpenStall(t, `{}`).Buy("first").Want(201)
		server.Stop()
	}
}

func TestBothEndsOfASubscriptionCanBeUpgraded(t *testing.T) {
	t.Parallel()
	newStores := logicalPostgres(t)
	publisher, subscriber := newStores("publisher"), newStores("subscriber")
	for _, end := range []*tilltest.Stores{publisher, subscriber} {
		end.SQL(t, `CREATE SCHEMA till`)
		migrateTo(t, end.PostgresURL, firstReplicatedMigration)
	}
	publisher.SQL(t, `INSERT INTO till.shops (id, durability, time_zone, day_starts_at, ranking_days, key_retention_hours,
		decided_by, clock, period_start, day) VALUES ('early', 'sync', 'UTC', 0, 7, 24, 'postgres', now(), now(), now())`)
	publisher.SQL(t, `INSERT INTO till.events_1 (shop, day, seq, at, period, type, data) VALUES (1, now(), 1, now(), 1, 'day.closed', '{}')`)
	publisher.SQL(t, documented(t, "CREATE PUBLICATION"))
	subscriber.SQL(t, `TRUNCATE till.secrets, till.keys_version`)
	subscribe(t, subscriber, publisher)
	tilltest.Eventually(t, "the shop and its event are copied", func() bool { return len(subscriber.SQL(t, `SELECT 1 FROM till.shops, till.events_1`)) == 1 })

	must(t, ledger.Migrate(t.Context(), subscriber.PostgresURL))
	must(t, ledger.Migrate(t.Context(), publisher.PostgresURL))
	subscriber.SQL(t, documented(t, "ALTER SUBSCRIPTION"))
	publisher.SQL(t, `UPDATE till.shops SET revision = revision + 1`) // As a sale does. Until then, a new column has each end's own default.
	awaitCopy(t, subscriber, publisher)
	if next := subscriber.SQL(t, `SELECT nextval('till.shops_number_seq')`)[0][0]; next != int64(2) {
		t.Errorf("the next shop would get the number %v", next)
	}
}
