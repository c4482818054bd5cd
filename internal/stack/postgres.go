package stack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"os/user"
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
}

// Postgres is a server with fsync on, which lets the user "till" in without a password.
type Postgres struct {
	server
	bin   string
	dir   *os.File
	owner *syscall.Credential // Whom it runs as, when that cannot be us.
}

// StartPostgres starts Postgres on the data in its folder, creating that first if there is none.
func StartPostgres(ctx context.Context, options PostgresOptions) (*Postgres, error) {
	p := &Postgres{}
	if err := p.prepare(options.Dir); err != nil {
		return nil, err
	}
	if err := p.initData(ctx); err != nil {
		return nil, err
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
	p.server = server{
		name:        "Postgres",
		port:        options.Port,
		logFile:     p.path("postgres.log"),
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
func (p *Postgres) URL() string { return p.databaseURL("postgres") }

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
	return p.databaseURL(name), nil
}

func (p *Postgres) databaseURL(name string) string {
	address := url.URL{Scheme: "postgres", User: url.User("till"), Host: p.Addr(), Path: name, RawQuery: "sslmode=disable"}
	return address.String()
}

// prepare finds the programs and makes the folder. Postgres refuses to run as root, so root
// hands the folder to an unprivileged user.
func (p *Postgres) prepare(dir string) (err error) {
	if p.bin, err = findPostgres(); err != nil {
		return err
	}
	if dir, err = makeDir(dir); err != nil {
		return err
	}
	if p.dir, err = os.Open(dir); err != nil {
		return err
	}
	if p.owner, err = unprivileged(); err != nil || p.owner == nil {
		return err
	}
	return p.dir.Chown(int(p.owner.Uid), int(p.owner.Gid))
}

// initData runs initdb beside the final place, so that an interrupted run leaves no half-made data.
func (p *Postgres) initData(ctx context.Context) error {
	if _, err := os.Stat(p.path("data")); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if err := os.RemoveAll(p.path("data.new")); err != nil {
		return err
	}
	initdb := p.program(ctx, "initdb", "data.new", "--username=till", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return os.Rename(p.path("data.new"), p.path("data"))
}

// program returns one of Postgres's programs, set to work on the named data folder.
func (p *Postgres) program(ctx context.Context, name, data string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(p.bin, name), args...)
	cmd.Dir = "/"
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	dir := p.dir.Name()
	if p.owner != nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.owner}
		dir = shareDir(cmd, p.dir)
	}
	cmd.Args = append(cmd.Args, "-D", filepath.Join(dir, data))
	return cmd
}

// accepting reads the status that pg_ctl reads. Unlike a connection, it cannot come from
// another server on the same port.
func (p *Postgres) accepting(_ context.Context, pid int) error {
	const pidLine, statusLine = 0, 7
	text, err := os.ReadFile(p.path("data/postmaster.pid"))
	if err != nil {
		return err
	}
	lines := strings.Split(string(text), "\n")
	if len(lines) <= statusLine || lines[pidLine] != strconv.Itoa(pid) || strings.TrimSpace(lines[statusLine]) != "ready" {
		return errors.New("not accepting connections yet")
	}
	return nil
}

func (p *Postgres) path(name string) string { return filepath.Join(p.dir.Name(), name) }

// unprivileged returns the user to run a program as that refuses root, or nil if we are not root.
func unprivileged() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, fmt.Errorf("find a user other than root to run Postgres as: %w", err)
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}
