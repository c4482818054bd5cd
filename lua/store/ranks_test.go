package store

import (
	"slices"
	"testing"

	"till/shop/plan"
)

func (e *epoch) rankedInTheWindow() int64 {
	e.t.Helper()
	members, err := e.store.client.Do(e.t.Context(), e.store.client.B().Zcard().Key(e.space.keys[windowKey]).Build()).AsInt64()
	must(e.t, err)
	return members - 1 // The sentinel.
}

func TestNotesAreFoldedInThoughNobodyReads(t *testing.T) {
	e, all := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "shop"), skus(100)
	e.do(repeat(len(all), func(i int) plan.Command { return item(all[i], 1000) })...)
	steps := 0
	for ; e.rankedInTheWindow() == 0; steps++ {
		if e.do(order(1, all...)); steps > 4096/len(all)+1 {
			t.Fatalf("%d steps of %d items are only noted", steps, len(all))
		}
	}
	if steps < 2 {
		t.Error("the first sale went straight into the zsets")
	}
	e.wantRankingsOfTheModel()
	e.wantRedisToHoldTheModel()
}

func TestAReaderFoldsNothingIntoKeysThatAreNotItsOwnOrWhole(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "shop")
	e.do(item("hat", 10))
	e.do(order(1, "hat"))
	if _, _, err := e.store.Ranking(t.Context(), e.space.Of(7), true, 1); err == nil || e.rankedInTheWindow() != 0 {
		t.Errorf("another shop's reader got error %v, and left %d ranked", err, e.rankedInTheWindow())
	}

	days := e.space.keys[dayKeys:]
	must(t, e.store.client.Do(t.Context(), e.store.client.B().Del().Key(days...).Build()).Error())
	for _, err := range e.store.Scan(t.Context(), e.space) {
		must(t, err)
	}
	if back, _ := e.store.client.Do(t.Context(), e.store.client.B().Exists().Key(slices.Clone(days)...).Build()).AsInt64(); back > 0 {
		t.Error("a scan has hidden that a key was lost")
	}
}
