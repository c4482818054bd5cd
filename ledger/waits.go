package ledger

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/shop"
)

var (
	addWaiting = statement("add_waiting")
	addWaits   = statement("add_waits")
	endWaits   = statement("end_waits")
)

// queueWaits brings the table of waiting orders up to date with the events.
func queueWaits(batch *pgx.Batch, extensions []extension) {
	var (
		endedShops, shops, quantities []int32
		endedSpots, spots             [][]byte
		seqs, lots, seconds           []int64
		ends                          []time.Time
		skus                          []string
	)
	for _, x := range extensions {
		joined, left := waitChangesOf(x)
		for _, spot := range left {
			endedShops, endedSpots = append(endedShops, x.row.Number), append(endedSpots, spot[:])
		}
		for spot, e := range joined {
			line := &e.Order.Lines[0]
			shops, spots, seqs = append(shops, x.row.Number), append(spots, spot[:]), append(seqs, e.Seq)
			lots, ends = append(lots, e.Order.Wait.Lot), append(ends, e.Order.ExpiresAt.Time())
			seconds = append(seconds, e.Order.Wait.Seconds)
			quantities, skus = append(quantities, int32(line.Quantity)), append(skus, line.SKU)
		}
	}
	if len(endedShops) > 0 {
		batch.Queue(endWaits, endedShops, endedSpots)
	}
	if len(shops) > 0 {
		batch.Queue(addWaits, shops, spots, seqs, lots, ends, quantities, skus, seconds)
	}
}

// waitChangesOf returns the events of the orders that joined and still wait, and the spots of earlier
// ones that no longer do.
func waitChangesOf(x extension) (joined map[shop.Spot]*shop.Event, left []shop.Spot) {
	joined = map[shop.Spot]*shop.Event{}
	for e := range x.events {
		if e.Type == shop.OrderWaiting {
			joined[e.Order.Spot()] = e
		} else if e.Was == shop.Waiting {
			spot := e.Order.Spot()
			if joined[spot] == nil {
				left = append(left, spot)
			}
			delete(joined, spot)
		}
	}
	return joined, left
}

// queueWaiting adds to the items' counts of waiting orders and turns.
func queueWaiting(batch *pgx.Batch, effects []effect) {
	var (
		shops         []int32
		skus, waiting []string
		turns         []int64
	)
	for _, effect := range effects {
		for sku, add := range effect.Stock {
			if add.Waiting.IsZero() && add.Turns == 0 {
				continue
			}
			shops, skus, turns = append(shops, effect.shop), append(skus, sku), append(turns, add.Turns)
			waiting = append(waiting, asArrayLiteral.Replace(fmt.Sprint(add.Waiting)))
		}
	}
	if len(shops) > 0 {
		batch.Queue(addWaiting, shops, skus, waiting, turns)
	}
}

// Postgres cannot unnest an array of arrays one row at a time.
var asArrayLiteral = strings.NewReplacer("[", "{", " ", ",", "]", "}")

// ReadLines streams the members of all the shop's lines, each quantity's from the front, so many at a time.
func (t *Tx) ReadLines(ctx context.Context, size int, visit func([]shop.LineMember) error) error {
	var members []shop.LineMember
	err := t.each(ctx, func(row pgx.Row) error {
		var (
			member shop.LineMember
			spot   []byte
		)
		if err := row.Scan(&member.SKU, &member.Quantity, &member.Lot, &spot); err != nil {
			return err
		}
		copy(member.Spot[:], spot)
		if members = append(members, member); len(members) < size {
			return nil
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

// SpotDifferences lists up to limit waiting orders that are stored under a spot other than their own.
func (t *Tx) SpotDifferences(ctx context.Context, limit int) (found []OrderDifference, err error) {
	var (
		id            uuid.UUID
		stored        []byte
		sku, customer string
	)
	err = t.each(ctx, func(row pgx.Row) error {
		if err := row.Scan(&id, &stored, &sku, &customer); err != nil {
			return err
		}
		if own := shop.SpotOf(sku, customer); !bytes.Equal(stored, own[:]) && len(found) < limit {
			found = append(found, OrderDifference{id.String(), fmt.Sprintf("at spot %x", stored), fmt.Sprintf("spot %x", own[:])})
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
	err := l.reads.query(ctx, eachRow(func(row pgx.Row) error {
		var (
			id    string
			lines Lines
		)
		err := row.Scan(&id, &lines.Waiting, &lines.Turns)
		all[id] = lines
		return err
	}), `
		SELECT (SELECT id FROM till.shops WHERE number = shop),
			coalesce(sum((SELECT sum(orders) FROM unnest(waiting) AS orders)), 0)::bigint, sum(turns)::bigint
		FROM till.items WHERE waiting IS NOT NULL OR turns > 0 GROUP BY shop`)
	return all, err
}
