package feed

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"till/internal/engine/outage"
)

func TestReadersAreHeldBackOnlyWhileBuyersQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := New(nil)
		readASecondsWorth := func() time.Duration {
			start := time.Now()
			for range 8 {
				if err := f.spend(t.Context(), 1, feedBudget/8-readCost); err != nil {
					t.Fatal(err)
				}
			}
			return time.Since(start).Round(time.Millisecond)
		}
		if f.NoteBatch(crowdBatch - 1); readASecondsWorth() != 0 {
			t.Error("readers waited although nobody queues")
		}

		f.NoteBatch(crowdBatch)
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

		if time.Sleep(crowdLinger); readASecondsWorth() != 0 {
			t.Error("readers waited after the rush")
		}
	})
}
