package store

import (
	"errors"
	"strings"
	"testing"
	"time"

	"till/internal/stack"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/plan"
	"till/shop/post"
)

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v, want %v", got, want)
	}
}

func TestALostKeyIsNeverTakenForAnEmptyOne(t *testing.T) {
	redis := startRedis(t)
	e := openShop(t, connect(t, redis), "shop")
	e.do(item("shoe", 5), order(1, "shoe"))
	for place := range e.space.keys {
		e.reload()
		_, err := redis.Do(t.Context(), "DEL", e.space.keys[place])
		must(t, err)
		if _, err := e.try(e.call(order(1, "shoe"))); !errors.Is(err, ErrBroken) {
			t.Errorf("without %s: got error %v, want %v", e.space.keys[place], err, ErrBroken)
		}
	}
}

func TestARedisBehindTheCallerRefuses(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t)), "shop")
	e.do(item("shoe", 5))

	ahead, forked := e.call(order(1, "shoe")), e.call(order(1, "shoe"))
	ahead.Known.Entry++
	forked.Known.Token = shop.NewToken()
	for _, call := range []Call{ahead, forked} {
		_, err := e.try(call)
		wantError(t, err, ErrBroken)
	}
	e.wantRedisToHoldTheModel()
}

func TestACallFarFromRedisTimeDoesNothing(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t)), "shop")
	for _, skew := range []time.Duration{-time.Minute, time.Minute} {
		call := e.call(item("shoe", 5))
		call.skew = skew
		_, err := e.try(call)
		wantError(t, err, ErrClock)
	}
	e.wantRedisToHoldTheModel()
}

func TestAFinishedOrderChangesOnceForEachRead(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t)), "shop")
	sale := order(5, "shoe")
	e.do(item("shoe", 5), sale)
	refund := func(read *post.OrderRead) plan.Command {
		return &plan.RefundOrder{OrderTarget: plan.OrderTarget{ID: sale.ID, Read: read}, Lines: order(1, "shoe").Lines}
	}
	wantAnotherRead := func(why string, read *post.OrderRead) {
		t.Helper()
		step, err := e.try(e.call(refund(read)))
		if must(t, err); step.Verdicts[0].Ask != post.ForOrder {
			t.Errorf("with %s: got %+v, want a request to read the order", why, step.Verdicts[0])
		}
	}
	wantAnotherRead("no read", nil)

	read := e.Model.Read(sale.ID)
	e.do(refund(nil))
	wantAnotherRead("a version that has been locked", read)

	read = e.Model.Read(sale.ID)
	e.now += e.Model.Settings.PeriodLength()
	e.do(plan.Tick{})
	wantAnotherRead("a read from the last period", read)

	read = e.Model.Read(sale.ID)
	e.reload()
	wantAnotherRead("a read from the last epoch", read)
}

func TestKeysAreNotForgottenBeforeTheLedgerHasThem(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t)), "shop")
	e.do(item("shoe", 5), order(1, "shoe"))
	e.now += e.Model.Settings.PeriodLength()
	e.do(plan.Tick{})
	e.now += e.Model.Settings.PeriodLength()

	call := e.call(plan.Tick{})
	for committed, wantPeriod := range []int64{2, 2, 3} { // The order is event 2.
		call.Committed = int64(committed)
		step, err := e.try(call)
		if must(t, err); step.Head.Period != wantPeriod {
			t.Errorf("with %d events committed the period is %d, want %d", committed, step.Head.Period, wantPeriod)
		}
	}
}

func TestAFullOutboxRefusesWritesAndAnswersReads(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t)), "shop")
	e.do(item("shoe", 5))
	call := e.call(order(1, "shoe"), order(1, "shoe"), &plan.ReadItem{SKU: "shoe"})
	call.Committed, call.OutboxCap = 0, 2
	step, err := e.try(call)
	must(t, err)
	if got := step.Verdicts; got[0].Event == nil || got[1].Ask != post.ForRoom || account.Stock(got[2].Values).Available != 4 {
		t.Errorf("got %+v, want a sale, a full outbox and 4 left", got)
	}
}

