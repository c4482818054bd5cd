package ledger

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"till/shop"
	"till/shop/post"
)

var takePulses = sqlFile("take_pulses")

// A Pulse is what the servers together know of whether a shop can confirm its holds.
type Pulse struct {
	// Silence is how long ago any server last found that it could, with no grace owed.
	Silence time.Duration
	// Free means that nothing holds the shop's row or the record. If something does, a new Revision shows that it is commits.
	Free     bool
	Revision int64
}

// TakePulses records this server's own silences, by shop number, and returns the shops' pulses.
func (l *Ledger) TakePulses(ctx context.Context, silences map[int32]time.Duration) (map[int32]Pulse, error) {
	var (
		numbers []int32
		ages    []time.Duration
		pulses  = map[int32]Pulse{}
	)
	for number, silence := range silences {
		numbers, ages = append(numbers, number), append(ages, silence)
	}
	return pulses, l.chain.atOnce(ctx, func(batch *pgx.Batch) {
		batch.Queue(`SET LOCAL synchronous_commit = off`) // Losing a pulse only makes an outage seem longer.
		batch.Queue(`LOCK till.records IN ROW EXCLUSIVE MODE`)
		batch.Queue(takePulses, numbers, ages).Query(eachRow(func(row pgx.Row) error {
			var (
				number int32
				pulse  Pulse
			)
			err := row.Scan(&number, &pulse.Silence, &pulse.Free, &pulse.Revision)
			pulses[number] = pulse
			return err
		}))
	})
}

// HoldsEndingBy visits the holds that run out at or before a time, some at once.
func (l *Ledger) HoldsEndingBy(ctx context.Context, number int32, at shop.Instant, visit func([]*shop.Order) error) error {
	ids, err := collect(ctx, l.chain, scalar[[16]byte],
		`SELECT id FROM till.order_states WHERE shop = $1 AND status = 'held' AND expires_at <= $2 ORDER BY expires_at`, number, at.Time())
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, 500) {
		var holds []*shop.Order
		keep := eachOrderRead(func(_ int, read *post.OrderRead) { holds = append(holds, read.Order) })
		if err := l.chain.query(ctx, keep, ordersByID, slices.Repeat([]int32{number}, len(some)), some); err != nil {
			return err
		}
		if err := visit(holds); err != nil {
			return err
		}
	}
	return nil
}
