package stack

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// postgresFolders are where package managers put the server's programs, off the PATH.
// scripts/need looks in the same places.
var postgresFolders = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/usr/libexec/postgresql*",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
}

func findRedis() (string, error) {
	if chosen := os.Getenv("TILL_REDIS_SERVER"); chosen != "" {
		return findChosen("TILL_REDIS_SERVER", chosen)
	}
	redis, _ := exec.LookPath("redis-server")
	valkey, _ := exec.LookPath("valkey-server")
	if path := cmp.Or(redis, valkey); path != "" {
		return path, nil
	}
	return "", errors.New("redis-server is not installed: run `apt-get install redis-server` or " +
		"`brew install redis`, or set TILL_REDIS_SERVER to the program")
}

// findPostgres returns the folder that holds initdb and postgres.
func findPostgres() (string, error) {
	if chosen := os.Getenv("TILL_POSTGRES_BIN"); chosen != "" {
		initdb, err := findChosen("TILL_POSTGRES_BIN", filepath.Join(chosen, "initdb"))
		return filepath.Dir(initdb), err
	}
	candidates := []string{"postgres"}
	for _, folder := range postgresFolders {
		matches, _ := filepath.Glob(filepath.Join(folder, "postgres"))
		slices.Reverse(matches) // Newest first.
		candidates = append(candidates, matches...)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Dir(path), nil
		}
	}
	return "", errors.New("the Postgres server is not installed: run `apt-get install postgresql` or " +
		"`brew install postgresql@17`, or set TILL_POSTGRES_BIN to the folder that holds initdb")
}

func findPgBouncer() (string, error) {
	for _, candidate := range []string{"pgbouncer", "/usr/sbin/pgbouncer"} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("pgbouncer is not installed: run `apt-get install pgbouncer` or `brew install pgbouncer`")
}

func findChosen(variable, program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s: %w", variable, err)
	}
	return filepath.Abs(path)
}
