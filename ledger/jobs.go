package ledger

import (
	"cmp"
	"context"
	"sync"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
)

// A stage is part of a job. The statements that it queues are run before the next.
type stage func(t *Tx, queries *pgx.Batch) error

// A job is work under one shop's row lock. It may be begun more than once.
type job struct {
	ref    shop.Ref
	stages []stage
	// presumed is the row that it may take to be the shop's, if its one stage only picks entries.
	presumed *Presumption
	next     chan<- *Presumption

	mu        sync.Mutex // Held during a stage, so that none outlasts the caller.
	abandoned bool

	found ShopRow
	tx    *Tx
	err   error
}

func newJob(ref shop.Ref, stages ...stage) *job { return &job{ref: ref, stages: stages} }

func (j *job) begin(t pg.Tx, row ShopRow) {
	j.found, j.tx, j.err = row, &Tx{Tx: t, Shop: row}, row.CheckFormat()
}

func (j *job) run(stage int, queries *pgx.Batch) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.abandoned {
		j.err = context.Canceled
	} else if j.err == nil && stage < len(j.stages) {
		j.err = j.stages[stage](j.tx, queries)
	}
}

func (j *job) abandon() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.abandoned = true
}

// result returns the row as the job left it if that was committed, and otherwise as it was found.
func (j *job) result(err error) (ShopRow, error) {
	if err = cmp.Or(j.err, err); err != nil {
		return j.found, err
	}
	return j.tx.Shop, nil
}

// runJobs takes jobs that have begun through their stages together, and commits those that have not failed.
func runJobs(ctx context.Context, t pg.Tx, jobs ...*job) error {
	stages := 0
	for _, j := range jobs {
		stages = max(stages, len(j.stages))
	}
	for stage := range stages {
		queries := &pgx.Batch{}
		for _, j := range jobs {
			j.run(stage, queries)
		}
		if err := t.Send(ctx, queries); err != nil {
			return err
		}
	}
	var grown []extension
	uncommitted := false
	for _, j := range jobs {
		if uncommitted = uncommitted || j.err == nil && j.tx.uncommitted; j.err == nil && len(j.tx.entries) > 0 {
			grown = append(grown, extension{&j.tx.Shop, j.tx.entries})
		}
	}
	switch {
	case len(grown) > 0:
		return commitEntries(ctx, t.Finish, grown)
	case uncommitted:
		return t.Commit(ctx)
	default:
		return nil
	}
}

// locked runs work under the shop's row lock, in a transaction of its own.
func (l *Ledger) locked(ctx context.Context, ref shop.Ref, work func(*Tx) error) (ShopRow, error) {
	return l.alone(ctx, newJob(ref, func(t *Tx, _ *pgx.Batch) error { return work(t) }))
}

func (l *Ledger) alone(ctx context.Context, j *job) (ShopRow, error) {
	if finished, err := l.runPresuming(ctx, j); err != nil {
		return ShopRow{}, err
	} else if finished {
		return j.result(nil)
	}
	j.found, j.err = ShopRow{}, nil
	return j.result(onShop(ctx, l.pools.Chain, pg.Brief, lockShop, j.ref, func(t *Tx) error {
		j.begin(t.Tx, t.Shop)
		return runJobs(ctx, t.Tx, j)
	}))
}
