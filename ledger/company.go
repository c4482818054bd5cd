package ledger

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"till/internal/gather"
	"till/ledger/pg"
	"till/shop"
)

const (
	// Jobs of up to so many events share a transaction with other shops', and so its round trips and its fsync.
	maxSharedEvents = 64
	// One such transaction runs at a time, unless the next has waited for sharedPatience.
	sharedPatience = 50 * time.Millisecond
	// sharedTries is how often one may find its row locked there. If many waited alone, they would take every connection.
	sharedTries = 6
)

// A fate is what a shared transaction has made of a job.
type fate int

const (
	skipped fate = iota // Its row was locked.
	finished
	mustGoAlone
)

// inCompany runs a job of about so many events, with other shops' if it is small.
func (l *Ledger) inCompany(ctx context.Context, events int64, j *job) (ShopRow, error) {
	defer j.abandon()
	for try := 0; events <= maxSharedEvents && j.next == nil && try < sharedTries; try++ {
		fates, err := l.shared.Ask(ctx, j)
		if err != nil {
			return ShopRow{}, err
		}
		if fates[0] == finished {
			return j.result(nil)
		}
		if fates[0] == mustGoAlone {
			break
		}
	}
	return l.alone(ctx, j)
}

var lockFreeShops = `SELECT s.* FROM unnest($1::text[]) AS asked, LATERAL (` +
	selectShops + ` AND ` + pg.Newest("id", "asked") + ` FOR NO KEY UPDATE SKIP LOCKED) s`

// runTogether waits for no lock, and leaves a failure for its job to meet alone, so that no shop holds up another.
func (l *Ledger) runTogether(ctx context.Context, jobs []*job) ([]fate, error) {
	if isFinished, err := l.runPresuming(ctx, jobs...); isFinished || err != nil {
		return slices.Repeat([]fate{finished}, len(jobs)), err
	}
	ids, places := make([]string, len(jobs)), make(map[shop.Ref]int, len(jobs))
	for i, j := range jobs {
		ids[i], places[j.ref] = j.ref.ID, i
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	var rows []ShopRow
	fates := make([]fate, len(jobs))
	err := l.pools.Chain.Transact(ctx, pg.Brief, func(batch *pgx.Batch) { queueShops(batch, &rows, lockFreeShops, ids) }, func(t pg.Tx) error {
		var begun []*job
		for _, row := range rows {
			if place, asked := places[row.Ref]; asked {
				jobs[place].begin(t, row)
				begun, fates[place] = append(begun, jobs[place]), finished
			}
		}
		return runJobs(ctx, t, begun...)
	})
	isRefused := errors.Is(err, ErrRejected) || pg.SQLState(err) != "" && !pg.IsOutage(err)
	if isRefused || err == nil && len(jobs) < gather.Crowd { // A few may as well wait, where another try would only spin.
		for i := range fates {
			if isRefused || fates[i] == skipped {
				fates[i] = mustGoAlone
			}
		}
		return fates, nil
	}
	return fates, err
}
