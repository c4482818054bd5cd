package stack

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// Connections are handed out in turn, so whatever relies on the state of a session fails at once.
const pgBouncerConfig = `[databases]
* = host=127.0.0.1 port=%d user=till

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = %s
auth_file = %s
pool_mode = transaction
server_round_robin = 1
server_login_retry = 1
max_client_conn = 500
%s
`

// PgBouncer pools the connections to a Postgres by transaction.
type PgBouncer struct {
	server
	password string
}

// StartPgBouncer starts a PgBouncer in front of every database of a Postgres. Each setting is a
// further line of its configuration.
func StartPgBouncer(ctx context.Context, dir string, postgres *Postgres, settings ...string) (*PgBouncer, error) {
	program, err := findPgBouncer()
	if err != nil {
		return nil, err
	}
	home, err := makeHome(dir)
	if err != nil {
		return nil, err
	}
	b, login := &PgBouncer{password: postgres.password}, "any"
	if b.password != "" {
		login = "scram-sha-256"
	}
	if err := home.write("users", fmt.Sprintf("%q %q\n", "till", b.password)); err != nil {
		return nil, err
	}
	b.server = server{
		name:        "PgBouncer",
		logFile:     home.path("pgbouncer.log"),
		ready:       b.connects,
		stopSignal:  syscall.SIGINT,
		crashSignal: syscall.SIGKILL,
		command: func() *exec.Cmd {
			cmd := exec.Command(program)
			dir := home.enter(cmd)
			cmd.Args = append(cmd.Args, filepath.Join(dir, "pgbouncer.ini"))
			cmd.Err = home.write("pgbouncer.ini",
				fmt.Sprintf(pgBouncerConfig, postgres.port, b.port, login, filepath.Join(dir, "users"), strings.Join(settings, "\n")))
			return cmd
		},
	}
	if err := b.start(ctx); err != nil {
		return nil, err
	}
	return b, nil
}

// URL returns the address of a database. It tells pgx not to name prepared statements, which
// PgBouncer follows only from version 1.21 on.
func (b *PgBouncer) URL(database string) string {
	return databaseURL(b.Addr(), b.password, database) + "&default_query_exec_mode=cache_describe"
}

// Kill ends PgBouncer without waiting for its clients.
func (b *PgBouncer) Kill() { b.crash() }

func (b *PgBouncer) connects(ctx context.Context, _ int) error {
	conn, err := pgx.Connect(ctx, b.URL("postgres"))
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}
