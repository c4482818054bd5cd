package ledger

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

const migrationLock = 0x74696c6c // "till"

// migrate applies the migrations while a second connection holds a lock against other servers.
// The lock belongs to a transaction, because PgBouncer would not keep a session's.
func migrate(ctx context.Context, config *pgx.ConnConfig) error {
	guard, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return oneLine("cannot use Postgres; start it, or correct the Postgres URL: %s", err)
	}
	defer guard.Close(ctx)
	if encoding := guard.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s; create one with ENCODING 'UTF8'", encoding)
	}
	err = pgx.BeginFunc(ctx, guard, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", migrationLock); err != nil {
			return err
		}
		return applyMigrations(ctx, config)
	})
	if err != nil {
		return oneLine("cannot migrate the database: %s", err)
	}
	return nil
}

func applyMigrations(ctx context.Context, config *pgx.ConnConfig) error {
	db := stdlib.OpenDB(*config)
	defer db.Close()

	// CREATE SCHEMA IF NOT EXISTS would ask for a right that the owner of the schema may lack.
	var missing bool
	if err := db.QueryRowContext(ctx, "SELECT to_regnamespace('till') IS NULL").Scan(&missing); err != nil {
		return err
	}
	if missing {
		if _, err := db.ExecContext(ctx, "CREATE SCHEMA till"); err != nil {
			return err
		}
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files, goose.WithTableName("till.migrations"))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
