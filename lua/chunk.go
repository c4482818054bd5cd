package lua

import (
	"strconv"

	"github.com/google/uuid"

	"till/shop"
)

// A Chunk is some state that is ready to be added to a load.
type Chunk struct {
	Records int
	packed  string
}

// PackState readies a part of a snapshot, but for its lines. Packing may run while a chunk is added.
func (l *Load) PackState(part *shop.Tally) (Chunk, error) {
	fields, err := chunkFieldsOf(part, l.period)
	if err != nil {
		return Chunk{}, err
	}
	return fields.chunk(part.Records())
}

// PackLine readies some members of a snapshot's lines. Redis takes a long line fastest in its
// own order, since each member then goes beside the last.
func (l *Load) PackLine(members []shop.LineMember) (Chunk, error) {
	fields, err := chunkFieldsOf(shop.NewTally(), l.period)
	if err != nil {
		return Chunk{}, err
	}
	fields.Waits = newWaitChanges()
	for _, member := range members {
		fields.Waits.addMember(member)
	}
	return fields.chunk(len(members))
}

// PackChanges readies the tally of some events, which follow what has been loaded.
func (l *Load) PackChanges(changes *shop.Tally) (Chunk, error) {
	fields, err := chunkFieldsOf(changes, l.period)
	if err != nil {
		return Chunk{}, err
	}
	for spot, order := range changes.Waits {
		if fields.Waits.Spots = append(fields.Waits.Spots, string(spot[:])); order != nil {
			for _, member := range membersOf(order, spot) {
				fields.Waits.addMember(member)
			}
		}
	}
	return fields.chunk(changes.Records())
}

// chunkFields are a tally as load.lua takes it.
type chunkFields struct {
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

func (c *chunkFields) chunk(records int) (Chunk, error) {
	packed, err := pack(c)
	return Chunk{records, packed}, err
}

// waitChanges lists the spots to clear, and then what commit_lines.lua adds.
type waitChanges struct {
	SKUs    []string `msgpack:"skus"`
	Spots   []string `msgpack:"spots"`
	Records []string `msgpack:"records"`
	Ends    []string `msgpack:"ends"`
	Members []string `msgpack:"members"`
}

func newWaitChanges() *waitChanges {
	return &waitChanges{SKUs: []string{}, Spots: []string{}, Records: []string{}, Ends: []string{}, Members: []string{}}
}

func (c *waitChanges) addRecords(waits map[shop.Spot]*shop.Order) error {
	for spot, order := range waits {
		if order == nil {
			continue
		}
		record, err := packWait(order)
		if err != nil {
			return err
		}
		c.Records = append(c.Records, string(spot[:]), record)
		if order.Wait.Seconds == 0 {
			c.Ends = append(c.Ends, strconv.FormatInt(int64(order.ExpiresAt), 10), string(spot[:]))
		}
	}
	return nil
}

func (c *waitChanges) addMember(member shop.LineMember) {
	c.Members = append(c.Members, "0", packMember(member))
	if n := len(c.SKUs); n == 0 || c.SKUs[n-1] != member.SKU {
		c.SKUs = append(c.SKUs, member.SKU)
	}
}

type unitsSold struct {
	Day   shop.Day `msgpack:"day"`
	SKU   string   `msgpack:"sku"`
	Units int64    `msgpack:"units"`
}

// chunkFieldsOf leaves out the lines' members, and the keys that are older than the last period.
func chunkFieldsOf(t *shop.Tally, period int64) (c *chunkFields, err error) {
	c = &chunkFields{ // Empty lists, since a nil one would be absent in Lua.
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
	if len(t.Waits) > 0 {
		c.Waits = newWaitChanges()
		err = c.Waits.addRecords(t.Waits)
	}
	return c, err
}
