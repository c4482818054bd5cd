package store

import (
	"errors"
	"fmt"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// format is the version of an epoch's keys and entries. An entry is a label, a decision and its requests.
const format = 3

// A label says where an entry belongs in the chain.
type label struct {
	Format int `msgpack:"format"`
	shop.Position
	Previous string `msgpack:"previous"`
	Events   int64  `msgpack:"events"`
	// Weight is about how many lines its orders have, which may share one list of them.
	Weight int `msgpack:"weight"`
}

func (l *label) entryOf(decision *post.Decision, requests []post.Request) (*event.Entry, error) {
	entry, err := decision.Entry(requests, l.Seq-l.Events, l.Previous)
	if err == nil && entry.Seq != l.Seq {
		err = errors.New("an entry has other events than its label says")
	}
	if err != nil {
		return nil, unreadable(err)
	}
	entry.Position = l.Position
	return entry, nil
}

// A PackedEntry is an outbox entry as Redis has it, in a fraction of the memory of its events.
type PackedEntry struct {
	shop.Position
	label    label
	rest     string       // What follows the label.
	unpacked *event.Entry // Nil unless the reply to its own call has made it already.
}

func readLabel(packed string) (p PackedEntry, err error) {
	p.rest, err = unpackFirst(packed, &p.label)
	p.Position = p.label.Position
	return p, err
}

func (s *Store) readEntry(packed string) (PackedEntry, error) {
	p, err := readLabel(packed)
	switch {
	case err == nil && p.label.Format == format:
		return p, nil
	case p.label.Format > format:
		return p, shop.NewerError(fmt.Sprint("outbox format ", p.label.Format))
	case s.predecessors.ReadEntry == nil:
		return p, unreadable(errors.New("it is no entry"))
	}
	entry, err := s.predecessors.ReadEntry(packed)
	if err != nil {
		return p, unreadable(err)
	}
	p = EntryOf(entry)
	p.rest = packed
	return p, nil
}

// EntryOf returns one for an entry that has its events already.
func EntryOf(entry *event.Entry) PackedEntry {
	return PackedEntry{Position: entry.Position, label: label{Previous: entry.Previous}, unpacked: entry}
}

// Size estimates the work of committing the entry, in bytes.
func (p PackedEntry) Size() int {
	const bytesOfALine = 32
	return len(p.rest) + bytesOfALine*p.label.Weight
}

// Previous returns the token of the entry before.
func (p PackedEntry) Previous() string { return p.label.Previous }

// Compact returns an entry from Decide without its events, which Unpack can make again.
func (p PackedEntry) Compact() PackedEntry {
	p.unpacked = nil
	return p
}

// Unpack returns the entries with their events.
func Unpack(packed []PackedEntry) (entries []*event.Entry, err error) {
	entries = make([]*event.Entry, len(packed))
	for i, each := range packed {
		if entries[i], err = each.unpack(); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func (p PackedEntry) unpack() (*event.Entry, error) {
	if p.unpacked != nil {
		return p.unpacked, nil
	}
	decision, rest, err := readDecision(p.rest)
	if err != nil {
		return nil, err
	}
	requests, err := readRequests(rest)
	if err != nil {
		return nil, err
	}
	return p.label.entryOf(&decision, requests)
}
