package ledger

import (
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

func (x extension) rowAfter() ShopRow {
	row := *x.row
	row.Head, row.Revision = x.head(), row.Revision+1
	return row
}

// commitEntries stores entries with their effects on every projection, and moves the rows' heads on.
// It sends one flight, however many shops there are.
func commitEntries(ctx context.Context, send func(context.Context, *pg.Flight) error, grown []extension) error {
	records, err := recordsOf(grown)
	if err != nil {
		return err
	}
	defer records.Release()
	flight := &pg.Flight{Rows: records.Rows()}
	queueHeads(&flight.Locking, grown)
	queueEntries(&flight.Statements, grown)
	if err := queueOrders(&flight.Statements, grown); err != nil {
		return err
	}
	queueProjections(&flight.Statements, grown)
	queueRateChanges(&flight.Statements, grown)
	if err := send(ctx, flight); err != nil {
		return asRejection(err)
	}
	for _, x := range grown {
		*x.row = x.rowAfter()
	}
	return nil
}

func recordsOf(grown []extension) (*record.Writer, error) {
	records := record.NewWriter()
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
		revisions, epochs                                  []int64
		tokens, previous                                   []string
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
		revisions, epochs, previous = append(revisions, x.row.Revision), append(epochs, head.Epoch), append(previous, x.row.Head.Token)
	}
	batch.Queue(advanceHeads, shops, entries, seqs, tokens, clocks, days, periods, periodStarts, periodSeqs, lastPeriodSeqs,
		earnRates, lastErasures, revisions, epochs, previous)
}
