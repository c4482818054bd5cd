package ledger

import (
	"encoding/binary"

	"github.com/jackc/pgx/v5"

	"till/shop"
	"till/shop/event"
)

var changeEntries = sqlFile("change_entries")

func drawNumber(commitment shop.Bytes) int64 {
	return int64(binary.BigEndian.Uint64([]byte(commitment)))
}

// queueDrawEntries lists those who join a draw, and strikes off those who leave before it closes. The list is
// no sum of the events, since an erasure takes an entry out of those and not out of this.
func queueDrawEntries(batch *pgx.Batch, extensions []extension) {
	type row struct {
		shop      int32
		draw, lot int64
		entry     [16]byte
	}
	changes := map[row]int{}
	for _, x := range extensions {
		for e := range x.events {
			joins := e.Type == event.OrderWaiting
			if !joins && (e.Was != shop.Waiting || !e.Order.Wait.Withdrew) || e.Order.Wait.Entry == "" {
				continue
			}
			wait := e.Order.Wait
			if key := (row{x.row.Number, drawNumber(wait.Commitment), wait.Rank, [16]byte([]byte(wait.Entry))}); joins {
				changes[key]++
			} else {
				changes[key]--
			}
		}
	}
	var (
		shops       []int32
		draws, lots []int64
		entries     [][16]byte
		areIn       []bool
	)
	for key, change := range changes {
		if change != 0 {
			shops, draws, lots = append(shops, key.shop), append(draws, key.draw), append(lots, key.lot)
			entries, areIn = append(entries, key.entry), append(areIn, change > 0)
		}
	}
	if len(shops) > 0 {
		batch.Queue(changeEntries, shops, draws, lots, entries, areIn)
	}
}
