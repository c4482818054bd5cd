package lua

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"till/shop"
)

// A Fact is one field or member of one of a shop's keys. An audit compares the facts that Redis
// has with those that it should have. Their values are text, and a zero is the same as no fact.
type Fact struct {
	key   int
	field string
}

// Name returns the fact in words.
func (f Fact) Name() string {
	field := strconv.Quote(strings.TrimLeft(inWords.Replace(f.field), " /"))
	switch {
	case f.key == countersKey:
		return counterAt(f.field).String()
	case f.key >= dayKeys:
		return fmt.Sprintf("day:%d of %s", f.key-dayKeys, field)
	case f.IsOfAWait():
		field = fmt.Sprintf("spot %x", f.field[max(0, len(f.field)-len(shop.Spot{})):])
	case len(f.field) == len(uuid.UUID{}) && (f.key >= dedupKeys || f.key == holdsKey || f.key == expiryKey):
		field = uuid.UUID([]byte(f.field)).String()
	}
	return keyNames[f.key] + " of " + field
}

const (
	present = "present"
	never   = "+Inf"
	anyTime = "some time"
)

var inWords = strings.NewReplacer("\x00", " / ", activeMark, "active ")

// CounterFact names a customer's counter.
func CounterFact(counter shop.Counter) Fact { return Fact{countersKey, fieldOf(counter)} }

// KeyFact names an idempotency key that was used in a period.
func KeyFact(digest shop.Digest, period int64) Fact {
	return Fact{dedupKeys + int(period%2), string(digest[:])}
}

// WaitFacts returns what Redis holds for an order while it waits.
func WaitFacts(order *shop.Order) map[Fact]string {
	spot := order.Spot()
	facts := map[Fact]string{{waitsKey, string(spot[:])}: describeOrder(order)}
	if order.Wait.Seconds == 0 {
		facts[Fact{waitEndsKey, string(spot[:])}] = strconv.FormatInt(int64(order.ExpiresAt), 10)
	}
	for _, member := range membersOf(order, spot) {
		facts[Fact{lineKey, packMember(member)}] = present
	}
	return facts
}

// IsOfAWait reports whether the fact is one of WaitFacts.
func (f Fact) IsOfAWait() bool { return f.key == waitsKey || f.key == waitEndsKey || f.key == lineKey }

// IsBulk reports whether the fact is a CounterFact or a KeyFact, of which a crowd makes millions.
func (f Fact) IsBulk() bool { return f.key == countersKey || f.isKey() }

func (f Fact) isKey() bool { return f.key == dedupKeys || f.key == dedupKeys+1 }

// Text returns the value of a bulk fact, given its number, which for a key is 1.
func (f Fact) Text(number int64) string {
	switch {
	case number == 0:
		return ""
	case f.isKey(), f.IsOfAWait():
		return present
	default:
		return strconv.FormatInt(number, 10)
	}
}

// Facts returns what Redis holds for the given state, at the given head.
func Facts(state *shop.Tally, head shop.Head, settings shop.Settings) map[Fact]string {
	facts := map[Fact]string{}
	number := func(key int, field string, n int64) {
		if n != 0 {
			facts[Fact{key, field}] = strconv.FormatInt(n, 10)
		}
	}
	for sku := range state.Definitions {
		addItemFacts(facts, state.Item(sku), head.Clock)
	}
	for code, coupon := range state.Coupons {
		facts[Fact{couponsKey, code}] = asJSON(coupon)
	}
	for _, order := range state.Waits {
		if order != nil {
			maps.Copy(facts, WaitFacts(order))
		}
	}
	window := map[string]int64{}
	for counter, value := range state.Counters {
		switch {
		case counter.Family != shop.UnitsSold:
			number(countersKey, fieldOf(counter), value)
		case counter.Day >= settings.WindowStart(head.Day):
			number(dayKeys+int(counter.Day)%settings.RankingDays, counter.Subject, value)
			window[counter.Subject] += value
		}
	}
	for id, order := range state.Holds {
		if order != nil {
			facts[Fact{holdsKey, string(id[:])}] = describeOrder(order)
			number(expiryKey, string(id[:]), int64(order.ExpiresAt))
		}
	}
	for sku, units := range window {
		number(windowKey, sku, units)
	}
	for digest, period := range state.Keys {
		if period >= head.Period-1 {
			facts[KeyFact(digest, period)] = present
		}
	}
	return facts
}

