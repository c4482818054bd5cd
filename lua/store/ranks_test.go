package store

import (
	"slices"
	"strings"
	"testing"

	"till/shop"
	"till/shop/plan"
)

func (e *epoch) rankedInTheWindow() int64 {
	e.t.Helper()
	members, err := e.store.client.Do(e.t.Context(), e.store.client.B().Zcard().Key(e.space.keys[windowKey]).Build()).AsInt64()
	must(e.t, err)
	return members - 1 // The sentinel.
}

// sellEach opens a shop with so many items, and returns a function that sells them all once.
func sellEach(t *testing.T, items int) (e *epoch, all []string, sell func(quantity int64)) {
	const cartsAtOnce = 7 // The model checks all its books after each step.
	e, all = openShop(t, connect(t, startRedis(t, "--appendonly", "no")), "shop"), skus(items)
	for some := range slices.Chunk(all, 500) {
		e.do(repeat(len(some), func(i int) plan.Command { return item(some[i], 1000) })...)
	}
	return e, all, func(quantity int64) {
		for carts := range slices.Chunk(slices.Collect(slices.Chunk(all, shop.MaxLines)), cartsAtOnce) {
			e.do(repeat(len(carts), func(i int) plan.Command { return order(quantity, carts[i]...) })...)
		}
	}
}

func TestNotesAreOnlySummedWhileNobodyReads(t *testing.T) {
	e, all, sell := sellEach(t, 1000)
	for range 10 {
		sell(1)
	}
	e.do(order(3, all[7]))
	e.do(&plan.DeleteItem{SKU: all[7]})
	fields, err := e.store.client.Do(t.Context(), e.store.client.B().Hkeys().Key(e.space.keys[accountsKey]).Build()).AsStrSlice()
	notes := slices.DeleteFunc(fields, func(field string) bool { return !strings.HasPrefix(field, "\x00notes") })
	if must(t, err); len(notes) != 1 || e.rankedInTheWindow() != 0 {
		t.Errorf("there are %d notes, and %d items are ranked", len(notes), e.rankedInTheWindow())
	}
	e.wantRankingsOfTheModel()
	e.wantRedisToHoldTheModel()
}

func TestTheSumOfTheNotesIsBoundedAndAReaderFoldsItInPieces(t *testing.T) {
	const items, mostSummed = 12_000, 8192
	e, all, sell := sellEach(t, items)
	e.do(order(5, all[items-1]))
	if sell(1); e.rankedInTheWindow() == 0 || e.rankedInTheWindow() > items-mostSummed {
		t.Fatalf("%d items are ranked", e.rankedInTheWindow())
	}
	var ranked []int64
	must(t, e.store.folding(e.space, func(folds ...string) (Head, error) {
		before := e.rankedInTheWindow()
		sample, _, err := e.store.sample(t.Context(), e.space, windowKey, "0", folds)
		ranked = append(ranked, e.rankedInTheWindow()-before)
		return sample.Head, err
	}))
	if slices.Max(ranked) != 2048 || e.rankedInTheWindow() != items {
		t.Errorf("a reader's calls ranked %v, and %d are ranked in all", ranked, e.rankedInTheWindow())
	}
	sell(2)
	e.wantRankingsOfTheModel()
	sell(3)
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
