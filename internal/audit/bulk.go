package audit

import (
	"context"
	"hash/maphash"

	"till/ledger"
	"till/lua"
	"till/shop"
)

// A bulk is the part of the model that grows with the crowd: customers' counters and live keys.
// It keeps a hash in place of each name, which takes a quarter of the memory.
type bulk struct {
	seed   maphash.Seed
	values map[uint64]bulkValue
}

// A bulkValue is a number above two flags. Fields for them would make the map half as large again.
type bulkValue int64

const (
	isKey bulkValue = 1 << iota // Its number is 1.
	seen                        // It has been compared, or has changed while a store was read.
	one
)

func (v bulkValue) number() int64 { return int64((v &^ (isKey | seen)) / one) }

func newBulk() *bulk { return &bulk{maphash.MakeSeed(), map[uint64]bulkValue{}} }

func (b *bulk) hash(fact lua.Fact) uint64 { return maphash.Comparable(b.seed, fact) }

func isBulk(counter shop.Counter) bool { return counter.Customer != "" }

// absorb moves what belongs here out of a tally.
func (b *bulk) absorb(tally *shop.Tally) {
	for counter, change := range tally.Counters {
		if isBulk(counter) {
			hash := b.hash(lua.CounterFact(counter))
			b.values[hash] = (b.values[hash] + bulkValue(change)*one) | seen
			delete(tally.Counters, counter)
		}
	}
	for digest, period := range tally.Keys {
		b.values[b.hash(lua.KeyFact(digest, period))] = one | isKey | seen
	}
	clear(tally.Keys)
}

// startOver begins the comparison with another store.
func (b *bulk) startOver() {
	for hash, value := range b.values {
		b.values[hash] = value &^ seen
	}
}

// see returns the number that a fact should have.
func (b *bulk) see(fact lua.Fact) int64 {
	hash := b.hash(fact)
	value, known := b.values[hash]
	if known {
		b.values[hash] = value | seen
	}
	return value.number()
}

// missing returns the numbers, by hash, of some facts that the store should have shown.
func (b *bulk) missing(keysToo bool) map[uint64]int64 {
	missing := map[uint64]int64{}
	for hash, value := range b.values {
		if value&seen == 0 && value.number() != 0 && (keysToo || value&isKey == 0) && len(missing) <= maxDifferences {
			missing[hash] = value.number()
		}
	}
	return missing
}

// name reads the events again, for the names of the hashes that are missing. It empties the map.
func (b *bulk) name(ctx context.Context, t *ledger.Tx, missing map[uint64]int64, found func(lua.Fact, int64)) error {
	if len(missing) == 0 {
		return nil
	}
	try := func(fact lua.Fact) {
		if number, wanted := missing[b.hash(fact)]; wanted {
			delete(missing, b.hash(fact))
			found(fact, number)
		}
	}
	touched := shop.NewTally()
	return t.Replay(ctx, 0, t.Shop.Head.Seq, func(event *shop.Event) error {
		touched.AddEffects(event)
		for counter := range touched.Counters {
			try(lua.CounterFact(counter))
		}
		try(lua.KeyFact(event.Key.Digest, event.Period))
		clear(touched.Counters)
		clear(touched.Holds)
		return nil
	})
}
