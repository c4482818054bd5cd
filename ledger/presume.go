package ledger

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
)

const (
	// presumingPatience is short, since a row that is locked is about to change.
	presumingPatience = 20 * time.Millisecond
	// halvedFrom is how many events are worth a second transaction.
	halvedFrom = 512
)

// runPresuming tries jobs in one round trip, without reading their rows first. Unless they have finished or
// failed, a row may not be as presumed, and they must be run again.
func (l *Ledger) runPresuming(ctx context.Context, jobs ...*job) (finished bool, err error) {
	if slices.ContainsFunc(jobs, func(j *job) bool { return j.presumed == nil }) {
		return false, nil
	}
	grown := make([]extension, len(jobs))
	for i, j := range jobs {
		j.begin(pg.Tx{}, *j.presumed)
		j.presumed = nil
		if j.run(0, nil); j.err != nil || len(j.tx.entries) == 0 {
			return false, nil //nolint:nilerr // The job's error may come of a wrong presumption, so it is run again.
		}
		grown[i] = extension{&j.tx.Shop, j.tx.entries}
	}
	if x := grown[0]; len(grown) == 1 && len(x.entries) > 1 && x.head().Seq-x.row.Head.Seq >= halvedFrom {
		err = l.commitInHalves(ctx, x)
	} else {
		err = commitEntries(ctx, l.fly, grown)
	}
	if errors.Is(err, ErrRejected) || pg.SQLState(err) != "" {
		return false, nil
	}
	return err == nil, err
}

func (l *Ledger) fly(ctx context.Context, f *pg.Flight) error {
	return l.pools.Chain.Fly(ctx, presumingPatience, f)
}

// commitInHalves lets Postgres use two cores. The second transaction copies its records while the first has the
// shop's lock, and then waits for that. It presumes the row that the first leaves, so it cannot commit alone.
func (l *Ledger) commitInHalves(ctx context.Context, x extension) error {
	half, middle := 1, (x.row.Head.Seq+x.head().Seq)/2
	for half < len(x.entries)-1 && x.entries[half].Seq <= middle {
		half++
	}
	first, firstDone := extension{new(*x.row), x.entries[:half]}, make(chan error, 1)
	first.advance(x.row)
	go func() { firstDone <- commitEntries(ctx, l.fly, []extension{first}) }()

	err := commitEntries(ctx, func(ctx context.Context, f *pg.Flight) error {
		awaitFirst := &pgx.QueuedQuery{SQL: lockShop, Arguments: []any{x.row.ID, x.row.Number}}
		f.RowsFirst, f.Statements.QueuedQueries = true, slices.Insert(f.Statements.QueuedQueries, 0, awaitFirst)
		return l.pools.Chain.Fly(ctx, pg.LockPatience, f)
	}, []extension{{x.row, x.entries[half:]}})
	return errors.Join(<-firstDone, err)
}
