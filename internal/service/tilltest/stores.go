package tilltest

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"

	"till/internal/stack"
)

// Stores are a Redis and a database that belong to one test, and end with it.
type Stores struct {
	Redis *stack.Redis
	// Postgres may be crashed only if it came from NewPrivateStores.
	Postgres    *stack.Postgres
	Database    string
	PostgresURL string
}

// NewStores starts a Redis, with any further arguments, and creates a database.
func NewStores(t testing.TB, redisArgs ...string) *Stores {
	t.Helper()
	if dir == "" {
		t.Fatal("the package's TestMain must call tilltest.Main")
	}
	Must(t, startPostgres())
	s := newStores(t, postgres, redisArgs)
	t.Cleanup(func() { Must(t, postgres.DropDatabase(context.Background(), s.Database)) })
	return s
}

// NewPrivateStores is NewStores with a Postgres of the test's own.
func NewPrivateStores(t testing.TB) *Stores {
	t.Helper()
	own, err := stack.StartPostgres(t.Context(), postgresOptions(t.TempDir()))
	Must(t, err)
	t.Cleanup(own.Crash)
	return newStores(t, own, nil)
}

func newStores(t testing.TB, postgres *stack.Postgres, redisArgs []string) *Stores {
	t.Helper()
	s := &Stores{Postgres: postgres, Database: newName("test")}
	var err error
	s.PostgresURL, err = postgres.CreateDatabase(t.Context(), s.Database)
	Must(t, err)
	s.Redis, err = stack.StartRedis(t.Context(), stack.RedisOptions{Dir: t.TempDir(), Args: redisArgs})
	Must(t, err)
	t.Cleanup(s.Redis.Kill)
	return s
}

// SQL runs a statement behind till's back, and returns its rows.
func (s *Stores) SQL(t testing.TB, sql string, args ...any) [][]any {
	t.Helper()
	connection, err := pgx.Connect(t.Context(), s.PostgresURL)
	Must(t, err)
	defer connection.Close(t.Context())
	rows, _ := connection.Query(t.Context(), sql, args...)
	values, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) ([]any, error) { return row.Values() })
	Must(t, err)
	return values
}

// CopyDatabase makes one database a copy of another, cutting off whoever uses either.
func (s *Stores) CopyDatabase(t testing.TB, from, to string) {
	t.Helper()
	admin := &Stores{PostgresURL: s.Postgres.URL()}
	admin.SQL(t, "ALTER DATABASE "+from+" ALLOW_CONNECTIONS false")
	admin.SQL(t, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1", from)
	admin.SQL(t, "DROP DATABASE IF EXISTS "+to+" WITH (FORCE)")
	admin.SQL(t, "CREATE DATABASE "+to+" TEMPLATE "+from)
	admin.SQL(t, "ALTER DATABASE "+from+" ALLOW_CONNECTIONS true")
}
