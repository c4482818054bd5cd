package memory_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/google/uuid"

	"till/bench/chaos/internal/memory"
	"till/internal/backend"
	"till/internal/recovery"
	"till/internal/service/tilltest"
	"till/ledger"
	"till/ledger/pg"
	"till/lua/store"
	"till/shop"
	"till/shop/plan"
	"till/shop/post"
	"till/shop/shoptest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

var must = tilltest.Must

// The real stores and those in memory are put through the same life of a shop, and must answer alike.
func TestRealStoresAndThoseInMemoryAnswerAlike(t *testing.T) {
	stores := tilltest.NewStores(t)
	realLedger, err := ledger.Open(t.Context(), stores.PostgresURL)
	must(t, err)
	defer realLedger.Close()
	stores.SQL(t, `UPDATE till.secrets SET secret = ''`) // For shoptest.Mark.
	realRedis, err := store.Connect(t.Context(), stores.Redis.URL())
	must(t, err)
	defer realRedis.Close()

	quiet := func(string, ...any) {}
	ownRedis := &memory.RedisClient{Link: memory.Direct(memory.NewRedis(quiet)), Now: time.Now}
	ownLedger := &memory.LedgerClient{Link: memory.Direct(memory.NewLedger(quiet)), Now: time.Now}
	alike := cmp.Options{
		cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(ledger.ShopRow{}, store.Anchor{}),
		cmpopts.IgnoreFields(ledger.ShopRow{}, "History", "Revision"),
		cmpopts.IgnoreFields(store.Anchor{}, "Shops", "MarkShop"), // They serve deleting, which is not simulated.
	}
	seen := map[string]bool{}
	for seed := range uint64(2) {
		want, got := live(t, realRedis, realLedger, seed), live(t, ownRedis, ownLedger, seed)
		for i := range min(len(want), len(got)) {
			if !cmp.Equal(want[i], got[i], alike) {
				t.Fatalf("seed %d, answer %d, to %s (-real +memory):\n%s", seed, i, want[i].Call, cmp.Diff(want[i], got[i], alike))
			}
			seen[want[i].Failure], seen[want[i].Call] = true, true
		}
		if len(want) != len(got) {
			t.Fatalf("seed %d: %d answers, and %d in memory", seed, len(want), len(got))
		}
	}
	for _, failure := range failures {
		if !seen[failure.Error()] {
			t.Errorf("no call failed with %q", failure)
		}
	}
	for _, asked := range []post.Question{post.ForKey, post.ForOrder, post.ForCustomer, post.ForHold, post.Later, post.ForRoom} {
		if !seen["asks for "+string(asked)] {
			t.Errorf("no store asked for %s", asked)
		}
	}
}

// failures are those that callers tell apart, the narrower first.
var failures = []error{
	store.ErrSealed, store.ErrBroken, store.ErrLoadRefused, ledger.ErrRejected, ledger.ErrOvertaken, ledger.ErrNotDeciding, ledger.ErrNotFound,
}

type answer struct {
	Call, Failure string
	Values        []any
}

// A life is one shop in one pair of stores, with all that they have answered.
type life struct {
	t      *testing.T
	redis  backend.Redis
	ledger backend.Ledger

	row     ledger.ShopRow
	head    shop.Head       // The newest that has been decided.
	model   *shoptest.Model // Of the ledger.
	crowd   *shoptest.Crowd
	desk    *plan.Desk
	answers []answer
}

func (l *life) note(call string, err error, values ...any) {
	noted := answer{Call: call, Values: values}
	if i := slices.IndexFunc(failures, func(failure error) bool { return errors.Is(err, failure) }); i >= 0 {
		noted.Failure, noted.Values = failures[i].Error(), nil
	} else if err != nil {
		noted.Failure, noted.Values = "another", nil
	}
	l.answers = append(l.answers, noted)
}

func (l *life) noteRow(call string) func(ledger.ShopRow, error) {
	return func(row ledger.ShopRow, err error) {
		if l.note(call, err, row); err == nil {
			l.row = row
		}
	}
}

