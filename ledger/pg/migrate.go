package pg

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
)

const (
	// migrationLock belongs to a transaction, because PgBouncer would not keep a session's.
	migrationLock = 0x74696c6c // "till"
	// lockPatience is how long a migration tries to get its locks.
	lockPatience = 4 * time.Minute
)

var errOtherMigrator = errors.New("another server is migrating")

// Migrate applies those of the folder migrations that the database lacks. It uses one connection, and holds no
// Tx while it waits, so any number of servers can start on the smallest of pools.
func Migrate(ctx context.Context, config *pgx.ConnConfig, migrations embed.FS) error {
	config = config.Copy()
	config.DefaultQueryExecMode = pgx.QueryExecModeExec // Suits PgBouncer.
	config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	db := stdlib.OpenDB(*config)
	defer db.Close()
	if err := reach(ctx, db, config.ConnectTimeout); err != nil {
		return err
	}
	for upToDate := false; !upToDate; {
		var err error
		if upToDate, err = migrateWhenFree(ctx, db, migrations); err != nil {
			return fmt.Errorf("cannot migrate the database: %w", oneLineError{err})
		}
	}
	return nil
}

// reach tells an outage from a wrong setting. PgBouncer takes a connection while Postgres is down,
// so the first statement needs a deadline too.
func reach(ctx context.Context, db *sql.DB, connectTimeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, 3*connectTimeout) // A URL may list several hosts.
	defer cancel()
	switch err := db.PingContext(ctx); {
	case err == nil:
		return nil
	case IsOutage(err):
		return fmt.Errorf("cannot reach Postgres; start it, or correct the Postgres URL: %w", oneLineError{err})
	default:
		return fmt.Errorf("cannot use Postgres; set it up, or correct the Postgres URL: %w", oneLineError{err})
	}
}

// migrateWhenFree repeats migrateOnce while others are in its way. Sellers run in the pauses.
func migrateWhenFree(ctx context.Context, db *sql.DB, migrations embed.FS) (upToDate bool, err error) {
	pace := backoff.NewExponentialBackOff()
	pace.InitialInterval, pace.MaxInterval = 100*time.Millisecond, 2*time.Second
	upToDate, err = backoff.Retry(ctx, func() (bool, error) {
		upToDate, err := migrateOnce(ctx, db, migrations)
		if err != nil && !isLockConflict(err) {
			return false, backoff.Permanent(err)
		}
		return upToDate, err
	}, backoff.WithBackOff(pace), backoff.WithMaxElapsedTime(lockPatience))
	if isLockConflict(err) {
		err = fmt.Errorf("a long transaction or a vacuum held its locks for %s: %w", lockPatience, err)
	}
	return upToDate, err
}

func isLockConflict(err error) bool {
	const lockNotAvailable, deadlockDetected = "55P03", "40P01"
	if refusal, refused := errors.AsType[*pgconn.PgError](err); refused {
		return refusal.Code == lockNotAvailable || refusal.Code == deadlockDetected
	}
	return errors.Is(err, errOtherMigrator)
}

// migrateOnce applies the next migration, if there is one.
func migrateOnce(ctx context.Context, db *sql.DB, migrations embed.FS) (upToDate bool, err error) {
	// At a stricter level, it would not see what the last holder of the lock has applied.
	tx, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return false, err
	}
	defer func() { _ = tx.Rollback() }()
	if err := beginMigration(ctx, tx); err != nil {
		return false, err
	}
	history, err := database.NewStore(database.DialectPostgres, "till.migrations")
	if err != nil {
		return false, err
	}
	if err := createHistory(ctx, tx, history); err != nil {
		return false, err
	}
	file, version, err := nextMigration(ctx, tx, history, migrations)
	if err != nil || file == "" {
		return true, err
	}
	text, err := migrations.ReadFile(file)
	if err != nil {
		return false, err
	}
	if _, err := tx.ExecContext(ctx, string(text)); err != nil {
		return false, fmt.Errorf("%s: %w", path.Base(file), err)
	}
	if err := history.Insert(ctx, tx, database.InsertRequest{Version: version}); err != nil {
		return false, err
	}
	return false, tx.Commit()
}

func beginMigration(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, File(files, "migration_settings")); err != nil {
		return err
	}
	var encoding string
	var locked bool
	err := tx.QueryRowContext(ctx, "SELECT current_setting('server_encoding'), pg_try_advisory_xact_lock($1)", migrationLock).
		Scan(&encoding, &locked)
	switch {
	case err != nil:
		return err
	case encoding != "UTF8":
		return fmt.Errorf("the database's encoding is %s; create one with ENCODING 'UTF8'", encoding)
	case !locked:
		return errOtherMigrator
	}
	return nil
}

// createHistory creates the schema and its table of applied migrations, if they are missing.
func createHistory(ctx context.Context, tx *sql.Tx, history database.Store) error {
	// CREATE SCHEMA IF NOT EXISTS would ask for a right that the owner of the schema may lack.
	var hasSchema, hasHistory bool
	err := tx.QueryRowContext(ctx, "SELECT to_regnamespace('till') IS NOT NULL, to_regclass('till.migrations') IS NOT NULL").
		Scan(&hasSchema, &hasHistory)
	if err != nil || hasHistory {
		return err
	}
	if !hasSchema {
		if _, err := tx.ExecContext(ctx, "CREATE SCHEMA till"); err != nil {
			return err
		}
	}
	if err := history.CreateVersionTable(ctx, tx); err != nil {
		return err
	}
	return history.Insert(ctx, tx, database.InsertRequest{Version: 0}) // goose expects this row.
}

// nextMigration returns the first file that has not been applied, or "".
func nextMigration(ctx context.Context, tx *sql.Tx, history database.Store, migrations embed.FS) (file string, version int64, err error) {
	applied, err := history.ListMigrations(ctx, tx)
	if err != nil {
		return "", 0, err
	}
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return "", 0, err
	}
	for _, file := range files {
		version, err := goose.NumericComponent(file)
		if err != nil {
			return "", 0, err
		}
		if !slices.ContainsFunc(applied, func(each *database.ListMigrationsResult) bool { return each.Version == version }) {
			return file, version, nil
		}
	}
	return "", 0, nil
}
