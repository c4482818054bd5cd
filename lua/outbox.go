package lua

import (
	"context"
	"fmt"
	"strconv"

	"till/shop"
)

// entryFormat is the version of the packed entry that commit.lua writes.
const entryFormat = 1

// A PackedEntry is an outbox entry as Redis has it, at a third of the memory of an unpacked one.
type PackedEntry struct {
	shop.Position
	rest string // What follows the position.
}

func readPackedEntry(packed string) (PackedEntry, error) {
	r := newReader(packed)
	r.array()
	if format := r.number(); r.err == nil && format != entryFormat {
		return PackedEntry{}, fmt.Errorf("an outbox entry has format %d; upgrade this server", format)
	}
	position := shop.Position{Epoch: r.number(), Entry: r.number(), Seq: r.number(), Token: r.text()}
	return PackedEntry{position, packed[len(packed)-len(r.b):]}, r.err
}

// Size returns roughly how many bytes the entry takes.
func (p PackedEntry) Size() int { return len(p.rest) }

// Unpack decodes entries.
func Unpack(packed []PackedEntry) (entries []*shop.Entry, err error) {
	entries = make([]*shop.Entry, len(packed))
	for i, each := range packed {
		if entries[i], err = each.unpack(); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func (p PackedEntry) unpack() (*shop.Entry, error) {
	r := newReader(p.rest)
	entry := &shop.Entry{Position: p.Position, Previous: r.text(), At: r.instant()}
	day := shop.Day(r.number())
	entry.Period = r.number()
	entry.Events = make([]shop.Event, r.array())
	firstSeq := p.Seq - int64(len(entry.Events)) + 1
	for i := range entry.Events {
		entry.Events[i] = shop.Event{Seq: firstSeq + int64(i), At: entry.At, Day: day, Period: entry.Period}
		r.event(&entry.Events[i])
	}
	return entry, r.err
}

// Outbox returns a page of the entries that Redis still has after the given entry number.
func (s *Store) Outbox(ctx context.Context, space Keyspace, after int64) ([]PackedEntry, error) {
	message, err := s.run(ctx, outboxScript, []string{space.keys[outboxKey]}, strconv.FormatInt(after+1, 10))
	if err != nil {
		return nil, err
	}
	found, err := message.AsStrSlice()
	if err != nil {
		return nil, err
	}
	entries := make([]PackedEntry, len(found))
	for i, each := range found {
		if entries[i], err = readPackedEntry(each); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// Trim drops the outbox up to a committed position. It works when Redis is out of memory.
func (s *Store) Trim(ctx context.Context, space Keyspace, committed shop.Position) error {
	message, err := s.run(ctx, trimScript, space.chainKeys(),
		strconv.FormatInt(committed.Entry, 10), strconv.FormatInt(committed.Seq, 10), committed.Token)
	if verdict, _ := message.ToString(); err == nil && verdict != "trimmed" {
		return fmt.Errorf("%w: its outbox has %s from the ledger", ErrBroken, verdict)
	}
	return err
}
