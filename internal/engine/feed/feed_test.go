package feed

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"till/internal/engine/outage"
	"till/internal/gather"
)

func TestReadersAreHeldBackOnlyWhileBuyersQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var rush gather.Rush
		f := New(nil, &rush)
		readASecondsWorth := func() time.Duration {
			start := time.Now()
			for range 8 {
				if err := f.spend(t.Context(), 1, feedBudget/8-readCost); err != nil {
					t.Fatal(err)
				}
			}
			return time.Since(start).Round(time.Millisecond)
		}
		if readASecondsWorth() != 0 {
			t.Error("readers waited although nobody queues")
		}

		rush.Begin(gather.Crowd)
		rush.End(gather.Crowd, true)
		if took := readASecondsWorth(); took != 875*time.Millisecond {
			t.Errorf("in a rush the reads took %s, want a second less the last read", took)
		}
		hurried, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if err := f.spend(hurried, 1, feedBudget); !errors.Is(err, outage.ErrFeedBusy) {
			t.Errorf("a reader that cannot wait got %v", err)
		}
		if start := time.Now(); f.spend(t.Context(), 2, 0) != nil || time.Since(start) != 0 {
			t.Error("another shop's reader waited")
		}

		if time.Sleep(time.Second); readASecondsWorth() != 0 {
			t.Error("readers waited after the rush")
		}
	})
}
