package rig

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"till/internal/stack"
)

func (r *Rig) killServer(ctx context.Context, b blow) error {
	if err := r.CheckServers(); err != nil {
		return err
	}
	r.servers[b.rand.IntN(serverCount)].Kill()
	Sleep(ctx, b.duration)
	return r.restartServers(ctx)
}

func (r *Rig) killAllServers(ctx context.Context, b blow) error {
	if err := r.CheckServers(); err != nil {
		return err
	}
	for _, server := range r.servers {
		server.Kill()
	}
	Sleep(ctx, b.duration)
	return r.restartServers(ctx)
}

// restartServers tries once: a server must start whatever state the stores are in.
func (r *Rig) restartServers(ctx context.Context) (err error) {
	for _, server := range r.servers {
		if !server.Running() {
			err = errors.Join(err, server.Restart(ctx))
		}
	}
	return err
}

func (r *Rig) startWithoutRedis(ctx context.Context, b blow) error {
	r.redis().Kill()
	return errors.Join(r.replaceServers(ctx, b), r.redis().Restart(ctx))
}

func (r *Rig) startWithoutPostgres(ctx context.Context, b blow) error {
	r.options.Postgres.Crash()
	return errors.Join(r.replaceServers(ctx, b), r.options.Postgres.Restart(ctx))
}

// replaceServers restarts one server or all of them, and lets them run for the duration.
func (r *Rig) replaceServers(ctx context.Context, b blow) error {
	if err := r.CheckServers(); err != nil {
		return err
	}
	for _, i := range b.rand.Perm(serverCount)[b.rand.IntN(serverCount):] {
		r.servers[i].Kill()
	}
	defer Sleep(ctx, b.duration)
	return r.restartServers(ctx)
}

func (r *Rig) cutOffServer(ctx context.Context, b blow) error {
	defer r.openGates()
	_, err := r.stallWriter(ctx, b.rand)
	Sleep(ctx, b.duration)
	return err
}

func (r *Rig) freezeServer(ctx context.Context, b blow) error {
	defer r.openGates()
	server, err := r.stallWriter(ctx, b.rand)
	if err != nil {
		return err
	}
	if err := server.Freeze(); err != nil {
		return err
	}
	Sleep(ctx, b.duration)
	return server.Thaw()
}

func (r *Rig) openGates() {
	for _, p := range r.postgresProxies {
		p.gate.open()
	}
}

// stallWriter shuts a server's gate to Postgres in the middle of a transaction that has written or
// locked a row. It tries at random places until Postgres shows that it has hit one.
func (r *Rig) stallWriter(ctx context.Context, rand *rand.Rand) (server *stack.Till, err error) {
	admin, err := r.connectAsAdmin(ctx)
	if err != nil {
		return nil, err
	}
	defer admin.Close(ctx)
	err = await(ctx, "a server to write to Postgres", func() (err error) {
		r.openGates()
		if server, err = r.snagTransaction(ctx, rand); err != nil {
			return err
		}
		return findStalledWriter(ctx, admin)
	})
	return server, err
}

// snagTransaction stops one of the next few sends in any transaction, before it or partway through.
func (r *Rig) snagTransaction(ctx context.Context, rand *rand.Rand) (*stack.Till, error) {
	const mostSkipped, patience = 8, 500 * time.Millisecond
	var (
		mu     sync.Mutex
		caught *stack.Till
	)
	skip, share := rand.IntN(mostSkipped), rand.Float64()*float64(rand.IntN(2))
	hunting, stop := context.WithCancel(ctx)
	for i, p := range r.postgresProxies {
		defer p.snag.Store(nil)
		p.snag.Store(new(snag(func(request []byte) (int, bool) {
			mu.Lock()
			defer mu.Unlock()
			if skip--; skip >= 0 || hunting.Err() != nil {
				return 0, false
			}
			stop()
			p.gate.shut()
			caught = r.servers[i]
			return int(share * float64(len(request))), true
		})))
	}
	Sleep(hunting, patience)
	stop()
	mu.Lock()
	defer mu.Unlock()
	if caught == nil {
		return nil, errors.New("too few transactions were seen")
	}
	return caught, nil
}

// findStalledWriter looks twice, since a healthy writer also waits for its client now and then.
func findStalledWriter(ctx context.Context, admin *pgx.Conn) error {
	const waiting = `SELECT array_agg(backend_xid::text) FROM pg_stat_activity
		WHERE wait_event = 'ClientRead' AND backend_xid IS NOT NULL AND ($1::text[] IS NULL OR backend_xid::text = ANY($1))`
	var writers []string
	for _, pause := range []time.Duration{5 * time.Millisecond, 50 * time.Millisecond} {
		Sleep(ctx, pause)
		if err := admin.QueryRow(ctx, waiting, writers).Scan(&writers); err != nil {
			return fmt.Errorf("list the writers: %w", err)
		}
		if len(writers) == 0 {
			return errors.New("the transaction had written nothing")
		}
	}
	return nil
}
