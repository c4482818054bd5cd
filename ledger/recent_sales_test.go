package ledger_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"till/internal/service/tilltest"
	"till/ledger"
	"till/ledger/query"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/plan"
)

// A market is a shop whose every commit sells many items.
type market struct {
	*book
	stores *tilltest.Stores
	random *rand.Rand
	skus   []string
	holds  []*plan.PlaceOrder
	sales  []*plan.PlaceOrder
}

func openMarket(t *testing.T, items int) *market {
	stores := tilltest.NewStores(t)
	m := &market{book: openShop(t, open(t, stores), "market"), stores: stores, random: rand.New(rand.NewPCG(1, 2))}
	var saves []plan.Command
	for i := range items {
		m.skus = append(m.skus, fmt.Sprint("item-", i))
		saves = append(saves, m.save(i))
	}
	for some := range slices.Chunk(saves, 500) {
		m.commit(some...)
	}
	return m
}

func (m *market) save(i int) plan.Command {
	item := shop.Definition{Name: m.skus[i], Price: int64(10 + i), InitialStock: 1000, Active: true}
	if i%7 == 6 {
		item.Unlimited, item.InitialStock = true, 0
	}
	return &plan.SaveItem{SKU: m.skus[i], Definition: item}
}

func (m *market) commit(commands ...plan.Command) {
	m.t.Helper()
	entry := m.entry(commands...)
	m.wantAppend(nil, entry.Entry, entry)
}

func (m *market) cart(skus []string, holdSeconds int64) *plan.PlaceOrder {
	order := buy("ana", shop.External)
	order.Lines, order.HoldSeconds = nil, holdSeconds
	for _, sku := range skus {
		order.Lines = append(order.Lines, shop.Quantity{SKU: sku, Quantity: 1 + m.random.Int64N(3)})
	}
	return order
}

// trade confirms the last holds, and makes new holds and a sale.
func (m *market) trade(more ...plan.Command) {
	m.t.Helper()
	for _, hold := range m.holds {
		more = append(more, &plan.ConfirmOrder{OrderTarget: plan.OrderTarget{ID: hold.ID}})
	}
	skus := slices.Clone(m.skus)
	m.random.Shuffle(len(skus), func(i, j int) { skus[i], skus[j] = skus[j], skus[i] })
	sale := m.cart(skus[:3], 0)
	m.sales, m.holds = append(append(m.sales, m.holds...), sale), []*plan.PlaceOrder{m.cart(skus[2:8], 600), m.cart(skus[7:14], 600)}
	m.commit(append(more, sale, m.holds[0], m.holds[1])...)
}

func (m *market) lists() int64 {
	return m.stores.SQL(m.t, `SELECT count(*) FROM till.recent_sales`)[0][0].(int64)
}

// shown returns all that users see of the sums, in SQL and through the routes.
func (m *market) shown() (shown []any) {
	ctx, number, day := m.t.Context(), m.row.Number, m.model.Head.Day
	ranking, err := m.Ranking(ctx, number, shop.RankingPage{From: day, To: day, Limit: 1000})
	must(m.t, err)
	items, err := m.Items(ctx, number, shop.ItemPage{Limit: 1000})
	must(m.t, err)
	for page := (query.SalesPage{After: query.SalesPlace{Date: day}, To: day, Limit: 7}); ; {
		rows, err := m.SalesBySKU(ctx, number, page)
		if must(m.t, err); len(rows) == 0 {
			break
		}
		shown, page.After = append(shown, rows), rows[len(rows)-1].SalesPlace
	}
	return append(shown, ranking, items,
		m.stores.SQL(m.t, `SELECT i::text FROM till.items i ORDER BY sku`), m.stores.SQL(m.t, `SELECT d::text FROM till.daily_units d ORDER BY sku`))
}

