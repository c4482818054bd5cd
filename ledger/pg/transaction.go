package pg

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"till/internal/fair"
)

// ErrReadOnly means that the database is a standby, or has been set read-only. Nothing was done.
var ErrReadOnly = errors.New("the database is read-only; point till at the primary")

const lockNotAvailable = "55P03"

// How a transaction waits for a lock.
const (
	// LockPatience is for how long, before it looks for a holder that has stalled.
	LockPatience = 250 * time.Millisecond
	// StalledAfter is how long that one's server must have been silent.
	StalledAfter = 1250 * time.Millisecond
	// LockTimeout is for how long in all.
	LockTimeout = 8 * time.Second
)

// patienceOfWork lasts, since work that gives up cannot begin again.
const patienceOfWork = `SET LOCAL lock_timeout = '1500ms'`

var (
	applySettings = File(files, "settings")
	endStalled    = File(files, "end_stalled")
)

// A Style is how a transaction begins.
type Style struct{ begin, scans, mayIdle string }

// The styles.
var (
	Brief    = Style{begin: "BEGIN ISOLATION LEVEL READ COMMITTED", scans: "off", mayIdle: "5s"}
	Snapshot = Style{begin: "BEGIN ISOLATION LEVEL REPEATABLE READ", scans: "on", mayIdle: "60s"}
)

// opening returns a batch that begins a transaction. More can be queued for the same round trip.
func (s Style) opening(patience time.Duration) *pgx.Batch {
	batch := &pgx.Batch{}
	batch.Queue(s.begin)
	batch.Queue(applySettings, s.scans, s.mayIdle, patience.String()).QueryRow(func(row pgx.Row) error {
		var readOnly bool
		if err := row.Scan(&readOnly, nil); err != nil || !readOnly {
			return err
		}
		return ErrReadOnly
	})
	return batch
}

// A Tx is open on one connection. Unless it is committed, it is rolled back.
type Tx struct {
	Connection *pgx.Conn
	direct     bool
}

// Transact begins a transaction, sends the statements of first in the same round trip, and then
// runs any work. If those wait too long for a lock, it ends any holder that has stalled, and begins again.
func (p *Pool) Transact(ctx context.Context, s Style, first func(*pgx.Batch), work func(Tx) error) error {
	return p.lend(ctx, func(t Tx) error { return t.run(ctx, s, first, work) })
}

func (p *Pool) lend(ctx context.Context, use func(Tx) error) (err error) {
	if reader, ok := fair.Reader(ctx); ok {
		giveBack, err := p.readers.Take(ctx, reader, 1)
		if err != nil {
			return err
		}
		defer giveBack()
	}
	lent, err := p.acquire(ctx)
	if err != nil {
		return err
	}
	t := Tx{lent.Conn(), *p.direct.Load()}
	defer func() {
		t.rollBack(ctx)
		p.release(lent, err)
	}()
	return use(t)
}

func (t Tx) run(ctx context.Context, s Style, first func(*pgx.Batch), work func(Tx) error) error {
	for began := time.Now(); ; {
		batch := s.opening(LockPatience)
		if first(batch); work != nil {
			batch.Queue(patienceOfWork)
		}
		err := t.Send(ctx, batch)
		hasWorked := err == nil && work != nil
		if hasWorked {
			err = work(t)
		}
		if SQLState(err) != lockNotAvailable {
			return err
		}
		t.rollBack(ctx)
		if failure := t.endStalled(ctx); failure != nil || hasWorked || time.Since(began) > LockTimeout {
			return cmp.Or(failure, err)
		}
	}
}

// endStalled acts as the login, since a role that it has switched to can neither see nor end its sessions.
func (t Tx) endStalled(ctx context.Context) error {
	batch := &pgx.Batch{}
	batch.Queue("BEGIN")
	batch.Queue("SET LOCAL ROLE NONE")
	batch.Queue(endStalled, StalledAfter)
	batch.Queue("COMMIT")
	return t.Send(ctx, batch)
}

// Send runs some statements in one round trip.
func (t Tx) Send(ctx context.Context, batch *pgx.Batch) error {
	if batch.Len() == 0 {
		return nil
	}
	return t.Connection.SendBatch(ctx, batch).Close()
}

// Commit ends the transaction.
func (t Tx) Commit(ctx context.Context) error {
	tag, err := t.Connection.Exec(ctx, "COMMIT")
	if err == nil && tag.String() != "COMMIT" {
		return pgx.ErrTxCommitRollback
	}
	return err
}

// rollBack is also the quick way out of a transaction that only took a lock: a commit waits for the disk.
func (t Tx) rollBack(ctx context.Context) {
	const idle = 'I'
	if t.Connection.PgConn().TxStatus() != idle {
		_, _ = t.Connection.Exec(ctx, "ROLLBACK") // If it fails, the pool drops the connection.
	}
}
