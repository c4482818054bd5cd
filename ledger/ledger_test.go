package ledger_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/internal/service/tilltest"
	"till/ledger"
	"till/ledger/query"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/plan"
	"till/shop/post"
	"till/shop/shoptest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

var must = tilltest.Must

// A book is a shop in the ledger, beside a model that plays Redis.
type book struct {
	*ledger.Ledger
	t     testing.TB
	row   ledger.ShopRow
	model *shoptest.Model
	desk  *plan.Desk
	// events are those that offer has led to, as the ledger should have them.
	events []event.Event
}

func open(t testing.TB, stores *tilltest.Stores) *ledger.Ledger {
	l, err := ledger.Open(t.Context(), stores.PostgresURL)
	must(t, err)
	t.Cleanup(l.Close)
	plain := tilltest.Stores{PostgresURL: strings.Split(stores.PostgresURL, "&pool_")[0]}
	plain.SQL(t, `UPDATE till.secrets SET secret = ''`) // For shoptest.Mark.
	return l
}

// fencedShop returns a new sync shop, which the ledger decides.
func fencedShop(t testing.TB, l *ledger.Ledger, id string) *book {
	settings, now := shop.DefaultSettings(), time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	settings.Durability, settings.KeyRetentionHours = shop.Sync, 6
	row, _, err := l.CreateShop(t.Context(), id, settings, ledger.Money{}, shop.InstantOf(now), shop.DayOf(now), 0)
	must(t, err)
	row, err = l.Fence(t.Context(), row, 1, settings, 0, nil)
	must(t, err)
	return &book{l, t, row, shoptest.NewModel(settings, row.Head), shoptest.NewDesk(), nil}
}

func openShop(t testing.TB, l *ledger.Ledger, id string) *book {
	b := fencedShop(t, l, id)
	var err error
	b.row, err = l.HandBack(t.Context(), b.row, func(ledger.View) error { return nil })
	must(t, err)
	return b
}

// entry has the model decide the commands, and joins the steps that that takes.
func (b *book) entry(commands ...plan.Command) *event.Entry {
	before, requests := b.model.Head, shoptest.RoundOf(0, commands...).Requests
	var entry *event.Entry
	for len(requests) > 0 {
		batch, err := b.desk.Plan(b.t.Context(), nil, plan.Occasion{Head: b.model.Head}, requests)
		must(b.t, err)
		step, err := b.model.Post(batch.Batch)
		if must(b.t, err); entry == nil {
			entry = step.Entry
		} else if step.Entry != nil {
			entry.Events = append(entry.Events, step.Entry.Events...)
		}
		step.Due = post.Due{}
		requests = requests[len(b.desk.Answer(batch, &step)):]
	}
	b.model.Head.Entry = before.Entry + 1
	entry.Position = b.model.Head.Position
	return entry
}

func (b *book) wantAppend(wantErr error, wantHead int64, entries ...*event.Entry) {
	b.t.Helper()
	row, _, err := b.Append(b.t.Context(), b.row.Ref, ledger.OfferOf(entries...))
	if !errors.Is(err, wantErr) || row.Head.Entry != wantHead {
		b.t.Fatalf("got head %d and error %v, want %d and %v", row.Head.Entry, err, wantHead, wantErr)
	}
}

func shoe(stock int64) plan.Command {
	return &plan.SaveItem{SKU: "shoe", Definition: shop.Definition{Name: "Shoe", Price: 10, InitialStock: stock, Active: true}}
}

func buy(customer string, payment shop.Payment) *plan.PlaceOrder {
	return &plan.PlaceOrder{Buyer: plan.Buyer{ID: uuid.Must(uuid.NewV7()), Customer: customer}, Payment: payment, Lines: []shop.Quantity{{SKU: "shoe", Quantity: 1}}}
}

