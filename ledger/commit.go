package ledger

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/ledger/record"
	"till/shop"
	"till/shop/event"
)

var (
	addEntries   = sqlFile("add_entries")
	advanceHeads = sqlFile("advance_heads")
)

// An extension is one or more entries that follow the head of a shop whose row is locked.
type extension struct {
	row     *ShopRow
	entries []*event.Entry
}

func (x extension) events(yield func(*event.Event) bool) {
	for _, entry := range x.entries {
		for i := range entry.Events {
			if !yield(&entry.Events[i]) {
				return
			}
		}
	}
}

func (x extension) head() shop.Head {
	head := x.row.Head
	for _, entry := range x.entries {
		head = entry.Advance(head)
	}
	return head
}

// commitEntries stores entries with their effects on every projection, commits, and moves the
// rows' heads on. It takes two round trips, however many shops there are.
func commitEntries(ctx context.Context, t pg.Tx, grown []extension) error {
	batch := &pgx.Batch{}
	queueEntries(batch, grown)
	queueHeads(batch, grown)
	if err := queueOrders(batch, grown); err != nil {
		return err
	}
	queueProjections(batch, grown)
	results := t.Connection.SendBatch(ctx, batch)
	records, err := recordsOf(grown) // While Postgres is at the projections.
	if err := cmp.Or(asRejection(results.Close()), err); err != nil {
		return err
	}
	if err := records.Commit(ctx, t); err != nil {
		return asRejection(err)
	}
	for _, x := range grown {
		x.row.Head = x.head()
		x.row.Revision++
	}
	return nil
}

func recordsOf(grown []extension) (*record.Writer, error) {
	var events int64
	for _, x := range grown {
		events += x.entries[len(x.entries)-1].Seq - x.row.Head.Seq
	}
	records := record.NewWriter(int(events))
	for _, x := range grown {
		for e := range x.events {
			if err := records.Write(x.row.Number, e); err != nil {
				return nil, fmt.Errorf("%w: %w", ErrRejected, err)
			}
		}
	}
	return records, nil
}

// asRejection marks the errors that no retry can cure: bad data and broken constraints.
func asRejection(err error) error {
	if state := pg.SQLState(err); strings.HasPrefix(state, "22") || strings.HasPrefix(state, "23") {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	return err
}

func queueEntries(batch *pgx.Batch, extensions []extension) {
	var (
		shops                 []int32
		epochs, numbers, seqs []int64
		tokens                []string
	)
	for _, x := range extensions {
		for _, entry := range x.entries {
			shops, epochs = append(shops, x.row.Number), append(epochs, entry.Epoch)
			numbers, seqs, tokens = append(numbers, entry.Entry), append(seqs, entry.Seq), append(tokens, entry.Token)
		}
	}
	batch.Queue(addEntries, shops, epochs, numbers, seqs, tokens)
}

func queueHeads(batch *pgx.Batch, extensions []extension) {
	var (
		shops                                              []int32
		entries, seqs, periods, periodSeqs, lastPeriodSeqs []int64
		earnRates, lastErasures                            []int64
		tokens                                             []string
		clocks, days, periodStarts                         []time.Time
	)
	for _, x := range extensions {
		head := x.head()
		shops, entries = append(shops, x.row.Number), append(entries, head.Entry)
		seqs, tokens = append(seqs, head.Seq), append(tokens, head.Token)
		clocks, days = append(clocks, head.Clock.Time()), append(days, head.Day.Date())
		periods, periodStarts = append(periods, head.Period), append(periodStarts, head.PeriodStart.Time())
		periodSeqs, lastPeriodSeqs = append(periodSeqs, head.PeriodSeq), append(lastPeriodSeqs, head.LastPeriodSeq)
		earnRates, lastErasures = append(earnRates, head.EarnRate), append(lastErasures, head.LastErasure)
	}
	batch.Queue(advanceHeads, shops, entries, seqs, tokens, clocks, days, periods, periodStarts, periodSeqs, lastPeriodSeqs,
		earnRates, lastErasures)
}

// expectCount makes a statement that returns a count fail unless that is the wanted one.
func expectCount(queued *pgx.QueuedQuery, wanted int, otherwise error) {
	queued.QueryRow(func(row pgx.Row) error {
		if count, err := pg.Scalar[int](row); err != nil || count == wanted {
			return err
		}
		return otherwise
	})
}
