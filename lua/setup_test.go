package lua

import (
	"fmt"
	"maps"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"

	"till/shop"
	"till/shop/shoptest"
	"till/stack"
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
	e.Trial = shoptest.Trial{Model: shoptest.NewModel(settings, head), Decide: e.step, Seen: map[string]int{}}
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
	chunk, err := load.PackChanges(e.Model.State)
	must(e.t, err)
	must(e.t, load.Add(e.t.Context(), chunk))
	must(e.t, load.Open(e.t.Context(), e.Model.Head))
}

func (e *epoch) call(batch shop.Batch) Call {
	head := e.Model.Head
	return Call{Batch: batch, Settings: e.Model.Settings, Known: head.Position, Committed: head.Seq, OutboxCap: 1 << 30}
}

// step does for the script what the engine does: it brings finished orders along, and takes the
// script's "ask the ledger" about an order that does not exist for a refusal.
func (e *epoch) step(batch shop.Batch) shop.Step {
	for _, request := range batch.Requests {
		if command, ok := request.Command.(shop.OrderCommand); ok && e.Model.Orders[command.Target().ID] != nil {
			command.Target().Read = e.read(command.Target().ID)
		}
	}
	for {
		step, packed, err := e.store.Decide(e.t.Context(), e.space, e.call(batch))
		must(e.t, err)
		if step.Entry != nil {
			e.wantInOutbox(step.Entry, packed)
		}
		if len(step.Outcomes) > 0 && step.Outcomes[0].AskLedger == shop.ForCustomer {
			erase := batch.Requests[0].Command.(*shop.EraseCustomer)
			erase.Read = new(e.Model.Customer(erase.Customer))
			continue
		}
		for i, outcome := range step.Outcomes {
			if outcome.AskLedger == shop.ForOrder {
				step.Outcomes[i] = shop.Outcome{Refusal: &shop.Refusal{Code: shop.OrderNotFound}}
			}
		}
		if len(step.Outcomes) > 0 || step.Entry != nil { // Otherwise it only rolled the window.
			return step
		}
	}
}

// wantInOutbox requires that a relay would commit the very events that the reply has told of.
func (e *epoch) wantInOutbox(want *shop.Entry, kept PackedEntry) {
	stored, err := e.store.Outbox(e.t.Context(), e.space, want.Entry-1)
	must(e.t, err)
	if stored[0].rest != kept.rest {
		e.t.Fatalf("the server keeps other bytes of entry %d than the outbox does", want.Entry)
	}
	got, err := stored[0].unpack()
	if must(e.t, err); !reflect.DeepEqual(want, got) {
		e.t.Fatalf("the outbox differs (-reply +outbox):\n%s", cmp.Diff(want, got))
	}
}

func (e *epoch) read(id uuid.UUID) *shop.OrderRead {
	return &shop.OrderRead{Order: e.Model.Orders[id], Epoch: e.Model.Head.Epoch, Period: e.Model.Head.Period, LastErasure: e.Model.Head.LastErasure}
}

func (e *epoch) batch(commands ...shop.Command) shop.Batch {
	batch := shop.Batch{Now: e.now, Today: shop.DayOf(e.now.Time()), Token: shop.NewToken()}
	for _, command := range commands {
		request := shop.Request{Command: command}
		if keyed, ok := command.(shop.KeyedCommand); ok {
			request = shop.Keyed(shop.NewToken(), keyed)
		}
		batch.Requests = append(batch.Requests, request)
	}
	return batch
}

// do has both sides decide the commands.
func (e *epoch) do(commands ...shop.Command) []shop.Outcome {
	e.t.Helper()
	return e.Offer(e.t, e.batch(commands...))
}

// try sends a call to Redis alone.
func (e *epoch) try(call Call) (shop.Step, error) {
	step, _, err := e.store.Decide(e.t.Context(), e.space, call)
	return step, err
}

func (e *epoch) wantRedisToHoldTheModel() {
	e.t.Helper()
	found := map[Fact]string{}
	for sample, err := range e.store.Scan(e.t.Context(), e.space) {
		must(e.t, err)
		maps.Copy(found, sample.Facts)
	}
	expected := Facts(e.Model.State, e.Model.Head, e.Model.Settings)
	for fact, value := range found {
		if Agrees(value, expected[fact]) {
			expected[fact] = value
		}
	}
	if diff := cmp.Diff(expected, found); diff != "" {
		e.t.Fatalf("Redis differs (-model +Redis):\n%s", diff)
	}
}

func item(sku string, stock int64) *shop.SaveItem {
	return &shop.SaveItem{SKU: sku, Definition: shop.Definition{Name: sku, Price: 10, InitialStock: stock, Active: true, LimitGroup: sku}}
}

func order(quantity int64, skus ...string) *shop.PlaceOrder {
	place := &shop.PlaceOrder{Buyer: shop.Buyer{ID: uuid.New(), Customer: "ana"}, Payment: shop.External}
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