func (l *life) space() store.Keyspace {
	return store.NewKeyspace(l.row.ID, l.row.Head.Epoch, l.row.Settings.RankingDays).Of(l.row.Number)
}

func live(t *testing.T, redis backend.Redis, book backend.Ledger, seed uint64) []answer {
	now, settings := time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC), shop.DefaultSettings()
	row, _, err := book.CreateShop(t.Context(), fmt.Sprint("shop", seed), settings, ledger.Money{}, shop.InstantOf(now), shop.DayOf(now), 0)
	must(t, err)
	l := &life{t: t, redis: redis, ledger: book, row: row, model: shoptest.NewModel(settings, row.Head), desk: shoptest.NewDesk()}
	l.crowd = shoptest.NewCrowd(seed, l.model)
	for range 3 {
		l.reload()
		for range 12 {
			l.offer(l.crowd.Round())
			l.lookUp()
		}
		l.refuseInRedis()
		l.failOver()
		for range 6 {
			l.offer(l.crowd.Round())
			l.lookUp()
		}
		l.refuseALoad()
	}
	l.changeAnOrderUnderAFence()
	l.stall()
	return l.answers
}

func (l *life) reload() {
	r := recovery.Recovery{
		Redis: l.redis, Ledger: l.ledger, Planned: true, Accept: recovery.Accept{LedgerLoss: true},
		Progress: func(recovery.Step, int) {}, Saw: func(ledger.ShopRow, time.Time) {},
	}
	must(l.t, r.Run(l.t.Context(), l.row))
	l.readRow()
}

func (l *life) readRow() {
	l.noteRow("the row")(l.ledger.Shop(l.t.Context(), l.row.Ref))
	l.head, l.model.Head = l.row.Head, l.row.Head
}

// refuseInRedis makes the calls that an open epoch must refuse.
func (l *life) refuseInRedis() {
	ctx, other := l.t.Context(), l.head.Position
	other.Token = "another"
	_, _, err := l.redis.Decide(ctx, l.space(), store.Call{Batch: &post.Batch{}, Settings: l.row.Settings, Known: other})
	l.note("a step after another history", err)
	_, err = l.redis.Trim(ctx, l.space(), other)
	l.note("a trim of another history", err)
	empty, err := l.redis.Trim(ctx, l.space(), l.head.Position)
	l.note("a trim", err, empty)
	_, _, err = l.ledger.Decide(ctx, l.row.Ref, shop.Position{}, 1, nil)
	l.note("a step in the ledger", err)

	topUp := func(customer string) shoptest.Round {
		return l.roundOf(&plan.AdjustPoints{Customer: customer, Amount: 1})
	}
	l.decide(topUp("ana"), 0)
	erase := &plan.EraseCustomer{Customer: "barred", Alias: "erased-barred"}
	l.decide(l.roundOf(erase), math.MaxInt32)
	l.decide(topUp("barred"), math.MaxInt32)
	l.offer(l.roundOf(erase))
}

// failOver leaves two entries in the outbox, and fences the epoch when the ledger has the first.
func (l *life) failOver() {
	ctx, space, before := l.t.Context(), l.space(), l.row
	for range 2 {
		l.decide(l.roundOf(&plan.AdjustPoints{Customer: "ana", Amount: 1}), math.MaxInt32)
	}
	end, err := l.redis.Seal(ctx, space)
	l.note("a seal", err, end)
	l.note("a probe", l.redis.Probe(ctx, space)[0].Err)
	left := l.outbox()
	last := len(left) - 1
	forked := *left[0]
	forked.Previous = "another"
	l.append(&forked)
	l.append(left[last])
	l.append(left[:last]...)

	l.noteRow("a fence")(l.ledger.Fence(ctx, before, before.Head.Epoch+1, before.Settings, time.Hour, nil))
	l.noteRow("a second fence")(l.ledger.Fence(ctx, before, before.Head.Epoch+2, before.Settings, 0, nil))
	l.note("a lease", l.ledger.Lease(ctx, before, 0))
	l.append(left...)
	for range 2 {
		l.noteRow("orphans")(l.ledger.KeepOrphans(ctx, before.Ref, left))
	}
	committed, err := l.ledger.Committed(ctx, before.Number, left[0].Position, end)
	l.note("what is committed", err, committed)
	l.note("a discard", l.redis.Discard(ctx, space))
	l.note("a probe", l.redis.Probe(ctx, space)[0].Err)
	_, err = l.redis.Seal(ctx, space)
	l.note("a seal of nothing", err)
	anchor, err := l.redis.Anchor(ctx, before.ID)
	l.note("the anchor", err, anchor)
	l.readRow()
}

