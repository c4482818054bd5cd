package engine

import (
	"testing"
	"testing/synctest"
	"time"

	"till/shop"
)

func TestAPartialCommitDoesNotMakeALagYoung(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		at := func(entry int64) shop.Position { return shop.Position{Epoch: 1, Entry: entry, Seq: entry} }
		var l lag
		for entry := range int64(6) {
			l.note(at(entry+1), at(0))
			time.Sleep(time.Second)
		}
		l.note(at(6), at(1))
		if events, age := l.behind(at(1)); events != 5 || age != 5*time.Second {
			t.Errorf("the ledger is %d events and %s behind", events, age)
		}
	})
}

func TestALagIsAsOldAsTheLedgersHeadToAServerThatHasJustStarted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		committed := shop.Head{Position: shop.Position{Epoch: 1, Entry: 1}, Clock: shop.InstantOf(time.Now())}
		time.Sleep(time.Minute)
		var l lag
		l.note(shop.Position{Epoch: 1, Entry: 2}, committed.Position)
		if age := l.greatestAge(committed, time.Now()); age != time.Minute {
			t.Errorf("the ledger may be %s behind", age)
		}
	})
}
