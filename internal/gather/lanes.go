// Package gather lets a crowd share its calls to a store.
// It is the service's own, and no API.
//
// Batches grow in one way: calls go in a few lanes, and whatever arrives while those are taken goes
// together next. A lone request finds a lane free, and waits for nothing.
package gather

import (
	"sync"
	"time"
)

// Crowd is how many requests at once make one.
const Crowd = 8

const (
	// callCost is how many orders cost as much as a call does by itself.
	callCost    = 20
	longestRest = 20 * time.Millisecond
)

// Lanes bound the calls that are under way.
type Lanes struct {
	taken    chan struct{}
	patience time.Duration
}

// NewLanes returns so many. Unless patience is zero, a call that has waited so long goes without one.
func NewLanes(count int, patience time.Duration) *Lanes {
	return &Lanes{make(chan struct{}, count), patience}
}

// Run makes a call when its turn comes, first come first served. The call may leave its lane early.
//
// It returns how many it has carried. After a crowd the lane rests, so that the next is larger: for as long as
// the call's own cost took, which is the most that this can save.
func (l *Lanes) Run(call func(leave func()) (carried int)) {
	leave := func() {}
	if l.enter() {
		leave = sync.OnceFunc(func() { <-l.taken })
		defer leave()
	}
	began := time.Now()
	if carried := call(leave); carried >= Crowd {
		time.Sleep(min(time.Since(began)*callCost/time.Duration(callCost+carried), longestRest))
	}
}

func (l *Lanes) enter() bool {
	var tooLong <-chan time.Time
	if l.patience > 0 {
		tooLong = time.After(l.patience)
	}
	select {
	case l.taken <- struct{}{}:
		return true
	case <-tooLong:
		return false
	}
}
