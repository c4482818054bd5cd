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
			v := New(DefaultPatience, time.Now)
			v.SawHolds(0, 0)
			v.SawHolds(shop.InstantOf(time.Now())+1000, 0)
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
