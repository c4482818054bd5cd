package lua

import (
	"github.com/google/uuid"

	"till/shop"
)

// A chunk is a tally as load.lua takes it.
type chunk struct {
	Definitions  map[string]shop.Definition `msgpack:"definitions"`
	Stock        map[string]shop.Stock      `msgpack:"stock"`
	Fields       []string                   `msgpack:"fields"` // Of counters.
	Amounts      []int64                    `msgpack:"amounts"`
	Units        []unitsSold                `msgpack:"units"`
	Holds        []*shop.Order              `msgpack:"holds"`
	EndedHolds   []uuid.UUID                `msgpack:"ended_holds"`
	Digests      []string                   `msgpack:"digests"`
	OlderDigests []string                   `msgpack:"older_digests"`
}

type unitsSold struct {
	Day   shop.Day `msgpack:"day"`
	SKU   string   `msgpack:"sku"`
	Units int64    `msgpack:"units"`
}

// chunkOf leaves out the keys that are older than the last period.
func chunkOf(t *shop.Tally, period int64) *chunk {
	c := &chunk{ // Empty lists, since a nil one would be absent in Lua.
		Definitions: t.Definitions, Stock: t.Stock, Fields: []string{}, Units: []unitsSold{},
		Holds: []*shop.Order{}, EndedHolds: []uuid.UUID{}, Digests: []string{}, OlderDigests: []string{},
	}
	for counter, amount := range t.Counters {
		if counter.Family == shop.UnitsSold {
			c.Units = append(c.Units, unitsSold{counter.Day, counter.Subject, amount})
		} else {
			c.Fields, c.Amounts = append(c.Fields, fieldOf(counter)), append(c.Amounts, amount)
		}
	}
	for id, order := range t.Holds {
		if order == nil {
			c.EndedHolds = append(c.EndedHolds, id)
		} else {
			c.Holds = append(c.Holds, order)
		}
	}
	for digest, usedIn := range t.Keys {
		switch usedIn {
		case period:
			c.Digests = append(c.Digests, string(digest[:]))
		case period - 1:
			c.OlderDigests = append(c.OlderDigests, string(digest[:]))
		}
	}
	return c
}
