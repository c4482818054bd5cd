package ledger

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"till/ledger/record"
	"till/shop"
)

var (
	addWaits = sqlFile("add_waits")
	endWaits = sqlFile("end_waits")
)

// A storedWaiter is scanned from the column spot. The column lot has its rank.
type storedWaiter shop.Waiter

// ScanBytes is part of pgtype.BytesScanner.
func (w *storedWaiter) ScanBytes(b []byte) error {
	copy(w[:], b)
	return nil
}

// queueWaits brings the table of waiting orders up to date.
func queueWaits(batch *pgx.Batch, effects []effect) {
	var (
		leftShops, shops                 []int32
		leftWaiters, waiters             [][]byte
		seqs, ranks, seconds, earlyRanks []int64
		ends                             []time.Time
		waitlists, wants, wantIDs        []string
		froms                            []*string
	)
	for _, effect := range effects {
		for _, e := range effect.Ended {
			if e.Was == shop.Waiting {
				leftShops, leftWaiters = append(leftShops, effect.Number), append(leftWaiters, new(e.Order.Waiter())[:])
			}
		}
		for _, e := range effect.Open {
			if order := e.Order; order.Status == shop.Waiting {
				shops, waiters, seqs = append(shops, effect.Number), append(waiters, new(order.Waiter())[:]), append(seqs, e.Seq)
				ranks, ends, seconds = append(ranks, order.Wait.Rank), append(ends, order.ExpiresAt.Time()), append(seconds, order.Wait.Seconds)
				want := order.Want()
				waitlists, wants, wantIDs = append(waitlists, order.Waitlist()), append(wants, string(want)), append(wantIDs, want.ID())
				froms, earlyRanks = append(froms, waitsFrom(order)), append(earlyRanks, order.EarlyRank())
			}
		}
	}
	if len(leftShops) > 0 {
		batch.Queue(endWaits, leftShops, leftWaiters)
	}
	if len(shops) > 0 {
		batch.Queue(addWaits, shops, waiters, seqs, ranks, ends, seconds, waitlists, wants, wantIDs, froms, earlyRanks)
	}
}

// waitsFrom is nil unless the order's wait is early.
func waitsFrom(order *shop.Order) *string {
	if order.Wait.Seconds == 0 {
		return nil
	}
	return new(order.WaitsFrom())
}

func scanMember(row pgx.Row) (member shop.Member, err error) {
	var kind string
	if err = row.Scan(&kind, &member.Name, (*string)(&member.Want), &member.Rank, (*storedWaiter)(&member.Waiter)); err == nil {
		member.Kind = shop.QueueKind(kind[0])
	}
	return member, err
}

// ReadQueues streams the members of all the shop's queues, each from its front, so many at a time.
func (t *Tx) ReadQueues(ctx context.Context, size int, visit func([]shop.Member) error) error {
	var members []shop.Member
	err := t.each(ctx, func(row pgx.Row) error {
		member, err := scanMember(row)
		if members = append(members, member); err != nil || len(members) < size {
			return err
		}
		full := members
		members = nil
		return visit(full)
	}, sqlFile("queues"))
	if err != nil {
		return err
	}
	return visit(members)
}

// WaiterDifferences lists up to limit waiting orders that are stored under a waiter or in queues other than their own.
func (t *Tx) WaiterDifferences(ctx context.Context, limit int) (found []OrderDifference, err error) {
	const place = "under waiter %x, in %q for %q (%q) from %q"
	var (
		waiter                       []byte
		waitlist, want, wantID, from string
		earlyRank                    int64
	)
	reader := record.NewReader(&waiter, &waitlist, &want, &wantID, &from, &earlyRank)
	err = t.each(ctx, func(row pgx.Row) error {
		order, err := reader.Order(row)
		if err != nil {
			return err
		}
		own, ownWant, ownFrom := order.Waiter(), order.Want(), *cmp.Or(waitsFrom(order), new(string))
		isOwn := bytes.Equal(waiter, own[:]) && waitlist == order.Waitlist() && want == string(ownWant) && wantID == ownWant.ID() &&
			from == ownFrom && (from == "" || earlyRank == order.EarlyRank())
		if !isOwn && len(found) < limit {
			found = append(found, OrderDifference{
				order.ID.String(), fmt.Sprintf(place, waiter, waitlist, want, wantID, from),
				fmt.Sprintf(place, own[:], order.Waitlist(), ownWant, ownWant.ID(), ownFrom),
			})
		}
		return nil
	}, record.Columns(`SELECT {bare_record}, w.spot, w.waitlist, w.want, w.want_id, coalesce(w.waits_from, ''), coalesce(w.early_rank, 0)
		FROM till.waits w JOIN till.records e USING (shop, seq) WHERE shop = $1 AND e.type = 'order.waiting'`))
	return found, err
}