// offer has the ledger decide a round, beside the model.
func (b *book) offer(round shoptest.Round, seen map[string]int) {
	ctx := b.t.Context()
	trial := shoptest.Trial{Model: b.model, Desk: b.desk, Seen: seen, Store: func(makePlans func(post.Reader) *post.Batch) post.Step {
		_, step, err := b.Decide(ctx, b.row.Ref, shop.Position{}, len(round.Requests), func(tx ledger.View) (_ *post.Batch, err error) {
			if erase, ok := round.Requests[0].Command.(*plan.EraseCustomer); ok {
				erase.Read, err = tx.Customer(ctx, erase.Customer)
			}
			return makePlans(tx), err
		})
		if must(b.t, err); step.Entry != nil {
			b.events = withErasures(append(b.events, step.Entry.Events...))
		}
		return step
	}}
	trial.Offer(b.t, round)
}

// The ledger reads only what it expects a batch to touch. The model sees everything.
func TestTheLedgerDecidesLikeAWholeShop(t *testing.T) {
	stores := tilltest.NewStores(t)
	l, seen := open(t, stores), map[string]int{}
	for seed := range uint64(6) {
		b := fencedShop(t, l, fmt.Sprint("shop", seed))
		crowd := shoptest.NewCrowd(seed, b.model)
		servers := []*plan.Desk{b.desk, shoptest.NewDesk("second")}
		for i := range 120 {
			b.desk = servers[i/3%2]
			b.offer(crowd.Round(), seen)
			if i%20 == 19 { // In between, the rules meet orders that have yet to be rewritten.
				must(t, l.FinishErasures(t.Context(), b.row.Number, false, func() {}))
				b.wantStandingsOfTheModel()
			}
		}
		b.wantStatementsToSumToBalances()
		b.wantFeed(stores, b.events)
		b.wantStored(b.events)
		for _, moved := range stores.SQL(t, `SELECT sku, coalesce(location, ''), sum(delta)::bigint FROM till.stock_movements WHERE shop = $1
			GROUP BY GROUPING SETS (sku, (sku, location)) HAVING grouping(location) = 1 OR location IS NOT NULL`, b.row.ID) {
			if available := account.Available.OfBoth(moved[0].(string), moved[1].(string)); moved[2] != b.model.Value(available) {
				t.Errorf("seed %d: the movements of the %s sum to %d, want %d", seed, available, moved[2], b.model.Value(available))
			}
		}
		low, _, err := l.LowStocks(t.Context(), b.row.Number, "", 1000)
		if must(t, err); !cmp.Equal(low, b.model.LowStocks("")) {
			t.Errorf("seed %d: the stocks to refill are %q, want %q", seed, low, b.model.LowStocks(""))
		}
	}
	shoptest.WantEverythingSeen(t, seen)
}

// withErasures rewrites the events as the ledger should, if the last is an erasure.
func withErasures(events []event.Event) []event.Event {
	if len(events) == 0 || events[len(events)-1].Erasure == nil {
		return events
	}
	erasure := events[len(events)-1].Erasure
	for i := range events {
		events[i] = shoptest.Erased(events[i], erasure)
	}
	return events
}

func (b *book) wantStandingsOfTheModel() {
	b.t.Helper()
	var (
		tickets []shop.Ticket
		want    []shop.Standing
	)
	for _, order := range b.model.Orders {
		if order.Wait != nil {
			tickets, want = append(tickets, order.Ticket()), append(want, b.model.Standing(order))
		}
	}
	got, err := b.Standings(b.t.Context(), b.row.Number, tickets)
	if must(b.t, err); !cmp.Equal(want, got, cmpopts.EquateEmpty()) {
		b.t.Fatalf("standings differ (-model +ledger):\n%s", cmp.Diff(want, got))
	}
}

func (b *book) wantStatementsToSumToBalances() {
	b.t.Helper()
	for name, net := range b.model.State.Accounts {
		if name.Kind != account.Balance {
			continue
		}
		points := max(net, 0)
		for next := (&query.StatementCursor{}); next != nil; {
			var (
				rows []event.Movement
				err  error
			)
			rows, next, err = b.Statement(b.t.Context(), b.row.Number, name.Customer, *next, 7)
			must(b.t, err)
			for _, row := range rows {
				if row.Points != points {
					b.t.Fatalf("%s: %+v should leave %d", name, row, points)
				}
				points -= row.Amount
			}
		}
		if points != 0 {
			b.t.Errorf("the statement of %q begins at %d", name.Customer, points)
		}
	}
}

