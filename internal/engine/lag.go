package engine

import (
	"slices"
	"sync"
	"time"

	"till/lua/store"
	"till/shop"
)

const (
	// relayPatience is how long the ledger may be short of a head before any server relays it.
	relayPatience = 300 * time.Millisecond

	sightingsApart = 20 * time.Millisecond
	maxSightings   = 256
)

// A lag is how far the ledger was behind Redis at the last look.
type lag struct {
	mu   sync.Mutex
	head shop.Position
	// ahead has the heads that the ledger had yet to reach, oldest first.
	ahead []sighting
	// settled is the last time at which Redis was seen at a head that is now committed.
	settled time.Time
	// probed is the last whole head, which tells how much the outbox holds.
	probed store.Head
}

// A sighting is a head, and a time no later than it was first seen.
type sighting struct {
	shop.Position
	at time.Time
}

func (l *lag) note(head, committed shop.Position) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.head, l.settled = head, l.lastSettled(committed); !(sighting{Position: head}).isBeyond(committed) {
		l.settled = time.Now()
	}
	l.ahead = slices.DeleteFunc(l.ahead, func(seen sighting) bool { return !seen.isBeyond(committed) })
	if last := len(l.ahead) - 1; last == maxSightings || last >= 0 && time.Since(l.ahead[last].at) < sightingsApart {
		l.ahead[last].Position = head
	} else {
		l.ahead = append(l.ahead, sighting{head, time.Now()})
	}
}

func (s sighting) isBeyond(committed shop.Position) bool {
	return s.Epoch == committed.Epoch && s.Entry > committed.Entry
}

// age returns how long ago the oldest head that the ledger lacks was seen.
func (l *lag) age(committed shop.Position) time.Duration {
	for _, seen := range l.ahead {
		if seen.isBeyond(committed) {
			return time.Since(seen.at)
		}
	}
	return 0
}

func (l *lag) lastSettled(committed shop.Position) time.Time {
	settled := l.settled
	for _, seen := range l.ahead {
		if !seen.isBeyond(committed) && seen.at.After(settled) {
			settled = seen.at
		}
	}
	return settled
}

// greatestAge returns how old the oldest entry that the ledger lacks can be. It may have been decided long before
// this server saw it.
func (l *lag) greatestAge(committed shop.Head, now time.Time) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !(sighting{Position: l.head}).isBeyond(committed.Position) {
		return 0
	}
	unseen := min(time.Since(l.lastSettled(committed.Position)), now.Sub(committed.Clock.Time()))
	return max(unseen, l.age(committed.Position)) // The shop's clock may be wrong.
}

// behind returns how many events the ledger lacks, and the age of the oldest.
func (l *lag) behind(committed shop.Position) (events int64, age time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.head.Epoch != committed.Epoch || l.head.Seq <= committed.Seq {
		return 0, 0
	}
	return l.head.Seq - committed.Seq, l.age(committed)
}

func (l *lag) noteProbe(head store.Head, committed shop.Position) {
	l.note(head.Position, committed)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.probed = head
}

// outboxFull reports whether Redis would refuse a write. A call may have shown a newer head than the last probe.
func (l *lag) outboxFull(newest, committed shop.Position, outboxCap int64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	var head store.Head
	if l.probed.Epoch == committed.Epoch {
		head = l.probed
	}
	head.Seq = max(head.Seq, newest.Seq)
	return head.IsFull(committed.Seq, outboxCap)
}

// overdue returns Redis's head, if the ledger is slow in getting there.
func (l *lag) overdue(committed shop.Position) (shop.Position, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.head, l.age(committed) > relayPatience
}
