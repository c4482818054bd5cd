package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
	"till/shop/event"
)

// ErrRejected means that an entry can never join the chain, although its number is next: it
// follows another history, or breaks a constraint.
var ErrRejected = errors.New("the ledger rejects the next entry")

// An Offer is some entries for a shop's chain, in order.
type Offer struct {
	// Events is about how many they hold.
	Events int64
	// After returns those after the given entry number, and may return earlier ones too. It runs under
	// the lock, so that no work is spent on what another server has committed meanwhile.
	After func(entry int64) ([]*event.Entry, error)
}

// OfferOf offers entries that are at hand.
func OfferOf(entries ...*event.Entry) Offer {
	offer := Offer{After: func(int64) ([]*event.Entry, error) { return entries, nil }}
	for _, entry := range entries {
		offer.Events += int64(len(entry.Events))
	}
	return offer
}

// Small appends of many shops share a transaction, and so its fsync.
const maxSharedEvents, sharedLanes = 64, 2

// Append commits those of the entries that come next, and passes over the rest: those whose
// numbers are taken, those after a gap, and those of an epoch that has been fenced. It returns
// the shop's row, if it got so far, even with an error.
func (l *Ledger) Append(ctx context.Context, ref shop.Ref, offer Offer) (row ShopRow, appended []*event.Entry, err error) {
	if offer.Events <= maxSharedEvents {
		job := &appendJob{ref: ref, offer: offer}
		committed, err := l.appends.Ask(ctx, job)
		if err != nil {
			return ShopRow{}, nil, err
		}
		if committed[0] {
			return job.row, job.entries, nil
		}
	}
	return l.appendAlone(ctx, ref, offer)
}

func (l *Ledger) appendAlone(ctx context.Context, ref shop.Ref, offer Offer) (ShopRow, []*event.Entry, error) {
	var next []*event.Entry
	row, err := l.locked(ctx, ref, func(t *Tx) (err error) {
		if next, err = offer.NextFor(&t.Shop); err != nil {
			return err
		}
		return commitEntries(ctx, t.Tx, extension{&t.Shop, next})
	})
	if err == nil {
		return row, next, nil
	}
	if !errors.Is(err, ErrRejected) || len(next) < 2 {
		return row, nil, err
	}
	// Keep all that comes before the bad one.
	half := len(next) / 2
	row, appended, err := l.appendAlone(ctx, ref, OfferOf(next[:half]...))
	if err != nil {
		return row, appended, err
	}
	row, more, err := l.appendAlone(ctx, ref, OfferOf(next[half:]...))
	return row, slices.Concat(appended, more), err
}

// NextFor returns the entries that follow a row's head. If it rejects one, that is the last.
func (o Offer) NextFor(row *ShopRow) (next []*event.Entry, err error) {
	if row.DecidedBy != shop.ByRedis {
		return nil, nil
	}
	head := row.Head
	entries, err := o.After(head.Entry)
	for _, entry := range entries {
		if entry.Entry != head.Entry+1 || entry.Epoch != head.Epoch {
			continue
		}
		if next = append(next, entry); !entry.Follows(head) {
			return next, fmt.Errorf("%w: it follows another history", ErrRejected)
		}
		head = entry.Advance(head)
	}
	return next, err
}

// An appendJob is one shop's part of a shared transaction.
type appendJob struct {
	ref   shop.Ref
	offer Offer

	row     ShopRow
	entries []*event.Entry
}

const lockFreeShops = `SELECT ` + shopColumns + ` FROM till.shops WHERE id = ANY ($1) AND deleted_at IS NULL FOR NO KEY UPDATE SKIP LOCKED`

// appendTogether commits the entries of many shops at once, and says which jobs it has done. It
// leaves to their callers those that would have to wait for a lock, or that fail, so that no shop
// holds up another.
func (l *Ledger) appendTogether(ctx context.Context, jobs []*appendJob) ([]bool, error) {
	ids, places := make([]string, len(jobs)), make(map[shop.Ref]int, len(jobs))
	for i, job := range jobs {
		ids[i], places[job.ref] = job.ref.ID, i
	}
	var rows []ShopRow
	done := make([]bool, len(jobs))
	lock := func(batch *pgx.Batch) { queueShops(batch, &rows, lockFreeShops, ids) }
	err := l.pools.Chain.Transact(ctx, pg.Brief, lock, func(t pg.Tx) error {
		extensions := make([]extension, 0, len(rows))
		for _, row := range rows {
			place, asked := places[row.Ref]
			if !asked {
				continue
			}
			job := jobs[place]
			if next, err := job.offer.NextFor(&row); err == nil && row.CheckFormat() == nil {
				job.row, job.entries, done[place] = row, next, true
				extensions = append(extensions, extension{&job.row, next})
			}
		}
		return commitEntries(ctx, t, extensions...)
	})
	if errors.Is(err, ErrRejected) {
		return make([]bool, len(jobs)), nil
	}
	return done, err
}