func TestTheOutboxIsBoundedInBytesUntilItIsTrimmed(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t)), "shop")
	e.do(item("shoe", 5))
	buy := func() post.Step {
		call := e.call(order(1, "shoe"))
		call.outboxBytes = 100
		step, err := e.try(call)
		must(t, err)
		return step
	}
	if verdict := buy().Verdicts[0]; verdict.Ask != post.ForRoom {
		t.Errorf("got %+v, want a full outbox", verdict)
	}
	must(t, e.trim(e.Model.Head.Position))
	if buy().Entry == nil {
		t.Error("a trimmed outbox took no order")
	}
}

func TestAFullRedisStillForgetsOldKeys(t *testing.T) {
	redis := startRedis(t)
	e := openShop(t, connect(t, redis), "shop")
	e.do(item("shoe", 5), order(1, "shoe"))
	_, err := redis.Do(t.Context(), "CONFIG", "SET", "maxmemory", "1")
	must(t, err)
	for range 2 {
		e.now += e.Model.Settings.PeriodLength()
		_, err := e.try(e.call(order(1, "shoe")))
		must(t, err)
	}
	reply, err := redis.Do(t.Context(), "SCARD", e.space.keys[dedupKeys+1])
	must(t, err)
	if members, _ := reply.AsInt64(); members != 1 {
		t.Errorf("the first period's set has %d members, want just its sentinel", members)
	}
	if _, err := e.try(e.call(order(1, "shoe"))); !isOutOfMemory(err) {
		t.Errorf("an order gave error %v, want Redis's refusal", err)
	}
}

func TestTrimKeepsAnotherHistory(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t)), "shop")
	e.do(item("shoe", 5))
	first := e.Model.Head.Position
	e.do(order(1, "shoe"))
	wantOutbox := func(want int) {
		t.Helper()
		entries, err := e.store.Outbox(t.Context(), e.space, 0)
		if must(t, err); len(entries) != want {
			t.Fatalf("the outbox has %d entries, want %d", len(entries), want)
		}
	}
	forked := first
	forked.Token = shop.NewToken()
	wantError(t, e.trim(forked), ErrBroken)
	wantOutbox(2)

	must(t, e.trim(first))
	wantOutbox(1)
	anchor, err := e.store.Anchor(t.Context(), e.id)
	if must(t, err); anchor.Mark != first {
		t.Errorf("the mark is %+v, want %+v", anchor.Mark, first)
	}
}

func TestAPageOfLargeEntriesIsShort(t *testing.T) {
	const entries, carts = 12, 10
	e := openShop(t, connect(t, startRedis(t)), "shop")
	long := skus(100)
	for i := range long {
		long[i] += strings.Repeat("x", 118)
	}
	e.do(repeat(len(long), func(i int) plan.Command { return item(long[i], entries*carts) })...)
	for range entries {
		e.do(repeat(carts, func(int) plan.Command { return order(1, long...) })...)
	}
	for last := int64(0); last < e.Model.Head.Entry; {
		page, err := e.store.Outbox(t.Context(), e.space, last)
		must(t, err)
		size := 0
		for _, entry := range page {
			if last++; entry.Entry != last {
				t.Fatalf("entry %d came in place of %d", entry.Entry, last)
			}
			size += entry.Size()
		}
		if size == 0 || size > 1<<20 {
			t.Fatalf("the page up to entry %d has %d bytes", last, size)
		}
	}
}

