package stack

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// passwordFile lies among the data, so that it goes wherever they go, to a standby too.
const passwordFile = "data/till-password"

const passwordsOnly = `host all         all 127.0.0.1/32 scram-sha-256
host replication all 127.0.0.1/32 scram-sha-256
`

// protect returns the password of the user "till". Data that have none get one, before any port is open.
func (p *Postgres) protect(ctx context.Context) (string, error) {
	kept, err := os.ReadFile(p.home.path(passwordFile))
	if len(kept) > 0 || (err != nil && !errors.Is(err, fs.ErrNotExist)) {
		return string(kept), err
	}
	password := rand.Text()
	alone := p.program(ctx, "postgres", "data", "--single", "-c", "exit_on_error=on", "-c", "log_min_error_statement=panic")
	alone.Args = append(alone.Args, "template1")
	alone.Stdin = strings.NewReader("ALTER ROLE till PASSWORD '" + password + "'\n")
	if output, err := alone.CombinedOutput(); err != nil {
		return "", fmt.Errorf("give Postgres a password: %w\n%s", err, output)
	}
	if err := p.home.write("data/pg_hba.conf", passwordsOnly); err != nil {
		return "", err
	}
	return password, p.home.write(passwordFile, password) // Last, so that an interrupted run is repeated.
}
