package ledger

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/ledger/query"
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
		leftShops, shops, quantities []int32
		leftWaiters, waiters         [][]byte
		seqs, ranks, seconds         []int64
		ends                         []time.Time
		skus                         []string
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
				quantities, skus = append(quantities, int32(order.Lines[0].Quantity)), append(skus, order.Lines[0].SKU)
			}
		}
	}
	if len(leftShops) > 0 {
		batch.Queue(endWaits, leftShops, leftWaiters)
	}
	if len(shops) > 0 {
		batch.Queue(addWaits, shops, waiters, seqs, ranks, ends, quantities, skus, seconds)
	}
}

func scanMember(row pgx.Row) (member shop.Member, err error) {
	err = row.Scan(&member.SKU, &member.Quantity, &member.Rank, (*storedWaiter)(&member.Waiter))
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
	}, `(SELECT sku, quantity, lot, spot FROM till.waits WHERE shop = $1 ORDER BY sku, quantity, lot, spot) UNION ALL
		(SELECT sku, $2, seconds, spot FROM till.waits WHERE shop = $1 AND seconds > 0 ORDER BY sku, seconds, spot)`, shop.EarlyWaits)
	if err != nil {
		return err
	}
	return visit(members)
}

// WaiterDifferences lists up to limit waiting orders that are stored under a waiter other than their own.
func (t *Tx) WaiterDifferences(ctx context.Context, limit int) (found []OrderDifference, err error) {
	var (
		id            uuid.UUID
		stored        []byte
		sku, customer string
	)
	err = t.each(ctx, func(row pgx.Row) error {
		if err := row.Scan(&id, &stored, &sku, &customer); err != nil {
			return err
		}
		if own := shop.WaiterOf(sku, customer); !bytes.Equal(stored, own[:]) && len(found) < limit {
			found = append(found, OrderDifference{id.String(), fmt.Sprintf("under waiter %x", stored), fmt.Sprintf("waiter %x", own[:])})
		}
		return nil
	}, `SELECT r.order_id, w.spot, w.sku, r.customer FROM till.waits w JOIN till.records r USING (shop, seq)
		WHERE shop = $1 AND r.type = 'order.waiting'`)
	return found, err
}

// Lines sums a shop's lines.
type Lines struct{ Waiting, Turns int64 }

// Lines returns those of each shop that has had any, by its id.
func (l *Ledger) Lines(ctx context.Context) (map[string]Lines, error) {
	all := map[string]Lines{}
	err := l.pools.Reads.Query(ctx, pg.EachRow(func(row pgx.Row) error {
		var (
			id    string
			lines Lines
		)
		err := row.Scan(&id, &lines.Waiting, &lines.Turns)
		all[id] = lines
		return err
	}), `
		SELECT (SELECT id FROM till.shops WHERE number = shop),
			sum(`+query.WaitingInAll+`)::bigint, sum(turns)::bigint
		FROM till.item_definitions WHERE waiting IS NOT NULL OR turns > 0 GROUP BY shop`)
	return all, err
}
