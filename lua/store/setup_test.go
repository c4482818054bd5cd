package store

import (
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"

	"till/internal/stack"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/plan"
	"till/shop/post"
	"till/shop/shoptest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startRedis(t testing.TB, args ...string) *stack.Redis {
	t.Helper()
	redis, err := stack.StartRedis(t.Context(), stack.RedisOptions{Dir: t.TempDir(), Args: args})
	must(t, err)
	t.Cleanup(redis.Kill)
	return redis
}

func connect(t testing.TB, redis *stack.Redis) *Store {
	t.Helper()
	store, err := Connect(t.Context(), redis.URL())
	must(t, err)
	t.Cleanup(store.Close)
	return store
}

// An epoch is an open shop in Redis, beside a model that plays the ledger.
type epoch struct {
	shoptest.Trial
	t     testing.TB
	store *Store
	id    string
	space Keyspace
	now   shop.Instant
}

var firstMorning = shop.InstantOf(time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC))

func openShop(t testing.TB, store *Store, id string) *epoch {
	t.Helper()
	settings := shop.DefaultSettings()
	settings.RankingDays, settings.KeyRetentionHours = 3, 6
	head := shop.Head{Clock: firstMorning, Day: shop.DayOf(firstMorning.Time()), Period: 1, PeriodStart: firstMorning}
	e := &epoch{t: t, store: store, id: id, now: firstMorning}
	e.Trial = shoptest.Trial{Model: shoptest.NewModel(settings, head), Store: e.step, Desk: shoptest.NewDesk(), Seen: map[string]int{}}
	e.reload()
	return e
}

// reload moves the shop to a new epoch, loaded from the model.
func (e *epoch) reload() {
	e.t.Helper()
	e.Model.Head.Epoch++
	e.space = NewKeyspace(e.id, e.Model.Head.Epoch, e.Model.Settings.RankingDays)
	load, err := e.store.Begin(e.t.Context(), e.space, e.Model.Head)
	must(e.t, err)
	must(e.t, load.PackChanges(e.Model.State).Add(e.t.Context()))
	must(e.t, load.Open(e.t.Context(), e.Model.Head))
	e.Model.BeginOutlook()
}

func (e *epoch) trim(committed shop.Position) error {
	_, err := e.store.Trim(e.t.Context(), e.space, committed)
	return err
}

func (e *epoch) callWith(batch *post.Batch) Call {
	head := e.Model.Head
	return Call{Batch: batch, Settings: e.Model.Settings, Known: head.Position, Committed: head.Seq, OutboxCap: 1 << 30}
}

// call plans the commands, for a test to send them to Redis alone.
func (e *epoch) call(commands ...plan.Command) Call {
	return e.callWith(e.Plan(e.t, e.store.Look(e.space, 0), shoptest.RoundOf(e.now, commands...)).Batch)
}

func (e *epoch) step(plan func(post.Reader) *post.Batch) post.Step {
	step, packed, err := e.store.Decide(e.t.Context(), e.space, e.callWith(plan(e.store.Look(e.space, 0))))
	if must(e.t, err); step.Entry != nil {
		e.wantInOutbox(step.Entry, packed)
	}
	return step
}

// wantInOutbox requires that a relay would commit the very events that the reply has told of.
func (e *epoch) wantInOutbox(want *event.Entry, kept PackedEntry) {
	stored, err := e.store.Outbox(e.t.Context(), e.space, want.Entry-1)
	must(e.t, err)
	if stored[0].rest != kept.rest {
		e.t.Fatalf("the server keeps other bytes of entry %d than the outbox does", want.Entry)
	}
	got, err := stored[0].unpack()
	if must(e.t, err); !cmp.Equal(want, got, shoptest.Lenient) {
		e.t.Fatalf("the outbox differs (-reply +outbox):\n%s", cmp.Diff(want, got, shoptest.Lenient))
	}
}

// do has both sides decide the commands.
func (e *epoch) do(commands ...plan.Command) []plan.Outcome {
	e.t.Helper()
	return e.Offer(e.t, shoptest.RoundOf(e.now, commands...))
}

// try sends a call to Redis alone.
func (e *epoch) try(call Call) (post.Step, error) {
	step, _, err := e.store.Decide(e.t.Context(), e.space, call)
	return step, err
}

func (e *epoch) wantRedisToHoldTheModel() {
	e.t.Helper()
	found := map[Fact]string{}
	for sample, err := range e.store.Scan(e.t.Context(), e.space) {
		must(e.t, err)
		maps.Copy(found, sample.Facts)
		for sku, at := range sample.Timers {
			if at <= float64(sample.Head.Clock) && e.Model.Value(account.Awaited.Of(sku)) == 0 {
				delete(found, TimerFact(sku))
			}
		}
	}
	expected := Facts(e.Model.State, e.Model.Head, e.Model.Settings)
	if diff := cmp.Diff(expected, found); diff != "" {
		e.t.Fatalf("Redis differs (-model +Redis):\n%s", diff)
	}
}

func item(sku string, stock int64) *plan.SaveItem {
	return &plan.SaveItem{SKU: sku, Definition: shop.Definition{Name: sku, Price: 10, InitialStock: stock, Active: true, LimitGroup: sku}}
}

func order(quantity int64, skus ...string) *plan.PlaceOrder {
	place := &plan.PlaceOrder{Buyer: plan.Buyer{ID: uuid.New(), Customer: "ana"}, Payment: shop.External}
	for _, sku := range skus {
		place.Lines = append(place.Lines, shop.Quantity{SKU: sku, Quantity: quantity})
	}
	return place
}

func skus(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("sku-%06d", i))
	}
	return names
}
