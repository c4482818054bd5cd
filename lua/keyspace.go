package lua

import (
	"strconv"

	"till/shop"
)

// The places of an epoch's keys in KEYS. lib/keys.lua says what each holds.
const (
	headKey = iota
	outboxKey
	anchorKey
	itemsKey
	stockKey
	catalogKey
	lowKey
	countersKey
	holdsKey
	expiryKey
	windowKey
	couponsKey
	waitsKey
	lineKey
	waitEndsKey
	turnsKey
	saleEndsKey
	dedupKeys                 // Two.
	dayKeys   = dedupKeys + 2 // One for each day of the window.
)

const anchorName = "anchor"

var keyNames = []string{
	"head", "outbox", anchorName, "items", "stock", "catalog", "low", "counters", "holds", "expiry", "window",
	"coupons", "waits", "line", "wait_ends", "turns", "sale_ends", "dedup:0", "dedup:1",
}

// A Keyspace is the keys of one epoch of one shop. They share a hash tag, and so a shard.
type Keyspace struct {
	epoch int64
	keys  []string
	shop  int32 // Its number in the ledger, or zero if that does not matter.
}

// Of returns the keyspace of the shop with the given number. A server that has missed a shop's
// deletion then finds the next one with its id foreign.
func (k Keyspace) Of(number int32) Keyspace {
	k.shop = number
	return k
}

// NewKeyspace names the keys of an epoch.
func NewKeyspace(shopID string, epoch int64, rankingDays int) Keyspace {
	return keyspaceAt(shopPrefix(shopID), keyNames, epoch, rankingDays)
}

// WholeKeyspace names every key that an epoch may have had, whatever the length of its window.
func WholeKeyspace(shopID string, epoch int64) Keyspace {
	return NewKeyspace(shopID, epoch, shop.MaxRankingDays)
}

// shopPrefix is one that a server of format 1 does not know, so that it cannot seal these epochs.
func shopPrefix(shopID string) string { return "till:{" + shopID + "}:v2:" }

func keyspaceAt(prefix string, names []string, epoch int64, rankingDays int) Keyspace {
	inEpoch := prefix + strconv.FormatInt(epoch, 10) + ":"
	keys := make([]string, 0, len(names)+rankingDays)
	for _, name := range names {
		keys = append(keys, inEpoch+name)
	}
	for day := range rankingDays {
		keys = append(keys, inEpoch+"day:"+strconv.Itoa(day))
	}
	keys[anchorKey] = prefix + anchorName
	return Keyspace{epoch: epoch, keys: keys}
}

// chainKeys are all that sealing and trimming touch.
func (k Keyspace) chainKeys() []string { return k.keys[:anchorKey+1] }