func (b *book) wantStored(want []event.Event) {
	b.t.Helper()
	ctx := b.t.Context()
	must(b.t, b.Snapshot(ctx, b.row.Ref, func(tx *ledger.Tx) error {
		var got []event.Event
		must(b.t, tx.Replay(ctx, 0, tx.Shop.Head.Seq, func(e *event.Event) error { got = append(got, *e); return nil }))
		for i := range want { // A replay has no refund but an event's own.
			if order := want[i].Order; order != nil && len(order.Refunds) > 0 {
				want[i].Order = new(*order)
				if want[i].Order.Refunds = nil; want[i].Type == event.OrderRefunded {
					want[i].Order.Refunds = []shop.Refund{*order.LastRefund()}
				}
			}
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			b.t.Errorf("events came back changed (-written +read):\n%s", diff)
		}
		waiters, err := tx.WaiterDifferences(ctx, 10)
		must(b.t, err)
		differences, err := tx.OrderDifferences(ctx, 10)
		if differences = append(differences, waiters...); len(differences) > 0 {
			b.t.Errorf("the orders table differs from the events: %v", differences)
		}
		return err
	}))
}

// wantFeed requires that the feed shows each order whole, and that till.events, which Postgres works out, has its bytes.
func (b *book) wantFeed(stores *tilltest.Stores, want []event.Event) {
	b.t.Helper()
	rows := stores.SQL(b.t, `SELECT data::text FROM till.events WHERE shop = $1 ORDER BY seq`, b.row.Number)
	for after := 0; after < len(rows); {
		page, err := b.Events(b.t.Context(), b.row.Number, int64(after), 1000)
		if must(b.t, err); len(page) == 0 {
			b.t.Fatalf("the feed ends at %d of %d events", after, len(rows))
		}
		for _, e := range page {
			if rows[after][0] != string(e.Data) {
				b.t.Fatalf("event %d is\n%s in SQL, and\n%s in the feed", after+1, rows[after][0], e.Data)
			}
			if order := want[after].Order; order != nil && string(order.AppendJSON(nil)) != string(e.Data) {
				b.t.Fatalf("event %d was\n%s, and is\n%s", after+1, order.AppendJSON(nil), e.Data)
			}
			after++
		}
	}
}

