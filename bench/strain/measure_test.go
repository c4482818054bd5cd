package strain_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

func waitForAll(workers int, work func()) {
	var running sync.WaitGroup
	for range workers {
		running.Go(work)
	}
	running.Wait()
}

// A throng is clients that each repeat a request flat out.
type throng struct {
	served, refused atomic.Int64
	stop            func()
}

func startThrong(clients int, request func() bool) *throng {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	t := &throng{stop: func() { cancel(); running.Wait() }}
	for range clients {
		running.Go(func() {
			for ctx.Err() == nil {
				if request() {
					t.served.Add(1)
				} else {
					t.refused.Add(1)
				}
			}
		})
	}
	return t
}

// rates lets the throngs settle, and returns how many requests of each are served in a second.
func rates(throngs ...*throng) []float64 {
	time.Sleep(300 * time.Millisecond)
	began, served := time.Now(), make([]float64, len(throngs))
	for i, t := range throngs {
		served[i] = float64(t.served.Load())
	}
	time.Sleep(time.Second)
	for i, t := range throngs {
		served[i] = (float64(t.served.Load()) - served[i]) / time.Since(began).Seconds()
	}
	return served
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// A pauseWatch finds the longest time between two sales of a shop.
type pauseWatch struct {
	mu      sync.Mutex
	last    time.Time
	longest time.Duration
}

// note takes whether an order was sold, and returns the same. After a refusal it waits, as a client would.
func (w *pauseWatch) note(sold bool) bool {
	if !sold {
		time.Sleep(10 * time.Millisecond)
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.last.IsZero() {
		w.longest = max(w.longest, time.Since(w.last))
	}
	w.last = time.Now()
	return true
}

func (w *pauseWatch) soldSince(when time.Time) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.last.After(when)
}

// peakMemory watches a process's resident memory until ctx ends.
func peakMemory(ctx context.Context, b *testing.B, pid int) (peak uint64) {
	watched := process.Process{Pid: int32(pid)}
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		memory, err := watched.MemoryInfo()
		if err != nil {
			b.Error(err)
			break
		}
		peak = max(peak, memory.RSS)
	}
	return peak
}

// peakMegabytes returns the most memory that a process had while the work ran.
func peakMegabytes(b *testing.B, pid int, work func()) float64 {
	ctx, cancel := context.WithCancel(b.Context())
	peak := make(chan uint64, 1)
	go func() { peak <- peakMemory(ctx, b, pid) }()
	work()
	cancel()
	return float64(<-peak) / 1e6
}
