package fair

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestAShopHoldsAtMostHalf(t *testing.T) {
	room := NewRoom[string](8)
	try := func(shop string, amount int64, want error) func() {
		t.Helper()
		giveBack, err := room.TryTake(shop, amount)
		if !errors.Is(err, want) {
			t.Fatalf("%s asked for %d and got %v, want %v", shop, amount, err, want)
		}
		return giveBack
	}
	busy := try("busy", 100, nil)
	try("busy", 1, ErrShareTaken)
	quiet := try("quiet", 4, nil)
	try("third", 1, ErrFull)
	busy()
	try("third", 4, nil)()
	if quiet(); len(room.shares) != 0 {
		t.Errorf("an empty room remembers %d shops", len(room.shares))
	}
}

func TestCrowdsThatFillTheRoomDelayAnotherShopByOneTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := NewRoom[string](2)
		var readers sync.WaitGroup
		defer readers.Wait()
		read := func(shop string) {
			giveBack, _ := room.Take(context.Background(), shop, 1)
			time.Sleep(time.Second)
			giveBack()
		}
		for _, shop := range slices.Repeat([]string{"a", "b", "c"}, 50) {
			readers.Go(func() { read(shop) })
		}
		synctest.Wait()
		began := time.Now()
		if read("quiet"); time.Since(began) != 2*time.Second {
			t.Errorf("the read took %s, want a second's wait and its own second", time.Since(began))
		}
	})
}

func TestACallerThatGivesUpHoldsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := NewRoom[string](1)
		giveBack, _ := room.TryTake("first", 1)
		for _, shop := range []string{"first", "second"} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			if _, err := room.Take(ctx, shop, 1); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s got %v from a full room", shop, err)
			}
			cancel()
		}
		if giveBack(); len(room.shares) != 0 {
			t.Errorf("an empty room remembers %d shops", len(room.shares))
		}
		if _, err := room.TryTake("second", 1); err != nil {
			t.Error(err)
		}
	})
}
