package ledger

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/ledger/query"
	"till/shop"
)

var takePulses = sqlFile("take_pulses")

// A Pulse is what the servers together know of whether a shop can confirm its holds. Its times are by Postgres's clock.
type Pulse struct {
	// Awake is when any server last found that it could, with no grace owed. Now is when that was read.
	Awake, Now time.Time
	// Free means that nothing holds the shop's row or the record. If something does, a new Revision shows that it is commits.
	Free     bool
	Revision int64
}

// TakePulses records when this server last found some shops awake, by their number, and returns their pulses.
func (l *Ledger) TakePulses(ctx context.Context, awake map[int32]time.Time) (map[int32]Pulse, error) {
	var (
		numbers []int32
		times   []time.Time
		pulses  = map[int32]Pulse{}
	)
	for number, at := range awake {
		numbers, times = append(numbers, number), append(times, at)
	}
	return pulses, l.pools.Chain.AtOnce(ctx, func(batch *pgx.Batch) {
		batch.Queue(`SET LOCAL synchronous_commit = off`) // Losing a pulse only makes an outage seem longer.
		batch.Queue(`LOCK till.records IN ROW EXCLUSIVE MODE`)
		batch.Queue(takePulses, numbers, times).Query(pg.EachRow(func(row pgx.Row) error {
			var (
				number int32
				pulse  Pulse
			)
			err := row.Scan(&number, &pulse.Awake, &pulse.Now, &pulse.Free, &pulse.Revision)
			pulses[number] = pulse
			return err
		}))
	})
}

// HoldsEndingBy visits the holds that run out at or before a time, some at once.
func (l *Ledger) HoldsEndingBy(ctx context.Context, number int32, at shop.Instant, visit func([]*shop.Order) error) error {
	ids, err := pg.Collect(ctx, l.pools.Chain, pg.Scalar[[16]byte],
		`SELECT id FROM till.unconfirmed_orders WHERE shop = $1 AND status = 'held' AND expires_at <= $2 ORDER BY expires_at`, number, at.Time())
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, 500) {
		var holds []*shop.Order
		keep := func(hold *shop.Order) { holds = append(holds, hold) }
		if err := l.pools.Chain.AtOnce(ctx, func(batch *pgx.Batch) { query.QueueOrders(batch, number, some, keep) }); err != nil {
			return err
		}
		if err := visit(holds); err != nil {
			return err
		}
	}
	return nil
}
