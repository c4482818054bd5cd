package rig

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

func (r *Rig) crashPostgres(ctx context.Context, b blow) error {
	r.options.Postgres.Crash()
	Sleep(ctx, b.duration)
	return r.options.Postgres.Restart(ctx)
}

// lockLedger stops every commit, as a careless migration would. Reads go on.
func (r *Rig) lockLedger(ctx context.Context, b blow) error {
	admin, err := r.connectAsAdmin(ctx)
	if err != nil {
		return err
	}
	defer admin.Close(ctx)
	config := admin.Config()
	config.Database = database
	locker, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer locker.Close(ctx)
	if _, err := locker.Exec(ctx, "BEGIN; LOCK till.shops IN EXCLUSIVE MODE"); err != nil {
		return err
	}
	Sleep(ctx, b.duration)
	return nil
}

// fillPostgres takes every free connection, and then each one that a server gives up. It ends one of
// the servers' too: a server that answers an error by closing the rest will not get them back.
func (r *Rig) fillPostgres(ctx context.Context, b blow) error {
	const (
		tooManyConnections, retryEvery = "53300", 20 * time.Millisecond

		endOne = `SELECT pg_terminate_backend(pid) FROM (SELECT pid FROM pg_stat_activity
			WHERE application_name = 'till' ORDER BY query_start DESC NULLS LAST LIMIT 1) AS busiest`
	)
	admin, err := r.connectAsAdmin(ctx)
	if err != nil {
		return err
	}
	defer admin.Close(ctx)
	for until := (time.Time{}); until.IsZero() || time.Now().Before(until); {
		hog, err := pgx.Connect(ctx, r.options.Postgres.URL())
		if err == nil {
			defer hog.Close(ctx)
			continue
		}
		if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != tooManyConnections {
			return err
		}
		if until.IsZero() {
			until = time.Now().Add(b.duration)
			if _, err := admin.Exec(ctx, endOne); err != nil {
				return err
			}
		}
		Sleep(ctx, retryEvery)
	}
	return nil
}

// readOnlyPostgres does what a managed Postgres does when its disk is full. Open connections stay.
func (r *Rig) readOnlyPostgres(ctx context.Context, b blow) error {
	admin, err := r.connectAsAdmin(ctx)
	if err != nil {
		return err
	}
	defer admin.Close(ctx)
	set := func(value string) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), awaitTimeout) // The next run has this Postgres too.
		defer cancel()
		_, alterErr := admin.Exec(ctx, "ALTER SYSTEM SET default_transaction_read_only = "+value)
		_, reloadErr := admin.Exec(ctx, "SELECT pg_reload_conf()")
		return errors.Join(alterErr, reloadErr)
	}
	err = set("on")
	Sleep(ctx, b.duration)
	return errors.Join(err, set("off"))
}

// standbyPostgres points the address of one server or all at a standby that has fallen behind. The
// standby outlasts the fault, and keeps the connections that the servers do not give up.
func (r *Rig) standbyPostgres(ctx context.Context, b blow) error {
	const leastLag = 200 * time.Millisecond
	dir := r.path(fmt.Sprint("standby-", len(r.standbys)))
	standby, err := r.options.Postgres.StartStandby(ctx, dir)
	if err != nil {
		return err
	}
	r.standbys = append(r.standbys, standby)
	Sleep(ctx, leastLag)

	for _, i := range b.rand.Perm(serverCount)[b.rand.IntN(serverCount):] {
		r.postgresProxies[i].redirect(standby.Addr())
		defer r.postgresProxies[i].retarget(r.postgresAddr)
	}
	Sleep(ctx, b.duration)
	return nil
}

// connectAsAdmin keeps trying, since the connections of an earlier fault may still be closing.
func (r *Rig) connectAsAdmin(ctx context.Context) (admin *pgx.Conn, err error) {
	err = await(ctx, "a connection to Postgres", func() (err error) {
		admin, err = pgx.Connect(ctx, r.options.Postgres.URL())
		return err
	})
	return admin, err
}
