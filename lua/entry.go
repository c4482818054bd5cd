package lua

import (
	"errors"
	"fmt"

	"github.com/tinylib/msgp/msgp"

	"till/shop"
)

// entryFormat is the version of the entry that commit.lua writes: a label, minutes and requests.
const entryFormat = 2

// A label says where an entry belongs in the chain.
type label struct {
	Format int `msgpack:"format"`
	shop.Position
	Previous string   `msgpack:"previous"`
	Events   int64    `msgpack:"events"`
	Lines    int      `msgpack:"lines"`
	Needs    []string `msgpack:"needs"`
}

func (l *label) check() error {
	if l.Format != entryFormat {
		return shop.NewerError(fmt.Sprint("outbox format ", l.Format))
	}
	return shop.CheckNeeds(l.Needs)
}

// minutes are what view/step.lua packs.
type minutes struct {
	At       shop.Instant    `msgpack:"at"`
	Day      shop.Day        `msgpack:"day"`
	Period   int64           `msgpack:"period"`
	Verdicts []*shop.Verdict `msgpack:"verdicts"` // Each distinct one.
	Sequence []int           `msgpack:"sequence"` // Places in Verdicts, from 1.
	Orders   []string        `msgpack:"orders"`   // Each packed.
	Waits    []string        `msgpack:"waits"`    // Each a record.
	EarnRate int64           `msgpack:"earn_rate"`
	// These have a value for each order that joined a line, so that a crowd can share a verdict.
	Lots   []int64 `msgpack:"lots"`
	Places []int64 `msgpack:"places"`
}

// unpackMinutes leaves the requests and the seq for the caller to fill in.
func unpackMinutes(packed string) (m shop.Minutes, rest string, err error) {
	var stored minutes
	if rest, err = unpackFirst(packed, &stored); err != nil {
		return m, "", err
	}
	m = shop.Minutes{
		At: stored.At, Day: stored.Day, Period: stored.Period, EarnRate: stored.EarnRate,
		Verdicts: make([]*shop.Verdict, len(stored.Sequence)), Orders: make([]*shop.Order, len(stored.Orders)),
	}
	for i, place := range stored.Sequence {
		if place < 1 || place > len(stored.Verdicts) || stored.Verdicts[place-1] == nil {
			return m, "", unreadable(errors.New("a verdict is missing"))
		}
		if m.Verdicts[i] = stored.Verdicts[place-1]; m.Verdicts[i].Event != shop.OrderWaiting {
			continue
		}
		if len(stored.Lots) == 0 || len(stored.Places) == 0 {
			return m, "", unreadable(errors.New("a lot is missing"))
		}
		own := *m.Verdicts[i]
		own.Lot, own.Place, stored.Lots, stored.Places = stored.Lots[0], stored.Places[0], stored.Lots[1:], stored.Places[1:]
		m.Verdicts[i] = &own
	}
	for i, order := range stored.Orders {
		m.Orders[i] = new(shop.Order)
		if err := unpack(order, m.Orders[i]); err != nil {
			return m, "", err
		}
	}
	for _, record := range stored.Waits {
		order, err := unpackWait(record)
		if err != nil {
			return m, "", err
		}
		m.Orders = append(m.Orders, order)
	}
	return m, rest, nil
}

// narrate makes the entry of some minutes, with the answers that they hold.
func (l *label) narrate(m shop.Minutes) (*shop.Entry, []shop.Outcome, error) {
	m.Seq = l.Seq - l.Events
	events, outcomes, err := shop.Narrate(m)
	if _, newer := errors.AsType[shop.NewerError](err); err != nil && !newer {
		err = unreadable(err)
	}
	entry := &shop.Entry{Position: l.Position, Previous: l.Previous, At: m.At, Period: m.Period, EarnRate: m.EarnRate, Events: events}
	return entry, outcomes, err
}

// A PackedEntry is an outbox entry as Redis has it, in a fraction of the memory of its events.
type PackedEntry struct {
	shop.Position
	label    label
	rest     string      // What follows the label.
	unpacked *shop.Entry // Nil unless the reply to its own call has made it already.
}

func readPackedEntry(packed string) (p PackedEntry, err error) {
	if msgp.NextType(msgp.UnsafeBytes(packed)) == msgp.ArrayType {
		return readFormat1Entry(packed)
	}
	if p.rest, err = unpackFirst(packed, &p.label); err != nil {
		return p, err
	}
	p.Position = p.label.Position
	return p, p.label.check()
}

// Size estimates the work of committing the entry, in bytes. Its orders may share one list of lines.
func (p PackedEntry) Size() int {
	const bytesOfALine = 32
	return len(p.rest) + bytesOfALine*p.label.Lines
}

// Previous returns the token of the entry before.
func (p PackedEntry) Previous() string { return p.label.Previous }

// Compact returns the entry without its events, which Unpack can make again.
func (p PackedEntry) Compact() PackedEntry {
	p.unpacked = nil
	return p
}

// Unpack returns the entries with their events.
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
	if p.unpacked != nil {
		return p.unpacked, nil
	}
	if p.label.Format == 1 {
		return p.unpackFormat1()
	}
	m, requests, err := unpackMinutes(p.rest)
	if err != nil {
		return nil, err
	}
	var causedEvent []bool
	for _, verdict := range m.Verdicts {
		if !verdict.Unasked {
			causedEvent = append(causedEvent, verdict.Event != "")
		}
	}
	if m.Requests, err = unpackRequests(requests, causedEvent); err != nil {
		return nil, err
	}
	entry, _, err := p.label.narrate(m)
	return entry, err
}
