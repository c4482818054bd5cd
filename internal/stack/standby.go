package stack

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
)

// StartStandby starts a read-only copy of Postgres in a new folder. It receives nothing more, so it
// lags by all that is committed from now on.
func (p *Postgres) StartStandby(ctx context.Context, dir string) (*Postgres, error) {
	home, err := makeHome(dir)
	if err != nil {
		return nil, err
	}
	defer home.dir.Close()
	program, err := filepath.EvalSymlinks(filepath.Join(p.bin, "postgres")) // The PATH may link to only some of the programs.
	if err != nil {
		return nil, err
	}
	copied := &Postgres{home: home, bin: filepath.Dir(program)}
	backup := copied.program(ctx, "pg_basebackup", "data",
		"--dbname="+databaseURL(p.Addr(), "", "postgres"), "--checkpoint=fast", "--wal-method=fetch", "--no-sync", "--no-manifest")
	backup.Env = append(backup.Env, "PGPASSWORD="+p.password) // Every user can read a command line.
	if output, err := backup.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("pg_basebackup: %w\n%s", err, output)
	}
	if err := home.write("data/standby.signal", ""); err != nil {
		return nil, err
	}
	settings := maps.Clone(p.settings) // A standby refuses to start with lower limits.
	settings["fsync"] = "off"
	return StartPostgres(ctx, PostgresOptions{Dir: dir, Settings: settings, NoPassword: p.password == ""})
}
