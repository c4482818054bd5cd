package ledger

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"till/shop"
)

// ErrRejected means that an entry can never join the chain, although its number is next: it
// follows another history, or breaks a constraint.
var ErrRejected = errors.New("the ledger rejects the next entry")

// Append commits those of the entries that come next, and passes over the rest: those whose
// numbers are taken, those after a gap, and those of an epoch that has been fenced. It returns
// the shop's row, if it got so far, even with an error.
func (l *Ledger) Append(ctx context.Context, id string, entries []*shop.Entry) (row Shop, appended []*shop.Entry, err error) {
	row, err = l.locked(ctx, id, func(t *Tx) error {
		head := t.Shop.Head
		for _, entry := range entries {
			if entry.Entry != head.Entry+1 || entry.Epoch != head.Epoch || t.Shop.DecidedBy != shop.ByRedis {
				continue
			}
			if !head.Precedes(entry) {
				return fmt.Errorf("%w: it follows another history", ErrRejected)
			}
			head, appended = head.After(entry), append(appended, entry)
		}
		return t.write(ctx, appended)
	})
	if err == nil {
		return row, appended, nil
	}
	if errors.Is(err, ErrRejected) && len(entries) > 1 { // Keep all that comes before the bad one.
		half := len(entries) / 2
		if row, appended, err = l.Append(ctx, id, entries[:half]); err != nil {
			return row, appended, err
		}
		row, more, err := l.Append(ctx, id, entries[half:])
		return row, append(appended, more...), err
	}
	return row, nil, err
}

var advanceHead = statement("advance_head")

// write stores entries that follow the head, with their effects on every projection.
func (t *Tx) write(ctx context.Context, entries []*shop.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	var (
		events        []*shop.Event
		numbers, seqs []int64
		tokens        []string
	)
	head := t.Shop.Head
	for _, entry := range entries {
		for i := range entry.Events {
			events = append(events, &entry.Events[i])
		}
		numbers, seqs, tokens = append(numbers, entry.Entry), append(seqs, entry.Seq), append(tokens, entry.Token)
		head = head.After(entry)
	}

	batch := &pgx.Batch{}
	batch.Queue(advanceHead, t.Shop.Number, head.Epoch, numbers, seqs, tokens, head.Entry, head.Seq, head.Token,
		head.Clock.Time(), head.Day.Date(), head.Period, head.PeriodStart.Time(), head.PeriodSeq, head.LastPeriodSeq)
	if err := t.copyEvents(ctx, events); err != nil {
		return asRejection(err)
	}
	if err := t.indexOrders(ctx, batch, events); err != nil {
		return asRejection(err)
	}
	if err := t.project(batch, events); err != nil {
		return err
	}
	if err := t.tx.SendBatch(ctx, batch).Close(); err != nil {
		return asRejection(err)
	}
	t.Shop.Head = head
	t.Shop.Revision++
	return nil
}

// asRejection marks the errors that no retry can cure: bad data and broken constraints.
func asRejection(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok &&
		(strings.HasPrefix(refusal.Code, "22") || strings.HasPrefix(refusal.Code, "23")) {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	return err
}

func (t *Tx) copyEvents(ctx context.Context, events []*shop.Event) error {
	rows := newCopyRows(len(events), 480)
	var data []byte
	for _, e := range events {
		detail, err := e.Detail()
		if err != nil {
			return fmt.Errorf("%w: %w", ErrRejected, err)
		}
		if data, err = e.AppendData(data[:0]); err != nil {
			return fmt.Errorf("%w: %w", ErrRejected, err)
		}
		rows.start(11).integer(t.Shop.Number).date(e.Day).bigint(e.Seq).timestamp(e.At).bigint(e.Period)
		if e.Key.IsZero() {
			rows.null().null()
		} else {
			rows.bigint(e.Key.Fingerprint).bytes(e.Key.Digest[:])
		}
		if e.Order == nil {
			rows.null()
		} else {
			rows.bytes(e.Order.ID[:])
		}
		rows.text(string(e.Type)).bytes(data).bytes(detail)
	}
	return rows.copyTo(ctx, t.tx, "till.events (shop, day, seq, at, period, fingerprint, key_digest, order_id, type, data, detail)")
}
