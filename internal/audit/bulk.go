package audit

import (
	"context"
	"hash/maphash"

	"till/ledger"
	"till/lua/store"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
)

// A bulk is the part of the model that grows with the crowd: customers' accounts, claims, live keys and
// waiting orders.
// It keeps a hash in place of each name, which takes a quarter of the memory.
type bulk struct {
	seed   maphash.Seed
	values map[uint64]bulkValue
}

// A bulkValue is a number above two flags. Fields for them would make the map half as large again.
type bulkValue int64

const (
	onlyInRedis bulkValue = 1 << iota // A key, whose number is 1, or a fact of a wait, whose number is a hash of its text.
	seen                              // It has been compared, or has changed while a store was read.
	one
)

func (v bulkValue) number() int64 { return int64((v &^ (onlyInRedis | seen)) / one) }

func newBulk() *bulk { return &bulk{maphash.MakeSeed(), map[uint64]bulkValue{}} }

func (b *bulk) hash(fact store.Fact) uint64 { return maphash.Comparable(b.seed, fact) }

// absorb moves what belongs here out of some effects.
func (b *bulk) absorb(effects *event.Effects) {
	for name, change := range effects.Accounts {
		if name.IsBulk() {
			hash := b.hash(store.AccountFact(name))
			b.values[hash] = (b.values[hash] + bulkValue(change)*one) | seen
			delete(effects.Accounts, name)
		}
	}
	for digest, period := range effects.Keys {
		b.values[b.hash(store.KeyFact(digest, period))] = one | onlyInRedis | seen
	}
	clear(effects.Keys)
}

// noteWait takes an order that has just joined a waitlist, or left one.
func (b *bulk) noteWait(order *shop.Order) {
	if order.Erased { // Its wait has ended too, and its facts can no longer be worked out.
		return
	}
	for fact, text := range store.WaitFacts(order) {
		if order.Status == shop.Waiting {
			b.values[b.hash(fact)] = bulkValue(b.numberFor(text))*one | onlyInRedis | seen
		} else {
			delete(b.values, b.hash(fact))
		}
	}
}

// numberFor stands for the text of a wait's fact.
func (b *bulk) numberFor(text string) int64 { return int64(maphash.String(b.seed, text)>>4) | 1 }

// startOver begins the comparison with another store.
func (b *bulk) startOver() {
	for hash, value := range b.values {
		b.values[hash] = value &^ seen
	}
}

// see returns the number that a fact should have.
func (b *bulk) see(fact store.Fact) int64 {
	hash := b.hash(fact)
	value, known := b.values[hash]
	if known {
		b.values[hash] = value | seen
	}
	return value.number()
}

// missing returns the numbers, by hash, of some facts that the store should have shown.
func (b *bulk) missing(inRedis bool) map[uint64]int64 {
	missing := map[uint64]int64{}
	for hash, value := range b.values {
		if value&seen == 0 && value.number() != 0 && (inRedis || value&onlyInRedis == 0) && len(missing) <= maxDifferences {
			missing[hash] = value.number()
		}
	}
	return missing
}

// name reads the events again, for the names of the hashes that are missing. It empties the map.
func (b *bulk) name(ctx context.Context, t *ledger.Tx, missing map[uint64]int64, found func(store.Fact, int64)) error {
	if len(missing) == 0 {
		return nil
	}
	try := func(fact store.Fact) {
		if number, wanted := missing[b.hash(fact)]; wanted {
			delete(missing, b.hash(fact))
			found(fact, number)
		}
	}
	return t.Replay(ctx, 0, t.Shop.Head.Seq, func(e *event.Event) error {
		e.Change(func(name account.Name, _ int64) { try(store.AccountFact(name)) })
		try(store.KeyFact(e.Key.Digest, e.Period))
		if e.Type == event.OrderWaiting {
			for fact := range store.WaitFacts(e.Order) {
				try(fact)
			}
		}
		return nil
	})
}
