package store

import (
	"strconv"

	"till/shop"
)

// The places of an epoch's keys in KEYS. lib/keys.lua says what each holds.
const (
	headKey = iota
	outboxKey
	anchorKey
	definitionsKey
	catalogKey
	accountsKey
	holdsKey
	expiryKey
	waitsKey
	queuesKey
	waitEndsKey
	timersKey
	windowKey
	dedupKeys                 // Two.
	dayKeys   = dedupKeys + 2 // One for each day of the window.
)

const anchorName = "anchor"

var keyNames = []string{
	"head", "outbox", anchorName, "definitions", "catalog", "accounts", "holds", "expiry", "waits", "queues", "wait_ends",
	"timers", "window", "dedup:0", "dedup:1",
}

// A Keyspace is the keys of one epoch of one shop. They share a hash tag, and so a shard.
type Keyspace struct {
	Shop  shop.Ref
	Epoch int64

	prefix string
	keys   []string
}

// Of returns the keyspace of the shop with the given number. A server that has missed a shop's
// deletion then finds the next one with its id foreign.
func (k Keyspace) Of(number int32) Keyspace {
	k.Shop.Number = number
	return k
}

// NewKeyspace names the keys of an epoch.
func NewKeyspace(shopID string, epoch int64, rankingDays int) Keyspace {
	space := Keyspace{Shop: shop.Ref{ID: shopID}, Epoch: epoch, prefix: shopPrefix(shopID) + strconv.FormatInt(epoch, 10) + ":"}
	for _, name := range keyNames {
		space.keys = append(space.keys, space.prefix+name)
	}
	for day := range rankingDays {
		space.keys = append(space.keys, space.prefix+"day:"+strconv.Itoa(day))
	}
	space.keys[anchorKey] = shopPrefix(shopID) + anchorName
	return space
}

// WholeKeyspace names every key that an epoch may have had, whatever the length of its window.
func WholeKeyspace(shopID string, epoch int64) Keyspace {
	return NewKeyspace(shopID, epoch, shop.MaxRankingDays)
}

// shopPrefix is the same in every format from the second on, so that one anchor lists all their epochs.
func shopPrefix(shopID string) string { return "till:{" + shopID + "}:v2:" }

// chainKeys are all that sealing and trimming touch.
func (k Keyspace) chainKeys() []string { return k.keys[:anchorKey+1] }

func (k Keyspace) number() string { return strconv.Itoa(int(k.Shop.Number)) }
