package server

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"till/fair"
	"till/shop"
)

func manyCores() *fair.Room[int32] { return fair.NewRoom[int32](64 * maxLimit) }

// pagesInASecond counts the reads that 64 clients get through, when each takes 10 ms.
func pagesInASecond(l *lane, rows int) int {
	began, done := time.Now(), make(chan int)
	for range 64 {
		go func() {
			pages := 0
			for time.Since(began) < time.Second {
				_ = l.run(1, rows, func() int {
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
		{rushCrowd - 1, maxLimit, 800},
		{rushCrowd, maxLimit, 100},
		{rushCrowd, defaultLimit, 1000},
	} {
		synctest.Test(t, func(t *testing.T) {
			var r rush
			r.decided(each.buyers)
			if got := pagesInASecond(newLane(&r, manyCores()), each.rows); got != each.want {
				t.Errorf("beside %d buyers, %d pages of %d were read, want %d", each.buyers, got, each.rows, each.want)
			}
		})
	}
}

func TestAReaderWaitsForItsTurnWithinABound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, stuck := newLane(new(rush), manyCores()), make(chan int)
		go func() { _ = l.run(1, laneRows*calmFactor, func() int { return <-stuck }) }()
		synctest.Wait()
		began, read := time.Now(), func() int { return 0 }
		if err := l.run(1, 1, read); !errors.Is(err, errLaneFull) || time.Since(began) != lanePatience {
			t.Errorf("a full lane gave %v after %s", err, time.Since(began))
		}
		began = time.Now()
		if err := l.run(2, maxLimit, read); err != nil || time.Since(began) != 0 {
			t.Errorf("another shop got %v after %s", err, time.Since(began))
		}
		close(stuck)
		if err := l.run(1, 1, read); err != nil {
			t.Error(err)
		}
	})
}

func TestAShopsListsTakeHalfOfTheCoresOnAllRoutesTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cores, stuck := fair.NewRoom[int32](2*maxLimit), make(chan int)
		defer close(stuck)
		one, other := newLane(new(rush), cores), newLane(new(rush), cores)
		go func() { _ = one.run(1, maxLimit, func() int { return <-stuck }) }()
		synctest.Wait()
		for _, each := range []struct {
			shop int32
			rows int
			wait time.Duration
		}{{2, maxLimit, 0}, {1, leastListRows, 0}, {1, defaultLimit, longestWork}} {
			began := time.Now()
			if err := other.run(each.shop, each.rows, func() int { return 0 }); err != nil || time.Since(began) != each.wait {
				t.Errorf("%+v: got %v after %s", each, err, time.Since(began))
			}
		}
	})
}

func TestOnlyDecidedOrdersMakeARush(t *testing.T) {
	for answer, want := range map[error]bool{nil: true, &shop.Refusal{Code: shop.SoldOut}: true, errBusy: false} {
		synctest.Test(t, func(t *testing.T) {
			s := new(Server)
			order := s.yielding(route{scope: sell, handle: func(*Server, *call) error {
				time.Sleep(time.Millisecond)
				return answer
			}})
			for range rushCrowd {
				go func() { _ = order(s, nil) }()
			}
			if time.Sleep(2 * time.Millisecond); s.rush.on() != want {
				t.Errorf("after a crowd was answered with %v, the rush is %t", answer, !want)
			}
			if time.Sleep(rushLinger); s.rush.on() {
				t.Error("the rush outlasted its crowd")
			}
		})
	}
}
