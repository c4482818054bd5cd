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

// A Presumption is a row that a commit takes to be the shop's.
type Presumption struct {
	Row ShopRow
	// pending is set if the row is as another commit will leave it, and closed when that has ended.
	pending <-chan struct{}
}

// runPresuming tries jobs in one round trip, without reading their rows first. Unless they have finished or
// failed, a row may not be as presumed, and they must be run again.
func (l *Ledger) runPresuming(ctx context.Context, jobs ...*job) (finished bool, err error) {
	if slices.ContainsFunc(jobs, func(j *job) bool { return j.presumed == nil }) {
		return false, nil
	}
	grown, pending := make([]extension, len(jobs)), jobs[0].presumed.pending
	for i, j := range jobs {
		j.begin(pg.Tx{}, j.presumed.Row)
		j.presumed = nil
		if j.run(0, nil); j.err != nil || len(j.tx.entries) == 0 {
			return false, nil //nolint:nilerr // The job's error may come of a wrong presumption, so it is run again.
		}
		grown[i] = extension{&j.tx.Shop, j.tx.entries}
	}
	err = commitEntries(ctx, func(ctx context.Context, f *pg.Flight) error {
		if f.Behind = pending; jobs[0].next != nil {
			ended := make(chan struct{})
			defer close(ended)
			f.Copied = func() { jobs[0].next <- &Presumption{grown[0].rowAfter(), ended} }
		}
		return l.pools.Chain.Fly(ctx, presumingPatience, f)
	}, grown)
	if errors.Is(err, ErrRejected) || pg.SQLState(err) != "" {
		return false, nil
	}
	return err == nil, err
}
