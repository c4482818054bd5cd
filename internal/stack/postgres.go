package stack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// PostgresOptions says where and how to run Postgres.
type PostgresOptions struct {
	Dir      string            // Holds data/ and postgres.log. Created if missing.
	Port     int               // 0 picks a free one.
	Settings map[string]string // Server settings, which override the defaults.
	// NoPassword lets every local user into new data, as any role. It is for tests, which make up roles.
	NoPassword bool
}

// Postgres is a server with fsync on, whose superuser "till" has a random password.
type Postgres struct {
	server
	home     home
	bin      string
	password string
	settings map[string]string
}

// StartPostgres starts Postgres on the data in its folder, creating that first if there is none.
func StartPostgres(ctx context.Context, options PostgresOptions) (*Postgres, error) {
	bin, err := findPostgres()
	if err != nil {
		return nil, err
	}
	home, err := makeHome(options.Dir)
	if err != nil {
		return nil, err
	}
	p := &Postgres{home: home, bin: bin}
	if err := p.initData(ctx); err != nil {
		return nil, err
	}
	if !options.NoPassword {
		if p.password, err = p.protect(ctx); err != nil {
			return nil, err
		}
	}
	settings := map[string]string{
		"listen_addresses":        "127.0.0.1",
		"unix_socket_directories": "",
		"fsync":                   "on",
		"shared_buffers":          "512MB",
		"max_wal_size":            "4GB",
		"max_connections":         "300",
	}
	maps.Copy(settings, options.Settings)
	p.settings = settings
	p.server = server{
		name:        "Postgres",
		port:        options.Port,
		logFile:     p.home.path("postgres.log"),
		ready:       p.accepting,
		stopSignal:  syscall.SIGINT,
		crashSignal: syscall.SIGQUIT,
		command: func() *exec.Cmd {
			args := []string{"-p", strconv.Itoa(p.port)}
			for name, value := range settings {
				args = append(args, "-c", name+"="+value)
			}
			return p.program(context.WithoutCancel(ctx), "postgres", "data", args...)
		},
	}
	if err := p.start(ctx); err != nil {
		return nil, err
	}
	return p, nil
}

// URL returns the address of the default database.
func (p *Postgres) URL() string { return databaseURL(p.Addr(), p.password, "postgres") }

// Crash ends every Postgres process at once, with no checkpoint, so Restart replays the WAL.
func (p *Postgres) Crash() { p.crash() }

// CreateDatabase creates a database unless it exists, and returns its URL.
func (p *Postgres) CreateDatabase(ctx context.Context, name string) (string, error) {
	conn, err := pgx.Connect(ctx, p.URL())
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	var exists bool
	err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", name).Scan(&exists)
	if err == nil && !exists {
		_, err = conn.Exec(ctx, "CREATE DATABASE "+pgx.Identifier{name}.Sanitize())
	}
	if err != nil {
		return "", fmt.Errorf("create database %s: %w", name, err)
	}
	return databaseURL(p.Addr(), p.password, name), nil
}

// DropDatabase deletes a database, whoever is connected to it.
func (p *Postgres) DropDatabase(ctx context.Context, name string) error {
	conn, err := pgx.Connect(ctx, p.URL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, "DROP DATABASE "+pgx.Identifier{name}.Sanitize()+" WITH (FORCE)")
	return err
}

func databaseURL(addr, password, name string) string {
	address := url.URL{Scheme: "postgres", User: url.User("till"), Host: addr, Path: name, RawQuery: "sslmode=disable"}
	if password != "" {
		address.User = url.UserPassword("till", password)
	}
	return address.String()
}

// initData runs initdb beside the final place, so that an interrupted run leaves no half-made data.
func (p *Postgres) initData(ctx context.Context) error {
	if _, err := os.Stat(p.home.path("data")); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if err := os.RemoveAll(p.home.path("data.new")); err != nil {
		return err
	}
	initdb := p.program(ctx, "initdb", "data.new", "--username=till", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return os.Rename(p.home.path("data.new"), p.home.path("data"))
}

// program returns one of Postgres's programs, set to work on the named data folder.
func (p *Postgres) program(ctx context.Context, name, data string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(p.bin, name), args...)
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	cmd.Args = append(cmd.Args, "-D", filepath.Join(p.home.enter(cmd), data))
	return cmd
}

// accepting reads the status that pg_ctl reads. Unlike a connection, it cannot come from
// another server on the same port.
func (p *Postgres) accepting(_ context.Context, pid int) error {
	const pidLine, statusLine = 0, 7
	text, err := os.ReadFile(p.home.path("data/postmaster.pid"))
	if err != nil {
		return err
	}
	lines := strings.Split(string(text), "\n")
	if len(lines) <= statusLine || lines[pidLine] != strconv.Itoa(pid) || strings.TrimSpace(lines[statusLine]) != "ready" {
		return errors.New("not accepting connections yet")
	}
	return nil
}
