// Package upgrade is all that till knows of what formats 1 and 2 left in Redis: enough to drain an
// outbox and remove the keys. The rest is rebuilt from the ledger, which its migrations bring up to date.
//
// Only the start of a server imports it.
package upgrade

import (
	_ "embed"

	"github.com/tinylib/msgp/msgp"

	"till/lua/store"
	"till/shop/event"
)

//go:embed gather.lua
var gather string

// Predecessors describes the earlier formats.
func Predecessors() store.Predecessors {
	return store.Predecessors{
		Anchor:    func(shopID string) string { return "till:{" + shopID + "}:anchor" },
		Gather:    gather,
		KeyNames:  []string{"items", "stock", "low", "points", "counts", "counters", "coupons", "line", "turns", "sale_ends"},
		ReadEntry: readEntry,
	}
}

func readEntry(packed string) (*event.Entry, error) {
	r := newReader(packed)
	read := readFormat2
	if msgp.NextType(r.b) == msgp.ArrayType {
		read = readFormat1
	}
	entry := read(r)
	return entry, r.err
}