func TestSealAndTrimWorkOutOfMemory(t *testing.T) {
	redis := startRedis(t)
	e := openShop(t, connect(t, redis), "shop")
	e.do(item("shoe", 5))
	_, err := redis.Do(t.Context(), "CONFIG", "SET", "maxmemory", "1")
	must(t, err)
	if _, err := e.try(e.call(order(1, "shoe"))); err == nil || errors.Is(err, ErrBroken) {
		t.Fatalf("got error %v, want a refusal up front", err)
	}
	must(t, e.trim(e.Model.Head.Position))
	end, err := e.store.Seal(t.Context(), e.space)
	if must(t, err); end != e.Model.Head.Position {
		t.Errorf("sealed at %+v, want %+v", end, e.Model.Head.Position)
	}

	_, err = redis.Do(t.Context(), "CONFIG", "SET", "maxmemory", "0")
	must(t, err)
	_, err = e.try(e.call(order(1, "shoe")))
	wantError(t, err, ErrBroken)
}

func TestACallThatRunsTwiceMakesTwoTokens(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t)), "shop")
	call := e.call(&plan.AdjustPoints{Customer: "ana", Amount: 1})
	call.Requests[0].Key = shop.Key{}
	first, err := e.try(call)
	must(t, err)
	second, err := e.try(call)
	if must(t, err); second.Head.Entry != first.Head.Entry+1 || second.Head.Token == first.Head.Token {
		t.Errorf("the heads are %+v and %+v", first.Head, second.Head)
	}
}

func TestALoadTakesEachChunkOnceAndInOrder(t *testing.T) {
	e := openShop(t, connect(t, startRedis(t)), "shop")
	ctx, head := t.Context(), e.Model.Head
	_, err := e.store.Begin(ctx, e.space, head)
	wantError(t, err, ErrLoadRefused)

	head.Epoch++
	begun, err := e.store.Begin(ctx, NewKeyspace(e.id, head.Epoch, 3), head)
	must(t, err)
	add := func(to Load) error { return to.PackChanges(event.NewEffects()).Add(ctx) }
	repeated, skipping := *begun.(*load), *begun.(*load)
	skipping.chunks = 2
	must(t, add(begun))
	wantError(t, add(&repeated), ErrLoadRefused)
	wantError(t, skipping.Open(ctx, head), ErrLoadRefused)
	must(t, begun.Open(ctx, head))
	wantError(t, add(begun), ErrLoadRefused)
}

func TestConnectChecksTheServer(t *testing.T) {
	_, err := Connect(t.Context(), startRedis(t, "--maxmemory-policy", "volatile-lru").URL())
	if err == nil || !strings.Contains(err.Error(), "noeviction") {
		t.Errorf("a Redis that may evict gave error %v", err)
	}
	for want, args := range map[string][]string{
		"":                              {"--appendfsync", "no", "--rename-command", "CONFIG", ""},
		"appendonly no":                 {"--appendonly", "no"},
		"appendfsync everysec":          {"--appendfsync", "everysec"},
		"no-appendfsync-on-rewrite yes": {"--no-appendfsync-on-rewrite", "yes"},
	} {
		store := connect(t, startRedis(t, args...))
		openShop(t, store, "shop").do(item("shoe", 1))
		if got := store.FsyncGap(t.Context()); got != want {
			t.Errorf("with %q the gap is %q, want %q", args, got, want)
		}
	}
}

func TestConnectGivesSentinelsTheirOwnPassword(t *testing.T) {
	sentinel, err := stack.StartSentinel(t.Context(), t.TempDir(), startRedis(t))
	must(t, err)
	t.Cleanup(sentinel.Kill)
	_, err = sentinel.Do(t.Context(), "ACL", "SETUSER", "default", ">open-sesame")
	must(t, err)

	url := sentinel.URL() + "?master_set=" + stack.SentinelSet + "&sentinel_password="
	if _, err := Connect(t.Context(), url+"open-barley"); err == nil || strings.Contains(err.Error(), "barley") {
		t.Errorf("a wrong password gave error %v", err)
	}
	store, err := Connect(t.Context(), url+"open-sesame")
	must(t, err)
	defer store.Close()
	openShop(t, store, "shop").do(item("shoe", 1))
}
