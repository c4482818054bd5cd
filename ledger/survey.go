package ledger

import (
	"context"

	"till/ledger/pg"
	"till/shop"

	"github.com/jackc/pgx/v5"
)

// A Survey is a glance at the whole ledger.
type Survey struct {
	// Identity names the database. A standby that is promoted keeps it, and a copy by pg_dump does not.
	Identity string
	// Revisions has that of every shop's row.
	Revisions map[shop.Ref]int64
	// Erasing has the numbers of some shops whose erasures need work.
	Erasing []int32
	// FoldDue has the numbers of those whose recent sales have waited long enough.
	FoldDue []int32
	// PurgeDue means that a deleted shop's data is there for any server to remove.
	PurgeDue bool
	// AOFRewriteDue means that Redis's AOF may still hold what has been erased.
	AOFRewriteDue bool
}

const identity = `(SELECT till.identity())`

// Identity returns what a Survey would.
func (l *Ledger) Identity(ctx context.Context) (string, error) {
	return pg.One(ctx, l.pools.Chain, pg.Scalar[string], `SELECT `+identity)
}

// Survey costs an idle shop only its revision.
func (l *Ledger) Survey(ctx context.Context) (Survey, error) {
	return pg.One(ctx, l.pools.Chain, func(row pgx.Row) (survey Survey, err error) {
		var (
			numbers   []int32
			ids       []string
			revisions []int64
		)
		err = row.Scan(&survey.Identity, &numbers, &ids, &revisions, &survey.PurgeDue, &survey.Erasing, &survey.FoldDue, &survey.AOFRewriteDue)
		survey.Revisions = make(map[shop.Ref]int64, len(ids))
		for i, revision := range revisions {
			survey.Revisions[shop.Ref{Number: numbers[i], ID: ids[i]}] = revision
		}
		return survey, err
	}, `SELECT `+identity+`, array_agg(number) FILTER (WHERE lives), array_agg(id) FILTER (WHERE lives),
			array_agg(revision) FILTER (WHERE lives), coalesce(bool_or(NOT lives AND leased_until <= now()), false),
			ARRAY(SELECT shop FROM till.erasures WHERE due_at <= now() ORDER BY due_at LIMIT 100),
			ARRAY(SELECT DISTINCT shop FROM till.unfolded_sales WHERE at < now() - interval '3 seconds'),
			coalesce((SELECT due_at <= now() FROM till.aof_rewrite WHERE one), false)
		FROM (SELECT *, deleted_at IS NULL AS lives FROM till.shops) s`)
}
