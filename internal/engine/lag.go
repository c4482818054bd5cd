package engine

import (
	"sync"
	"time"

	"till/lua"
	"till/shop"
)

// relayPatience is how long the ledger may be short of a head before any server relays it.
const relayPatience = 300 * time.Millisecond

// A lag is how far the ledger was behind Redis at the last look.
type lag struct {
	mu   sync.Mutex
	head shop.Position
	// The ledger has been short of this position since then.
	chased shop.Position
	since  time.Time
	// probed is the last whole head, which tells how much the outbox holds.
	probed lua.Head
}

func (l *lag) note(head, committed shop.Position) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.head = head
	if l.chased.Epoch != committed.Epoch || l.chased.Entry <= committed.Entry {
		l.chased, l.since = head, time.Now()
	}
}

// behind returns how many events the ledger lacks, and how long it has been working towards a head.
func (l *lag) behind(committed shop.Position) (events int64, age time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.head.Epoch != committed.Epoch {
		return 0, 0
	}
	if l.chased.Seq > committed.Seq {
		age = time.Since(l.since)
	}
	return max(0, l.head.Seq-committed.Seq), age
}

func (l *lag) noteProbe(head lua.Head, committed shop.Position) {
	l.note(head.Position, committed)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.probed = head
}

// outboxFull reports whether Redis would refuse a write. A call may have shown a newer head than the last probe.
func (l *lag) outboxFull(newest, committed shop.Position, outboxCap int64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	var head lua.Head
	if l.probed.Epoch == committed.Epoch {
		head = l.probed
	}
	head.Seq = max(head.Seq, newest.Seq)
	return head.OutboxFull(committed.Seq, outboxCap)
}

// overdue returns Redis's head, if the ledger is slow in getting there.
func (l *lag) overdue(committed shop.Position) (shop.Position, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	stuck := l.chased.Epoch == committed.Epoch && l.chased.Entry > committed.Entry
	return l.head, stuck && time.Since(l.since) > relayPatience
}
