package admit

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"till/internal/fair"
	"till/internal/gather"
)

func manyCores() *fair.Room[int32] { return fair.NewRoom[int32](64 * PageRows) }

// pagesInASecond counts the reads that 64 clients get through, when each takes 10 ms.
func pagesInASecond(l *Lane, rows int) int {
	began, done := time.Now(), make(chan int)
	for range 64 {
		go func() {
			pages := 0
			for time.Since(began) < time.Second {
				_ = l.Run(1, rows, func() int {
					if time.Since(began) < time.Second {
						pages++
					}
					time.Sleep(10 * time.Millisecond)
					return 0
				})
			}
			done <- pages
		}()
	}
	pages := 0
	for range 64 {
		pages += <-done
	}
	return pages
}

func TestReadersGiveWayOnlyInARush(t *testing.T) {
	for _, each := range []struct{ buyers, rows, want int }{
		{gather.Crowd - 1, PageRows, 800},
		{gather.Crowd, PageRows, 100},
		{gather.Crowd, 100, 1000},
	} {
		synctest.Test(t, func(t *testing.T) {
			var r gather.Rush
			r.Begin(each.buyers)
			r.End(each.buyers, true)
			if got := pagesInASecond(NewLane(&r, manyCores()), each.rows); got != each.want {
				t.Errorf("beside %d buyers, %d pages of %d were read, want %d", each.buyers, got, each.rows, each.want)
			}
		})
	}
}

func TestAReaderWaitsForItsTurnWithinABound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, stuck := NewLane(new(gather.Rush), manyCores()), make(chan int)
		go func() { _ = l.Run(1, laneRows*calmFactor, func() int { return <-stuck }) }()
		synctest.Wait()
		began, read := time.Now(), func() int { return 0 }
		if err := l.Run(1, 1, read); !errors.Is(err, ErrLaneFull) || time.Since(began) != lanePatience {
			t.Errorf("a full lane gave %v after %s", err, time.Since(began))
		}
		began = time.Now()
		if err := l.Run(2, PageRows, read); err != nil || time.Since(began) != 0 {
			t.Errorf("another shop got %v after %s", err, time.Since(began))
		}
		close(stuck)
		if err := l.Run(1, 1, read); err != nil {
			t.Error(err)
		}
	})
}

func TestAShopsListsTakeHalfOfTheCoresOnAllRoutesTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cores, stuck := fair.NewRoom[int32](2*PageRows), make(chan int)
		defer close(stuck)
		one, other := NewLane(new(gather.Rush), cores), NewLane(new(gather.Rush), cores)
		go func() { _ = one.Run(1, PageRows, func() int { return <-stuck }) }()
		synctest.Wait()
		for _, each := range []struct {
			shop int32
			rows int
			wait time.Duration
		}{{2, PageRows, 0}, {1, LeastRows, 0}, {1, 100, longestWork}} {
			began := time.Now()
			if err := other.Run(each.shop, each.rows, func() int { return 0 }); err != nil || time.Since(began) != each.wait {
				t.Errorf("%+v: got %v after %s", each, err, time.Since(began))
			}
		}
	})
}
