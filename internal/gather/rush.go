package gather

import (
	"sync/atomic"
	"time"
)

const rushLinger = time.Second

// A Rush is a time when a crowd of writes is in progress on a server, and readers must give way. Only
// those that are decided prolong it, so requests that pile up behind a sick store hold no reader back.
type Rush struct {
	inProgress atomic.Int64
	until      atomic.Int64 // Unix nanoseconds.
}

// Begin takes note of some writes. End must follow.
func (r *Rush) Begin(writes int) { r.inProgress.Add(int64(writes)) }

// End takes note that they have been answered.
func (r *Rush) End(writes int, decided bool) {
	if others := r.inProgress.Add(-int64(writes)); decided && others+int64(writes) >= Crowd {
		r.until.Store(time.Now().Add(rushLinger).UnixNano())
	}
}

// On reports whether there is one.
func (r *Rush) On() bool { return time.Now().UnixNano() < r.until.Load() }