func (m *market) wantTheModelsAccounts() {
	m.t.Helper()
	got, want := map[account.Name]int64{}, maps.Clone(m.model.State.Accounts)
	must(m.t, m.Snapshot(m.t.Context(), m.row.Ref, func(tx *ledger.Tx) error {
		return tx.ReadTotals(m.t.Context(), 1<<30, func(all *event.Effects) error { got = all.Accounts; return nil })
	}))
	maps.DeleteFunc(want, func(_ account.Name, value int64) bool { return value == 0 })
	if diff := cmp.Diff(want, got); diff != "" {
		m.t.Fatalf("the accounts differ (-model +ledger):\n%s", diff)
	}
	names := account.StockOf(m.skus[m.random.IntN(len(m.skus))])
	_, values, err := m.Reading(m.row.Number)(m.t.Context(), nil, names)
	must(m.t, err)
	for i, name := range names {
		if values[i] != want[name] {
			m.t.Fatalf("the %s is %d, want %d", name, values[i], want[name])
		}
	}
}

// fold returns how many lists it leaves.
func (m *market) fold() int64 {
	m.t.Helper()
	before := m.shown()
	must(m.t, m.Fold(m.t.Context(), m.row.Ref))
	if diff := cmp.Diff(before, m.shown()); diff != "" {
		m.t.Fatalf("a fold shows (-before +after):\n%s", diff)
	}
	m.wantTheModelsAccounts()
	return m.lists()
}

func TestRecentSalesCountBeforeTheyAreFolded(t *testing.T) {
	m := openMarket(t, 40)
	m.trade()
	for round := 1; round <= 24; round++ {
		var refunds []plan.Command
		if round%5 == 2 { // It takes back units that may be only in a list.
			sale := m.sales[len(m.sales)-2]
			target := plan.OrderTarget{ID: sale.ID, Read: m.model.Read(sale.ID)}
			refunds = append(refunds, &plan.RefundOrder{OrderTarget: target, Lines: sale.Lines, Restock: round%2 == 0})
		}
		m.trade(refunds...)
		if m.wantTheModelsAccounts(); round%3 == 0 && m.fold() != 1 {
			t.Fatalf("a fold left %d lists of a shop that is selling", m.lists())
		}
		if round%6 == 0 && m.fold() != 0 {
			t.Fatalf("a fold left %d lists of a shop that has stopped", m.lists())
		}
	}
}

func TestADeletedItemKeepsNoneOfItsRecentSales(t *testing.T) {
	m := openMarket(t, 10)
	hold := m.cart(m.skus, 600)
	m.commit(hold)
	m.commit(&plan.ConfirmOrder{OrderTarget: plan.OrderTarget{ID: hold.ID}})
	if m.lists() != 1 {
		t.Fatalf("there are %d lists", m.lists())
	}
	m.commit(&plan.DeleteItem{SKU: m.skus[0]})
	m.wantTheModelsAccounts()
}

func TestAFoldOfManyItemsGoesInPiecesAndLeavesABoundedFew(t *testing.T) {
	m := openMarket(t, 9100)
	var sales []plan.Command
	for skus := range slices.Chunk(m.skus, shop.MaxLines) {
		sales = append(sales, m.cart(skus, 0))
	}
	for some := range slices.Chunk(sales, 10) {
		m.commit(some...)
	}
	for _, want := range []struct{ left, transactions int64 }{{16, 3}, {0, 19}} {
		must(t, m.Fold(t.Context(), m.row.Ref))
		folds := m.stores.SQL(t, `SELECT count(DISTINCT xmin::text) FROM till.folded_units`)[0][0]
		if m.wantTheModelsAccounts(); m.lists() != want.left || folds != want.transactions {
			t.Errorf("%d transactions have left %d lists, want %+v", folds, m.lists(), want)
		}
	}
}

func TestAStockKeepsOneRowThroughItsGenerations(t *testing.T) {
	m := openMarket(t, 1)
	for range 150 {
		m.commit(m.cart(m.skus, 0))
	}
	m.commit(&plan.SaveItem{SKU: m.skus[0], Definition: shop.Definition{Name: "Renamed", Price: 1, Active: true}})
	rows := m.stores.SQL(t, `SELECT generation FROM till.stocks`)
	if m.wantTheModelsAccounts(); len(rows) != 1 || rows[0][0].(int64) == 0 || rows[0][0].(int64) > 75 {
		t.Errorf("150 updates have left the generations %v", rows)
	}
}
