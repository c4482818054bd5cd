package plan

import (
	"sync"

	"till/shop"
)

const (
	// generationBytes bounds each half of a Cache.
	generationBytes = 24 << 20
	entryBytes      = 200 // Besides a definition's own.
)

// A Cache keeps the definitions that a server's shops have used lately. One that is out of date costs
// only a step, since the store checks each plan's versions. The zero value is ready, and safe for concurrent use.
type Cache struct {
	mu sync.Mutex
	// When the young generation is full, it replaces the old. What is used moves to the young.
	young, old map[cacheKey]known
	bytes      int
}

// A known is a definition, with an edition of the shop that has it, if one is known to.
type known struct {
	shop.Defined
	edition string
}

type cacheKey struct {
	shop  int32
	topic shop.Topic
}

func (c *Cache) get(number int32, topic shop.Topic) known {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := cacheKey{number, topic}
	defined, found := c.young[key]
	if !found {
		if defined, found = c.old[key]; found {
			c.keep(key, defined)
		}
	}
	return defined
}

func (c *Cache) put(number int32, topic shop.Topic, defined known) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keep(cacheKey{number, topic}, defined)
}

func (c *Cache) keep(key cacheKey, defined known) {
	if c.young == nil || c.bytes >= generationBytes {
		c.young, c.old, c.bytes = map[cacheKey]known{}, c.young, 0
	}
	c.young[key] = defined
	c.bytes += entryBytes + defined.Bytes
}
