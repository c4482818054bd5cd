package vigil

import (
	"testing"
	"testing/synctest"
	"time"

	"till/shop"
)

func TestSilenceIsAnOutageByItsLength(t *testing.T) {
	for silence, want := range map[time.Duration]*Outage{
		time.Second: nil, 1100 * time.Millisecond: {}, 5 * time.Second: {}, 5100 * time.Millisecond: {Long: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			v := watching()
			time.Sleep(silence)
			v.SawRedis()
			if v.Review(true) != nil || v.Paused(0) != (shop.Paused{Holds: true, Turns: true}) {
				t.Errorf("after %s, Redis alone ends a sync shop's outage", silence)
			}
			v.SawLedger(time.Now().Add(-silence), true, 1)
			if got := v.Review(true); (got == nil) != (want == nil) || got != nil && got.Long != want.Long {
				t.Errorf("%s is the outage %+v, want %+v", silence, got, want)
			}
			if paused := v.Paused(0); paused != (shop.Paused{Holds: want != nil}) {
				t.Errorf("after %s, the upkeep that is paused is %+v", silence, paused)
			}
		})
	}
}

func TestOneServersSilenceIsNoOutageIfAnotherWasSelling(t *testing.T) {
	v := New(time.Hour, time.Now)
	v.SawRedis()
	v.SawLedger(time.Now().Add(-time.Millisecond), true, 1)
	if outage := v.Review(true); outage != nil || v.Paused(0).Holds {
		t.Errorf("a new server finds the outage %+v", outage)
	}
}

func TestSlowAnswersStopNoTurnUntilTheyAreAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := New(DefaultPatience, time.Now)
		v.SawRedis()
		v.SawBatch()
		for _, stopsTurns := range []bool{false, true} {
			time.Sleep(900 * time.Millisecond)
			v.SawRedis()
			if v.Review(false); v.Paused(0) != (shop.Paused{Holds: true, Turns: stopsTurns}) {
				t.Errorf("%+v is paused, want turns %v", v.Paused(0), stopsTurns)
			}
		}
	})
}

// watching returns the vigil of a shop that has just been seen selling, with a hold at stake.
func watching() *Vigil {
	v := New(DefaultPatience, time.Now)
	v.SawHolds(0, 0)
	v.SawHolds(shop.InstantOf(time.Now())+1000, 0)
	return v
}

func TestSeeingNoHoldsDoesNotHideAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		afterSilence, whileLagging := watching(), watching()
		for range 4 {
			time.Sleep(DefaultPatience / 2)
			whileLagging.SawHolds(0, 2*DefaultPatience)
		}
		afterSilence.SawHolds(0, 0)
		for name, v := range map[string]*Vigil{"after a silence": afterSilence, "while the ledger lags": whileLagging} {
			if v.SawRedis(); !v.AtStake() || v.Review(false) == nil {
				t.Errorf("%s, a Redis with no holds is taken at its word", name)
			}
		}
	})
}

func TestAnOutageWhileGraceIsGivenNeedsItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := watching()
		outage := func() *Outage {
			time.Sleep(2 * DefaultPatience)
			v.SawRedis()
			return v.Review(false)
		}
		first, second := outage(), outage()
		if v.Resume(first); !v.Paused(0).Holds {
			t.Error("the first outage's grace lets holds expire after the second")
		}
		if v.Resume(second); v.Paused(0).Holds {
			t.Error("holds stay paused after the second's")
		}
	})
}
