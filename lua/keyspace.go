package lua

import "strconv"

// The places of an epoch's keys in KEYS. lib/keys.lua says what each holds.
const (
	headKey = iota
	outboxKey
	anchorKey
	itemsKey
	stockKey
	catalogKey
	lowKey
	pointsKey
	countsKey
	holdsKey
	expiryKey
	windowKey
	dedupKeys                 // Two.
	dayKeys   = dedupKeys + 2 // One for each day of the window.
)

var keyNames = [dayKeys]string{
	"head", "outbox", "", "items", "stock", "catalog", "low", "points", "counts", "holds", "expiry", "window",
	"dedup:0", "dedup:1",
}

// A Keyspace is the keys of one epoch of one shop. They share a hash tag, and so a shard.
type Keyspace struct {
	epoch int64
	keys  []string
}

// NewKeyspace names the keys of an epoch.
func NewKeyspace(shopID string, epoch int64, rankingDays int) Keyspace {
	prefix := shopPrefix(shopID) + strconv.FormatInt(epoch, 10) + ":"
	keys := make([]string, 0, dayKeys+rankingDays)
	for _, name := range keyNames {
		keys = append(keys, prefix+name)
	}
	for day := range rankingDays {
		keys = append(keys, prefix+"day:"+strconv.Itoa(day))
	}
	keys[anchorKey] = anchorName(shopID)
	return Keyspace{epoch, keys}
}

// chainKeys are all that sealing and trimming touch.
func (k Keyspace) chainKeys() []string { return k.keys[:anchorKey+1] }

func shopPrefix(shopID string) string { return "till:{" + shopID + "}:" }

func anchorName(shopID string) string { return shopPrefix(shopID) + "anchor" }
