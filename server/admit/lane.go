// Package admit has the queues and budgets that keep connections, readers and unsent answers from
// crowding out buyers, or one shop another.
package admit

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"till/internal/fair"
	"till/internal/gather"
)

// A read is reckoned in rows.
const (
	PageRows  = 1000 // The most in a page.
	LeastRows = 32   // What a query costs besides its rows.
)

const (
	laneRows     = 2 * PageRows // What one shop may be reading on a route at once in a rush.
	calmFactor   = 4            // How many times as much it may at other times.
	lanePatience = 5 * time.Second

	// After a read in a rush, its rows stay taken for as long again as it took. That covers what it
	// cost the stores. Sending it is not in that time, so the rest also grows with its size.
	leastRest    = 10 * time.Millisecond
	restPerByte  = leastRest / (32 << 10)
	greatestRest = time.Second

	// A list that takes longer than this is waiting for a store, and needs no core meanwhile.
	longestWork = 100 * time.Millisecond
)

// ErrLaneFull means that a reader has waited for its turn in vain.
var ErrLaneFull = errors.New("too many readers are waiting for this route")

// A Lane lets the readers of one route in by turns, so that they leave the machine and the stores
// to buyers. Other routes and other shops do not wait for them.
type Lane struct {
	rush  *gather.Rush
	rows  *fair.Room[int32]
	cores *fair.Room[int32] // Shared with the other lanes.
}

// NewLane returns one that shares some cores with the others.
func NewLane(r *gather.Rush, cores *fair.Room[int32]) *Lane {
	return &Lane{r, fair.NewRoom[int32](2 * laneRows * calmFactor), cores}
}

// NewCores returns room for the lists being made on all routes: a full page for each core.
func NewCores() *fair.Room[int32] {
	return fair.NewRoom[int32](int64(PageRows * max(2, runtime.GOMAXPROCS(0))))
}

// Run waits for room for so many rows. The read returns the size of its answer.
func (l *Lane) Run(shop int32, rows int, read func() (bytes int)) error {
	weight := int64(rows)
	if l.rush.On() {
		weight *= calmFactor
	}
	giveBack, err := awaitTurn(l.rows, shop, weight)
	if err != nil {
		return err
	}
	if rows > LeastRows {
		done, err := awaitTurn(l.cores, shop, int64(rows))
		if err != nil {
			giveBack()
			return err
		}
		done = sync.OnceFunc(done)
		defer done()
		defer time.AfterFunc(longestWork, done).Stop()
	}
	began, bytes := time.Now(), 0
	defer func() { // Also after a panic.
		if !l.rush.On() {
			giveBack()
			return
		}
		rest := max(time.Since(began), leastRest+time.Duration(bytes)*restPerByte)
		time.AfterFunc(min(rest, greatestRest), giveBack)
	}()
	bytes = read()
	return nil
}

func awaitTurn(room *fair.Room[int32], shop int32, amount int64) (giveBack func(), err error) {
	if giveBack, err = room.TryTake(shop, amount); err == nil { // It spares most reads a timer.
		return giveBack, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), lanePatience)
	defer cancel()
	if giveBack, err = room.Take(ctx, shop, amount); err != nil {
		return nil, ErrLaneFull
	}
	return giveBack, nil
}
