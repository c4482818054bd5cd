package service_test

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"till/internal/service"
	"till/internal/service/tilltest"
	"till/internal/stack"
	"till/ledger"
)

func wantMigrated(t *testing.T, stores *tilltest.Stores) {
	t.Helper()
	files, err := filepath.Glob("../../ledger/migrations/*.sql")
	tilltest.Must(t, err)
	if applied := stores.SQL(t, `SELECT 1 FROM till.migrations WHERE version_id > 0`); len(applied) != len(files) {
		t.Errorf("%d migrations are recorded, want each of %d once", len(applied), len(files))
	}
}

func TestServersStartTogetherOnTheSmallestPools(t *testing.T) {
	t.Parallel()
	for _, size := range []int{1, 2} {
		stores := tilltest.NewStores(t)
		bouncer, err := stack.StartPgBouncer(t.Context(), t.TempDir(), stores.Postgres, fmt.Sprint("default_pool_size = ", size))
		tilltest.Must(t, err)
		t.Cleanup(bouncer.Kill)
		pooled := bouncer.URL(stores.Database)

		ctx, cancel := context.WithTimeout(t.Context(), tilltest.Patience)
		var servers errgroup.Group
		for range 3 {
			servers.Go(func() error {
				started, err := service.Start(ctx, service.Config{
					Listen: "127.0.0.1:0", RedisURL: stores.Redis.URL(), PostgresURL: pooled, AdminKey: tilltest.AdminKey, Log: slog.New(slog.DiscardHandler),
				})
				if err == nil {
					started.Stop()
				}
				return err
			})
		}
		err = servers.Wait()
		cancel()
		tilltest.Must(t, err)
		wantMigrated(t, stores)

		server := stores.Serve(t, func(config *service.Config) { config.PostgresURL = pooled })
		stall := server.OpenStall(t, `{"durability": "sync"}`)
		stall.Buy("one").Want(201)
		stall.WantSold(1)
	}
}

// begin opens a transaction that has run the statement.
func begin(t *testing.T, stores *tilltest.Stores, statement string) pgx.Tx {
	t.Helper()
	connection, err := pgx.Connect(t.Context(), stores.PostgresURL)
	tilltest.Must(t, err)
	t.Cleanup(func() { _ = connection.Close(context.Background()) })
	tx, err := connection.Begin(t.Context())
	tilltest.Must(t, err)
	_, err = tx.Exec(t.Context(), statement)
	tilltest.Must(t, err)
	return tx
}

func migrateInBackground(t *testing.T, stores *tilltest.Stores) (wait func()) {
	done := make(chan error, 1)
	go func() { done <- ledger.Migrate(t.Context(), stores.PostgresURL) }()
	return func() {
		tilltest.Must(t, <-done)
		wantMigrated(t, stores)
	}
}

func TestAMigrationLetsSellersPastWhileItWaitsForATable(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	stores.SQL(t, `CREATE SCHEMA till`)
	migrateTo(t, stores.PostgresURL, 1) // The next one locks till.shops.
	slow := begin(t, stores, `LOCK till.shops IN ROW EXCLUSIVE MODE`)
	wait := migrateInBackground(t, stores)
	tilltest.Eventually(t, "the migration waits", func() bool {
		return len(stores.SQL(t, `SELECT 1 FROM pg_locks WHERE relation = 'till.shops'::regclass AND NOT granted`)) > 0
	})
	seller := begin(t, stores, `SET LOCAL lock_timeout = '20s'; LOCK till.shops IN ROW EXCLUSIVE MODE`)
	tilltest.Must(t, seller.Rollback(t.Context()))
	tilltest.Must(t, slow.Rollback(t.Context()))
	wait()
}

func TestAMigrationWaitsForTheLockOfEarlierReleases(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	other := begin(t, stores, `SELECT pg_advisory_xact_lock(x'74696c6c'::bigint)`)
	wait := migrateInBackground(t, stores)
	tilltest.Eventually(t, "the migration has backed off", func() bool {
		return len(stores.SQL(t, `SELECT 1 FROM pg_stat_activity
			WHERE datname = current_database() AND application_name = 'till' AND query = 'rollback'`)) > 0
	})
	if len(stores.SQL(t, `SELECT 1 FROM pg_namespace WHERE nspname = 'till'`)) > 0 {
		t.Error("the schema was created under another server's lock")
	}
	tilltest.Must(t, other.Rollback(t.Context()))
	wait()
}

func TestAMigrationOutlastsADeadlockAndTheDefaultsOfItsRole(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	// The first change of the schema is slow, and then fails as the victim of a deadlock does.
	setup := begin(t, stores, fmt.Sprintf(`
		CREATE SEQUENCE changes;
		CREATE FUNCTION obstruct() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
			ASSERT current_setting('transaction_isolation') = 'read committed';
			IF nextval('changes') = 1 THEN
				PERFORM pg_sleep(1.2);
				RAISE deadlock_detected;
			END IF;
		END $$;
		ALTER DATABASE %[1]s SET statement_timeout = '1s';
		ALTER DATABASE %[1]s SET default_transaction_isolation = 'serializable';
		CREATE EVENT TRIGGER obstruct ON ddl_command_start EXECUTE FUNCTION obstruct()`, stores.Database))
	tilltest.Must(t, setup.Commit(t.Context()))
	migrateInBackground(t, stores)()
}
