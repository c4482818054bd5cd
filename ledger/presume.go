package ledger

import (
	"context"
	"errors"
	"slices"
	"time"

	"till/ledger/pg"
)

// presumingPatience is short, since a row that is locked is about to change.
const presumingPatience = 20 * time.Millisecond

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
	err = commitEntries(ctx, func(ctx context.Context, f *pg.Flight) error { return l.pools.Chain.Fly(ctx, presumingPatience, f) }, grown)
	if errors.Is(err, ErrRejected) || pg.SQLState(err) != "" {
		return false, nil
	}
	return err == nil, err
}
