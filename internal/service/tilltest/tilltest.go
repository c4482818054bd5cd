// Package tilltest runs till inside a test, on real Redis and Postgres processes.
//
// A package that uses it has
//
//	func TestMain(m *testing.M) { tilltest.Main(m) }
//
// The package is the service's own, and no API. Other programs use till/client.
package tilltest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"till/internal/stack"
)

// Patience bounds every wait. It is long because the machine may be busy.
const Patience = 30 * time.Second

var (
	dir      string
	names    atomic.Int64
	postgres *stack.Postgres

	// One Postgres serves the whole package, with a database for each test.
	startPostgres = sync.OnceValue(func() (err error) {
		postgres, err = stack.StartPostgres(context.Background(), postgresOptions(filepath.Join(dir, "postgres")))
		return err
	})
)

// postgresOptions leaves fsync on only for benchmarks. A test crashes processes, never the machine,
// and the checkpoint of each dropped database would stall every Redis on the disk.
func postgresOptions(dir string) stack.PostgresOptions {
	if flag.Lookup("test.bench").Value.String() != "" {
		return stack.PostgresOptions{Dir: dir}
	}
	// The JIT would spend a second on each query that a test makes of the views over events.
	settings := map[string]string{"fsync": "off", "shared_buffers": "64MB", "jit": "off"}
	return stack.PostgresOptions{Dir: dir, NoPassword: true, Settings: settings}
}

// Main runs a package's tests, and then stops and removes what they shared.
func Main(m *testing.M) {
	var err error
	if dir, err = os.MkdirTemp("", "till-test-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	endPackage()
	if postgres != nil {
		postgres.Crash()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until the condition holds.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func newName(prefix string) string { return fmt.Sprintf("%s%d", prefix, names.Add(1)) }
