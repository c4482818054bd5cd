package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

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
	// Presumed is the shop's row, if it is unlikely to have changed. That saves a round trip.
	Presumed *Presumption
	// Next may be sent what the following offer can presume while this one is still being committed. It needs room for one.
	Next chan<- *Presumption
}

// OfferOf offers entries that are at hand.
func OfferOf(entries ...*event.Entry) Offer {
	offer := Offer{After: func(int64) ([]*event.Entry, error) { return entries, nil }}
	for _, entry := range entries {
		offer.Events += int64(len(entry.Events))
	}
	return offer
}

// Append commits those of the entries that come next, and passes over the rest: those whose
// numbers are taken, those after a gap, and those of an epoch that has been fenced. It returns
// the shop's row, if it got so far, even with an error.
func (l *Ledger) Append(ctx context.Context, ref shop.Ref, offer Offer) (row ShopRow, appended []*event.Entry, err error) {
	var next []*event.Entry
	j := newJob(ref, func(t *Tx, _ *pgx.Batch) (err error) {
		next, err = offer.NextFor(&t.Shop)
		t.entries = next
		return err
	})
	j.presumed, j.next = offer.Presumed, offer.Next
	if row, err = l.inCompany(ctx, offer.Events, j); err == nil {
		return row, next, nil
	}
	if !errors.Is(err, ErrRejected) || len(next) < 2 {
		return row, nil, err
	}
	// Keep all that comes before the bad one.
	half := len(next) / 2
	row, appended, err = l.Append(ctx, ref, OfferOf(next[:half]...))
	if err != nil {
		return row, appended, err
	}
	row, more, err := l.Append(ctx, ref, OfferOf(next[half:]...))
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