func TestAnEntryIsAppendedOnceHoweverItIsOffered(t *testing.T) {
	b := openShop(t, open(t, tilltest.NewStores(t)), "shop")
	entries := []*event.Entry{b.entry(shoe(100))}
	for range 20 {
		entries = append(entries, b.entry(buy("ana", shop.External)))
	}
	b.wantAppend(nil, 0, entries[1:]...) // After a gap.

	var relays sync.WaitGroup
	for relay := range 4 {
		relays.Go(func() {
			for end := relay + 1; end <= len(entries); end++ {
				if _, _, err := b.Append(t.Context(), shop.Ref{ID: "shop"}, ledger.OfferOf(entries[:end]...)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	relays.Wait()
	item, err := b.Item(t.Context(), b.row.Number, "shoe")
	if must(t, err); item.Stock != (shop.Stock{Available: 80, Sold: 20}) {
		t.Errorf("got %+v, want 80 left and 20 sold", item.Stock)
	}
}

func TestAFencedEpochCannotCommit(t *testing.T) {
	b := openShop(t, open(t, tilltest.NewStores(t)), "shop")
	kept, late := b.entry(shoe(5)), b.entry(buy("ana", shop.External))
	b.wantAppend(nil, 1, kept)
	_, err := b.Fence(t.Context(), b.row, 2, b.row.Settings, 0, nil)
	must(t, err)
	b.wantAppend(nil, 1, late)

	if _, err := b.Fence(t.Context(), b.row, 3, b.row.Settings, 0, nil); !errors.Is(err, ledger.ErrOvertaken) {
		t.Errorf("a second fence from the same row gave %v", err)
	}
	for range 2 {
		row, err := b.KeepOrphans(t.Context(), shop.Ref{ID: "shop"}, []*event.Entry{kept, late})
		if must(t, err); row.Orphans != 1 {
			t.Errorf("%d orphans, want just the late order", row.Orphans)
		}
	}
}

// The second guard: each case is an entry that a faulty Redis might write.
func TestTheLedgerRejectsWhatTheRulesForbid(t *testing.T) {
	l := open(t, tilltest.NewStores(t))
	for name, spoil := range map[string]func(bad, before *event.Entry){
		"oversell":        func(bad, _ *event.Entry) { bad.Events[0].Order.Lines[0].Quantity = 5 },
		"overdraft":       func(bad, _ *event.Entry) { bad.Events[0].Order.Points = 91 },
		"stranger pays":   func(bad, _ *event.Entry) { bad.Events[0].Order.Customer = "ben" },
		"unknown item":    func(bad, _ *event.Entry) { bad.Events[0].Order.Lines[0].SKU = "hat" },
		"key used twice":  func(bad, before *event.Entry) { bad.Events[0].Key = before.Events[0].Key },
		"id used twice":   func(bad, before *event.Entry) { bad.Events[0].Order.ID = before.Events[0].Order.ID },
		"skipped version": func(bad, _ *event.Entry) { bad.Events[0].Order.Version = 3 },
		"another history": func(bad, _ *event.Entry) { bad.Previous = shop.NewToken() },
		"skipped seq":     func(bad, _ *event.Entry) { bad.Seq++ },
	} {
		t.Run(name, func(t *testing.T) {
			b := openShop(t, l, strings.ReplaceAll(name, " ", "-"))
			setUp := b.entry(shoe(5), &plan.AdjustPoints{Customer: "ana", Amount: 100})
			good, bad, after := b.entry(buy("ana", shop.Points)), b.entry(buy("ana", shop.Points)), b.entry(buy("ana", shop.Points))
			spoil(bad, good)
			b.wantAppend(ledger.ErrRejected, 2, setUp, good, bad, after)
		})
	}
}

func TestEventsAreInsertOnly(t *testing.T) {
	stores := tilltest.NewStores(t)
	b := openShop(t, open(t, stores), "shop")
	b.wantAppend(nil, 1, b.entry(shoe(1)))
	connection, err := pgx.Connect(t.Context(), stores.PostgresURL)
	must(t, err)
	defer connection.Close(t.Context())
	for _, sql := range []string{
		"UPDATE till.events SET seq = 0", "DELETE FROM till.events", "DELETE FROM till.entries",
		"UPDATE till.records SET seq = 0", "DELETE FROM till.records", "TRUNCATE till.records",
	} {
		if _, err := connection.Exec(t.Context(), sql); err == nil || !strings.Contains(err.Error(), "insert-only") {
			t.Errorf("%s gave error %v", sql, err)
		}
	}
}

func TestServersMayMigrateAtOnce(t *testing.T) {
	stores := tilltest.NewStores(t)
	var servers sync.WaitGroup
	for range 5 {
		servers.Go(func() {
			if l, err := ledger.Open(t.Context(), stores.PostgresURL); err != nil {
				t.Error(err)
			} else {
				l.Close()
			}
		})
	}
	servers.Wait()
}

// Postgres has no statistics on a shop that has only just filled up.
func TestAPageOfOrdersReadsLittleMoreThanThePage(t *testing.T) {
	stores := tilltest.NewStores(t)
	l := open(t, stores)
	stores.SQL(t, `ALTER TABLE till.records SET (autovacuum_enabled = false)`)
	b := openShop(t, l, "shop")
	commands := []plan.Command{shoe(5000)}
	for range 5000 {
		commands = append(commands, buy("ana", shop.External))
	}
	b.wantAppend(nil, 1, b.entry(commands...))
	orders, next, err := l.Orders(t.Context(), b.row.Number, query.OrderSearch{Limit: 100})
	if must(t, err); len(orders) != 100 || next != 4902 {
		t.Fatalf("got %d orders and the cursor %d", len(orders), next)
	}
	l.Close() // A connection reports its counts when it ends.
	var lookups int64
	tilltest.Eventually(t, "the lookups are counted", func() bool {
		lookups = stores.SQL(t, `SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'records_by_order'`)[0][0].(int64)
		return lookups > 0
	})
	if lookups > 200 {
		t.Errorf("%d orders were looked up for a page of 100", lookups)
	}
}

// BenchmarkHistory reads one customer's 20 orders out of a small and a large ledger, in turns.
func BenchmarkHistory(b *testing.B) {
	fill := func(orders int) *book {
		k := openShop(b, open(b, tilltest.NewStores(b)), "shop")
		k.wantAppend(nil, 1, k.entry(shoe(shop.MaxStock)))
		for placed := 0; placed < orders; {
			commands := make([]plan.Command, 5000)
			for i := range commands {
				commands[i] = buy(fmt.Sprint("customer-", placed%(orders/20)), shop.External)
				placed++
			}
			entry := k.entry(commands...)
			k.wantAppend(nil, entry.Entry, entry)
			clear(k.model.Orders)
			clear(k.model.State.Keys)
		}
		return k
	}
	books := []*book{fill(100_000), fill(1_000_000)}
	var spent [2]time.Duration
	for i := 0; b.Loop(); i++ {
		for size, k := range books {
			started := time.Now()
			orders, _, err := k.Orders(b.Context(), k.row.Number, query.OrderSearch{Customer: fmt.Sprint("customer-", i%5000), Limit: 100})
			if spent[size] += time.Since(started); err != nil || len(orders) != 20 {
				b.Fatalf("got %d orders and error %v", len(orders), err)
			}
		}
	}
	b.ReportMetric(float64(spent[0].Microseconds())/float64(b.N), "µs/in-100k")
	b.ReportMetric(float64(spent[1].Microseconds())/float64(b.N), "µs/in-1M")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "ratio")
}

func TestSnapshotsLeaveConnectionsForReaders(t *testing.T) {
	l := open(t, tilltest.NewStores(t))
	id := openShop(t, l, "shop").row.ID
	const wanted, allowed = 8, 4 // The whole pool, and half of it.
	begun, release := make(chan struct{}, wanted), make(chan struct{})
	var snapshots sync.WaitGroup
	for range wanted {
		snapshots.Go(func() {
			if err := l.Snapshot(t.Context(), shop.Ref{ID: id}, func(*ledger.Tx) error { begun <- struct{}{}; <-release; return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	defer snapshots.Wait()
	defer close(release)
	for range allowed {
		<-begun
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	for range 100 {
		_, err := l.ShopForReader(ctx, shop.Ref{ID: id})
		must(t, err)
	}
	if len(begun) > 0 {
		t.Errorf("%d snapshots are open at once", allowed+len(begun))
	}
}

func TestAHoldThatEndsInTheStepOfItsTurnWakesTheWaitlist(t *testing.T) {
	t.Parallel()
	b, seen := fencedShop(t, open(t, tilltest.NewStores(t)), "shop"), map[string]int{}
	do := func(commands ...plan.Command) { b.offer(shoptest.RoundOf(b.model.Head.Clock, commands...), seen) }
	do(shoe(1))
	var cancels []plan.Command
	for _, customer := range []string{"ana", "bo", "cy"} {
		wait := buy(customer, shop.External)
		wait.HoldSeconds, wait.WaitSeconds = 60, 60
		do(wait)
		cancels = append(cancels, &plan.CancelOrder{OrderTarget: plan.OrderTarget{ID: wait.ID}})
	}
	do(cancels[0])
	do(cancels[1]) // Its step begins with the look that gives it its turn.
	do(plan.Tick{})
	if last := b.events[len(b.events)-1]; last.Type != event.OrderHeld || last.Order.Customer != "cy" {
		t.Errorf("the last event is %s for %s, want cy's turn", last.Type, last.Order.Customer)
	}
}