func addItemFacts(facts map[Fact]string, item *shop.Item, now shop.Instant) {
	sku := item.SKU
	facts[Fact{itemsKey, sku}], facts[Fact{stockKey, sku}] = asJSON(item.Definition), asJSON(item.Stock)
	for _, member := range listings(item) {
		facts[Fact{catalogKey, member}] = present
	}
	if item.Shortfall() > 0 {
		facts[Fact{lowKey, sku}] = present
	}
	if item.Stock.Waiting.IsZero() {
		return
	}
	facts[Fact{turnsKey, sku}], facts[Fact{saleEndsKey, sku}] = nextTurn(item, now), anyTime
}

func nextTurn(item *shop.Item, now shop.Instant) string {
	const longestAudit = shop.Instant(time.Hour / time.Millisecond)
	switch ready, sure := item.HasTurnReady(now + longestAudit); {
	case !sure:
		return anyTime
	case !ready:
		return never
	case item.Definition.StartsAt == nil:
		return "1"
	default:
		return strconv.FormatInt(max(1, int64(*item.Definition.StartsAt)), 10)
	}
}

// Agrees reports whether the value that a fact has is one that it should have.
func Agrees(found, expected string) bool {
	return found == expected || expected == anyTime && found != ""
}

// A Sample is some of the facts that Redis had at one head.
type Sample struct {
	Head  Head
	Facts map[Fact]string
}

// Scan reads an epoch in small samples, while it goes on deciding. A fact that is there
// throughout is in at least one of them.
func (s *Store) Scan(ctx context.Context, space Keyspace) iter.Seq2[Sample, error] {
	return func(yield func(Sample, error) bool) {
		for key := itemsKey; key < len(space.keys); key++ {
			for cursor := "0"; ; {
				sample, next, err := s.sample(ctx, space, key, cursor)
				if !yield(sample, err) || err != nil {
					return
				}
				if cursor = next; cursor == "0" {
					break
				}
			}
		}
	}
}

func (s *Store) sample(ctx context.Context, space Keyspace, key int, cursor string) (Sample, string, error) {
	command, width := "ZSCAN", 2
	switch key {
	case itemsKey, stockKey, countersKey, holdsKey, couponsKey, waitsKey:
		command = "HSCAN"
	case dedupKeys, dedupKeys + 1:
		command, width = "SSCAN", 1
	}
	message, err := s.run(ctx, scanScript, space.keys, command, strconv.Itoa(key+1), cursor)
	if err != nil {
		return Sample{}, "", err
	}
	reply, _ := message.ToArray()
	if len(reply) == 0 {
		return Sample{}, "", fmt.Errorf("%w: its head is lost", ErrBroken)
	}
	headJSON, _ := reply[0].ToString()
	next, _ := reply[1].ToString()
	elements, _ := reply[2].AsStrSlice()

	sample := Sample{Facts: map[Fact]string{}}
	for i := 0; i < len(elements); i += width {
		if field := elements[i]; field != "" {
			if value := readFact(key, field, elements[i+width-1]); value != "0" {
				sample.Facts[Fact{key, field}] = value
			}
		}
	}
	sample.Head, err = decodeHead(headJSON)
	return sample, next, err
}

func readFact(key int, field, stored string) string {
	switch key {
	case itemsKey:
		return describe(stored, asJSON[*shop.Definition])
	case stockKey:
		return describe(stored, asJSON[*shop.Stock])
	case holdsKey:
		return describe(stored, describeOrder)
	case couponsKey:
		return describe(stored, asJSON[*shop.Coupon])
	case waitsKey:
		order, err := unpackWait(stored)
		if err != nil {
			return "unreadable"
		}
		return describeOrder(order)
	case catalogKey, lowKey, lineKey:
		if stored != "0" { // They sort by text only while their scores are equal.
			return "out of order"
		}
		return present
	case countersKey:
		return stored
	case dedupKeys, dedupKeys + 1:
		if len(field) != len(shop.Digest{}) {
			return "0" // A claim, of which the ledger needs no record.
		}
		return present
	}
	score, _ := strconv.ParseFloat(stored, 64)
	if key == windowKey || key >= dayKeys {
		score = 0 - score
	}
	return strconv.FormatFloat(score, 'f', -1, 64)
}

func describe[T any](packed string, toText func(*T) string) string {
	var value T
	if unpack(packed, &value) != nil {
		return "unreadable"
	}
	return toText(&value)
}

func describeOrder(order *shop.Order) string {
	taken := make([]shop.Taken, len(order.Lines))
	for i, line := range order.Lines {
		taken[i] = line.Taken
	}
	text := fmt.Sprintf("%s version %d taking %s", order.AppendJSON(nil), order.Version, asJSON(taken))
	if order.EarnRate != 0 {
		text += fmt.Sprint(" earning ", order.EarnRate)
	}
	if order.Wait != nil {
		text += fmt.Sprintf(" waiting %+v", *order.Wait)
	}
	return text
}

func asJSON[T any](value T) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		return "unreadable"
	}
	return string(encoded)
}