func (l *life) refuseALoad() {
	ctx := l.t.Context()
	load, err := l.redis.Begin(ctx, l.space(), l.head)
	must(l.t, err)
	_, err = l.redis.Begin(ctx, l.space(), l.head)
	l.note("a second beginning", err)
	l.note("a probe", l.redis.Probe(ctx, l.space())[0].Err)
	_, err = l.redis.Seal(ctx, l.space())
	l.note("opening what is sealed", errors.Join(err, load.Open(ctx, l.head)))
	for range 2 {
		l.noteRow("a halt")(l.ledger.Halt(ctx, l.row.Ref, l.head.Epoch))
	}
	_, _, err = l.ledger.Decide(ctx, l.row.Ref, shop.Position{}, 1, nil)
	l.note("a step while halted", err)
}

// changeAnOrderUnderAFence has Redis meet an order as it was before the ledger refunded it.
func (l *life) changeAnOrderUnderAFence() {
	l.reload()
	id := uuid.UUID{1, byte(l.row.Number)}
	l.offer(l.roundOf(&plan.SaveItem{SKU: "gift", Definition: shop.Definition{Name: "Gift", Price: 9, Unlimited: true, Active: true}}))
	l.offer(l.roundOf(&plan.PlaceOrder{Buyer: plan.Buyer{ID: id, Customer: "zoe"}, Payment: shop.External, Lines: []shop.Quantity{{SKU: "gift", Quantity: 1}}}))
	ctx := l.t.Context()
	l.noteRow("a fence")(l.ledger.Fence(ctx, l.row, l.head.Epoch+1, l.row.Settings, 0, nil))
	l.readRow()
	read, err := l.ledger.Order(ctx, l.row.Number, id)
	must(l.t, err)
	load, err := l.redis.Begin(ctx, l.space(), l.head)
	must(l.t, err)
	l.noteRow("a hand back")(l.ledger.HandBack(ctx, l.row, func(ledger.View) error { return load.Open(ctx, l.head) }))
	outcome := l.decide(l.roundOf(&plan.RefundOrder{OrderTarget: plan.OrderTarget{ID: id, Read: read}, Total: 1}), math.MaxInt32)[0]
	if outcome.Ask != post.ForOrder {
		l.t.Errorf("Redis acts on an order that was read before it opened: %+v", outcome)
	}
}

// stall has one transaction wait for another, which then says no more.
func (l *life) stall() {
	ctx := l.t.Context()
	_, err := l.ledger.HandBack(ctx, l.row, func(ledger.View) error {
		locks, err := l.ledger.Locks(ctx)
		l.note("the locks", err, len(locks))
		pulses, err := l.ledger.TakePulses(ctx, map[int32]time.Time{l.row.Number: time.Unix(5, 0)})
		l.note("a pulse", err, pulses[l.row.Number].Free, pulses[l.row.Number].Awake.Unix())
		began := time.Now()
		l.note("a lease behind a stalled session", l.ledger.Lease(ctx, l.row, time.Hour), time.Since(began) > pg.StalledAfter/2)
		return nil
	})
	l.note("the stalled session's commit", err)
	l.readRow()
}
