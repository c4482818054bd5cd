package lua

import (
	"slices"
	"strconv"

	"github.com/google/uuid"

	"till/shop"
)

// A chunk is a tally as load.lua takes it.
type chunk struct {
	Deleted      []string                   `msgpack:"deleted"`
	Coupons      map[string]shop.Coupon     `msgpack:"coupons"`
	Definitions  map[string]shop.Definition `msgpack:"definitions"`
	Stock        map[string]shop.Stock      `msgpack:"stock"`
	Fields       []string                   `msgpack:"fields"` // Of counters.
	Amounts      []int64                    `msgpack:"amounts"`
	Units        []unitsSold                `msgpack:"units"`
	Holds        []*shop.Order              `msgpack:"holds"`
	EndedHolds   []uuid.UUID                `msgpack:"ended_holds"`
	Waits        *waitChanges               `msgpack:"waits"`
	Digests      []string                   `msgpack:"digests"`
	OlderDigests []string                   `msgpack:"older_digests"`
}

// waitChanges lists the spots that change, and then what commit_lines.lua adds for those that are taken.
type waitChanges struct {
	SKUs    []string `msgpack:"skus"`
	Spots   []string `msgpack:"spots"`
	Records []string `msgpack:"records"`
	Ends    []string `msgpack:"ends"`
	Members []string `msgpack:"members"`
}

func waitChangesOf(waits map[shop.Spot]*shop.Order) (*waitChanges, error) {
	if len(waits) == 0 {
		return nil, nil
	}
	c := &waitChanges{SKUs: []string{}, Records: []string{}, Ends: []string{}, Members: []string{}}
	for spot, order := range waits {
		field := string(spot[:])
		if c.Spots = append(c.Spots, field); order == nil {
			continue
		}
		record, err := packWait(order)
		if err != nil {
			return nil, err
		}
		c.Records, c.Ends = append(c.Records, field, record), append(c.Ends, strconv.FormatInt(int64(order.ExpiresAt), 10), field)
		c.Members, c.SKUs = append(c.Members, "0", memberOf(order, spot)), append(c.SKUs, order.Lines[0].SKU)
	}
	slices.Sort(c.SKUs)
	c.SKUs = slices.Compact(c.SKUs)
	return c, nil
}

type unitsSold struct {
	Day   shop.Day `msgpack:"day"`
	SKU   string   `msgpack:"sku"`
	Units int64    `msgpack:"units"`
}

// chunkOf leaves out the keys that are older than the last period.
func chunkOf(t *shop.Tally, period int64) (c *chunk, err error) {
	c = &chunk{ // Empty lists, since a nil one would be absent in Lua.
		Deleted: append([]string{}, t.Deleted...), Coupons: t.Coupons,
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
	c.Waits, err = waitChangesOf(t.Waits)
	return c, err
}
