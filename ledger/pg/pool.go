package pg

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"till/internal/fair"
)

const (
	tooManyConnections = "53300"
	// regrowAfter is how long a pool makes do with what it has, once Postgres has refused it more.
	regrowAfter = time.Second
	// trustIdleFor is how long a quiet connection is taken to be alive. A lost host hangs up on nobody.
	trustIdleFor = time.Second
)

// A Pool lends connections.
type Pool struct {
	connections *pgxpool.Pool
	// direct means that connections end at Postgres itself, and so keep their prepared statements.
	direct    atomic.Pointer[bool]
	refusedAt atomic.Int64 // Unix nanoseconds.
	returned  chan struct{}
	readers   *fair.Room[int32]
}

func newPool(ctx context.Context, config *pgxpool.Config) (p *Pool, err error) {
	p = &Pool{returned: make(chan struct{}, 1), readers: fair.NewRoom[int32](int64(config.MaxConns))}
	config = config.Copy()
	config.ConnConfig.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	config.BeforeConnect = p.chooseMode
	config.ShouldPing = mayBeDead
	p.connections, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	return p, err
}

func (p *Pool) chooseMode(ctx context.Context, config *pgx.ConnConfig) error {
	direct := p.direct.Load()
	if direct == nil {
		found, err := isDirect(ctx, config)
		if err != nil {
			return err
		}
		direct = &found
		p.direct.Store(direct)
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	if *direct {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheStatement
	}
	return nil
}

// isDirect tells Postgres from a pooler, which makes up the process id that it greets with.
func isDirect(ctx context.Context, config *pgx.ConnConfig) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*config.ConnectTimeout)
	defer cancel()
	probe, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	defer probe.Close(ctx)
	var pid uint32
	err = probe.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&pid)
	return pid == probe.PgConn().PID(), err
}

// acquire waits its turn for a connection that works, if Postgres will give no new one.
func (p *Pool) acquire(ctx context.Context) (*pgxpool.Conn, error) {
	for {
		if p.mayAcquire() {
			connection, err := p.connections.Acquire(ctx)
			if SQLState(err) != tooManyConnections || p.working() == 0 {
				return connection, err
			}
			p.refusedAt.Store(time.Now().UnixNano())
		}
		select {
		case <-p.returned:
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (p *Pool) mayAcquire() bool {
	mayGrow := time.Since(time.Unix(0, p.refusedAt.Load())) > regrowAfter
	return mayGrow || p.connections.Stat().IdleConns() > 0
}

func (p *Pool) working() int32 {
	counts := p.connections.Stat()
	return counts.IdleConns() + counts.AcquiredConns()
}

// release takes a connection back, with the error that its work ended in.
func (p *Pool) release(connection *pgxpool.Conn, err error) {
	connection.Release()
	select {
	case p.returned <- struct{}{}:
	default:
	}
	if errors.Is(err, ErrReadOnly) {
		p.connections.Reset() // Only a new connection can find the primary.
	}
}

// mayBeDead picks the idle connections to try before lending, so that each dead one does not fail a
// request of its own.
func mayBeDead(_ context.Context, idle pgxpool.ShouldPingParams) bool {
	return idle.IdleDuration > trustIdleFor || !isQuiet(idle.Conn.PgConn().Conn())
}

// isQuiet reports whether a socket is open, with nothing to read. It costs no round trip, and finds
// a Postgres that has hung up, as it does on all when it restarts.
func isQuiet(connection net.Conn) bool {
	if secured, ok := connection.(*tls.Conn); ok {
		connection = secured.NetConn()
	}
	socket, ok := connection.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return false
	}
	var peeked error
	err = raw.Control(func(fd uintptr) { _, _, peeked = syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK) })
	return err == nil && errors.Is(peeked, syscall.EAGAIN)
}

// SQLState returns the code of an error from Postgres, or "".
func SQLState(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}
