package store

import (
	"context"
	"fmt"
	"iter"
	"strconv"

	"till/shop"
	"till/shop/account"
)

// A Sample is some of the facts that Redis had at one head.
type Sample struct {
	Head  Head
	Facts map[Fact]string
	// Timers says when some waitlists are next due a look, which no event fixes.
	Timers map[string]float64
}

// Scan reads an epoch in small samples, while it goes on deciding. A fact that is there
// throughout is in at least one of them.
func (s *Store) Scan(ctx context.Context, space Keyspace) iter.Seq2[Sample, error] {
	return func(yield func(Sample, error) bool) {
		for key := definitionsKey; key < len(space.keys); key++ {
			for cursor := "0"; ; {
				var (
					sample Sample
					next   string
				)
				err := s.folding(space, func(folds ...string) (_ Head, err error) {
					sample, next, err = s.sample(ctx, space, key, cursor, folds)
					return sample.Head, err
				})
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

func (s *Store) sample(ctx context.Context, space Keyspace, key int, cursor string, folds []string) (Sample, string, error) {
	command, width := "ZSCAN", 2
	switch key {
	case definitionsKey, accountsKey, holdsKey, waitsKey:
		command = "HSCAN"
	case dedupKeys, dedupKeys + 1:
		command, width = "SSCAN", 1
	}
	message, err := s.run(ctx, scanScript, space.keys, append([]string{command, strconv.Itoa(key + 1), cursor}, folds...)...)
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

	sample := Sample{Facts: map[Fact]string{}, Timers: map[string]float64{}}
	for i := 0; i < len(elements); i += width {
		if field := elements[i]; field != "" {
			if value := readFact(key, field, elements[i+width-1]); value != "0" {
				sample.Facts[Fact{key, field}] = value
			}
			if key == timersKey {
				sample.Timers[field], _ = strconv.ParseFloat(elements[i+1], 64)
			}
		}
	}
	sample.Head, err = decodeHead(headJSON)
	return sample, next, err
}

func readFact(key int, field, stored string) string {
	var orders orderReader
	if (key == accountsKey || key == queuesKey) && field[0] == 0 && accountAt(field).Kind.Use() == account.Outlook {
		return "0" // No event has it.
	}
	switch key {
	case definitionsKey:
		topic := shop.ParseTopic(field)
		if topic == shop.Earning {
			return "0" // No event has it.
		} else if defined, err := unpackDefinition(topic, stored); err == nil && defined.Value != nil {
			return shop.Describe(defined.Value)
		}
	case holdsKey:
		if hold, err := orders.hold(stored); err == nil && hold.isSound() {
			return describeOrder(hold.Order)
		}
	case waitsKey:
		if order, err := orders.wait(stored); err == nil {
			return describeOrder(order)
		}
	case catalogKey, queuesKey:
		if stored != "0" { // They sort by text only while their scores are equal.
			return "out of order"
		}
		return present
	case timersKey:
		return present
	case accountsKey:
		return stored
	case dedupKeys, dedupKeys + 1:
		if len(field) != len(shop.Digest{}) {
			return "0" // A lock, of which the ledger needs no record.
		}
		return present
	default:
		score, _ := strconv.ParseFloat(stored, 64)
		if key == windowKey || key >= dayKeys {
			score = 0 - score
		}
		return strconv.FormatFloat(score, 'f', -1, 64)
	}
	return "unsound"
}
