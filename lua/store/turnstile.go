package store

import (
	"sync/atomic"
	"time"
)

const (
	// maxSteps keeps Redis busy, and lets its calls share an fsync. With more, each costs it more CPU.
	maxSteps = 16
	// turnstilePatience bounds what shops on a frozen shard can cost those on the others.
	turnstilePatience = 100 * time.Millisecond
)

// A Turnstile makes shops wait here, rather than in Redis's socket, when many are busy. A batch
// that has not been sent can still grow, and a call costs as much as twenty orders.
type Turnstile struct {
	inside  chan struct{}
	waiting atomic.Int32
}

// Enter waits its turn, first come first served. If it reports true, the caller must Leave.
func (t *Turnstile) Enter() bool {
	select {
	case t.inside <- struct{}{}:
		return true
	default:
	}
	t.waiting.Add(1)
	defer t.waiting.Add(-1)
	select {
	case t.inside <- struct{}{}:
		return true
	case <-time.After(turnstilePatience):
		return false
	}
}

// Leave lets the next one in.
func (t *Turnstile) Leave() { <-t.inside }
