package stack

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/rueidis"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startRedis(t *testing.T) *Redis {
	t.Helper()
	redis, err := StartRedis(t.Context(), RedisOptions{Dir: t.TempDir()})
	check(t, err)
	t.Cleanup(func() { check(t, redis.Stop()) })
	return redis
}

func TestRedisKeepsItsDataUntilWiped(t *testing.T) {
	redis := startRedis(t)
	_, err := redis.Do(t.Context(), "SET", "k", "v")
	check(t, err)

	redis.Kill()
	check(t, redis.Restart(t.Context()))
	if _, err := redis.Do(t.Context(), "GET", "k"); err != nil {
		t.Errorf("GET after a kill: %v", err)
	}

	check(t, redis.Wipe())
	check(t, redis.Restart(t.Context()))
	if _, err := redis.Do(t.Context(), "GET", "k"); !rueidis.IsRedisNil(err) {
		t.Errorf("GET after a wipe: %v, want nil", err)
	}
}

func TestTruncatedAOFLosesTheLastWrites(t *testing.T) {
	redis := startRedis(t)
	for _, key := range []string{"first", "last"} {
		_, err := redis.Do(t.Context(), "SET", key, strings.Repeat("v", 1000))
		check(t, err)
	}
	check(t, redis.TruncateAOF(0.25))
	check(t, redis.Restart(t.Context()))
	reply, err := redis.Do(t.Context(), "KEYS", "*")
	check(t, err)
	if keys, _ := reply.AsStrSlice(); len(keys) != 1 || keys[0] != "first" {
		t.Errorf("keys %q, want only the first", keys)
	}
}

func TestFrozenRedisAnswersOnceThawed(t *testing.T) {
	redis := startRedis(t)
	check(t, redis.Freeze())
	answered := make(chan error, 1)
	go func() {
		_, err := redis.Do(t.Context(), "PING")
		answered <- err
	}()
	select {
	case err := <-answered:
		t.Fatalf("a frozen Redis answered: %v", err)
	case <-time.After(100 * time.Millisecond):
	}
	check(t, redis.Thaw())
	check(t, <-answered)
}

func TestAnotherRedisOnThePortIsNotMistakenForOurs(t *testing.T) {
	other := startRedis(t)
	if _, err := StartRedis(t.Context(), RedisOptions{Dir: t.TempDir(), Port: other.port}); !errors.Is(err, errPortTaken) {
		t.Errorf("got %v, want %v", err, errPortTaken)
	}
}

func TestPostgresKeepsItsDataInAPrivateFolder(t *testing.T) {
	private := filepath.Join(t.TempDir(), "like root's home")
	check(t, os.Mkdir(private, 0o700))
	options := PostgresOptions{Dir: filepath.Join(private, "postgres")}
	run := func(postgres *Postgres, sql string) {
		t.Helper()
		url, err := postgres.CreateDatabase(t.Context(), "a shop")
		check(t, err)
		conn, err := pgx.Connect(t.Context(), url)
		check(t, err)
		defer conn.Close(t.Context())
		_, err = conn.Exec(t.Context(), sql)
		check(t, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	first, err := StartPostgres(ctx, options)
	cancel() // Must not end the process.
	check(t, err)
	defer first.Crash()
	run(first, "CREATE TABLE 주문 ()")
	first.Crash()
	check(t, first.Restart(t.Context()))
	run(first, "TABLE 주문")
	check(t, first.Stop())

	second, err := StartPostgres(t.Context(), options)
	check(t, err)
	defer second.Crash()
	run(second, "TABLE 주문")
}

func TestMissingProgramSaysHowToGetIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("TILL_REDIS_SERVER", "")
	t.Setenv("TILL_POSTGRES_BIN", t.TempDir())
	if _, err := StartRedis(t.Context(), RedisOptions{Dir: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "install redis") {
		t.Errorf("without Redis: %v", err)
	}
	if _, err := StartPostgres(t.Context(), PostgresOptions{Dir: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "TILL_POSTGRES_BIN") {
		t.Errorf("without Postgres: %v", err)
	}
}

func TestAPortIsNotGivenOutAgainWhileItsServerIsDown(t *testing.T) {
	given := map[int]bool{}
	for range 1000 {
		port, err := FreePort()
		check(t, err)
		if given[port] {
			t.Fatalf("port %d was given out twice", port)
		}
		given[port] = true
	}
}

func TestWhatStandsBeforeOrBesidePostgresAsksForItsPassword(t *testing.T) {
	t.Parallel()
	primary, err := StartPostgres(t.Context(), PostgresOptions{Dir: t.TempDir(), Settings: map[string]string{"fsync": "off"}})
	check(t, err)
	defer primary.Crash()
	standby, err := primary.StartStandby(t.Context(), t.TempDir())
	check(t, err)
	defer standby.Crash()
	bouncer, err := StartPgBouncer(t.Context(), t.TempDir(), primary)
	check(t, err)
	defer bouncer.Kill()
	for _, addr := range []string{primary.Addr(), standby.Addr(), bouncer.Addr()} {
		for password, want := range map[string]bool{primary.password: true, "": false} {
			conn, err := pgx.Connect(t.Context(), databaseURL(addr, password, "postgres"))
			if err == nil {
				check(t, conn.Close(t.Context()))
			}
			if (err == nil) != want {
				t.Errorf("%s, with the password %q: %v", addr, password, err)
			}
		}
	}
}
