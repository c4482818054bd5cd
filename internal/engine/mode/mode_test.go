package mode

import (
	"slices"
	"testing"

	"till/shop"
)

var (
	modes    = []Mode{InRedis, CutOff, Sealed, Broken, InLedger, Closed, NewFormat, Foreign, Halted, Gone}
	fromRow  = []Observation{RowUnchanged, RowOpenedAnew, RowFencedAnew, RowHalted, RowBehind, RowNew, RowMissing}
	fromElse = []Observation{
		LeaseOver, RequestWaits, RedisGood, ProbeFailed, CallsFail, RedisSealed, RedisBroken, RedisForeign, RedisNew,
	}
)

func TestNext(t *testing.T) {
	for _, c := range []struct {
		now        Mode
		durability shop.Durability
		seen       Observation
		next       Mode
		action     Action
	}{
		{InRedis, shop.Sync, CallsFail, CutOff, FenceBlind},
		{InRedis, shop.Sync, ProbeFailed, InRedis, Nothing},
		{CutOff, shop.Sync, RequestWaits, CutOff, FenceBlind},
		{CutOff, shop.Sync, RowFencedAnew, InLedger, Nothing},
		{InLedger, shop.Sync, RedisGood, InLedger, Nothing},
		{InLedger, shop.Sync, LeaseOver, InLedger, Reload},
		{InLedger, shop.Sync, RowOpenedAnew, InRedis, Nothing},

		{InRedis, shop.Async, ProbeFailed, CutOff, Nothing},
		{CutOff, shop.Async, RedisGood, InRedis, Nothing},
		{CutOff, shop.Async, RedisBroken, Broken, Recover},
		{Broken, shop.Async, RedisGood, Broken, Recover},
		{Broken, shop.Async, RowFencedAnew, Closed, Nothing},
		{Closed, shop.Async, LeaseOver, Closed, Reload},

		{InRedis, shop.Async, RedisSealed, Sealed, RecoverIfLeft},
		{Sealed, shop.Sync, RequestWaits, Sealed, RecoverIfLeft},
		{Sealed, shop.Async, RedisGood, InRedis, Nothing},
		{InRedis, shop.Async, LeaseOver, InRedis, Nothing},

		{InRedis, shop.Sync, RowNew, NewFormat, Nothing},
		{InRedis, shop.Sync, RedisNew, NewFormat, Nothing},
		{InLedger, shop.Sync, RedisForeign, Foreign, Nothing},
		{Foreign, shop.Sync, LeaseOver, Foreign, Reload},
		{InRedis, shop.Sync, RowBehind, Halted, RecordHalt},
		{Halted, shop.Async, RowFencedAnew, Closed, Nothing},
		{Halted, shop.Async, RowMissing, Gone, Nothing},
	} {
		if next, action := Next(c.now, c.durability, c.seen); next != c.next || action != c.action {
			t.Errorf("%s, %s, and %s: got %s and %q, want %s and %q", c.durability, c.now, c.seen, next, action, c.next, c.action)
		}
	}
}

func TestNoModeBreaksAPromise(t *testing.T) {
	for _, durability := range []shop.Durability{shop.Async, shop.Sync} {
		for _, now := range modes {
			for _, seen := range slices.Concat(fromRow, fromElse) {
				next, action := Next(now, durability, seen)
				broken := func(promise string) {
					t.Errorf("%s, %s, and %s gives %s and %q: %s", durability, now, seen, next, action, promise)
				}
				byRow := slices.Contains(fromRow, seen)
				if durability == shop.Async && (action == FenceBlind || next == InLedger && now != InLedger) {
					broken("an async shop must wait for its Redis")
				}
				if !byRow && next != now && (next == InLedger || next == InRedis && !now.WatchesRedis()) {
					broken("only the row may change who decides")
				}
				if !byRow && (now == Halted || now == NewFormat) && (next != now || action != Nothing) {
					broken("only the row may restart a stopped shop")
				}
				if now == Gone && (next != Gone || action != Nothing) {
					broken("a shop that is gone stays gone")
				}
			}
		}
	}
}
