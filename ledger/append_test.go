package ledger_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"till/internal/service/tilltest"
	"till/ledger"
	"till/shop"
	"till/shop/event"
)

// appendPatiently offers each shop its entry, all at once, and returns the errors.
func appendPatiently(books []*book, entries []*event.Entry) []error {
	failures := make([]error, len(books))
	var all sync.WaitGroup
	for i, b := range books {
		offer := ledger.OfferOf(entries[i])
		offer.Patience = 500 * time.Millisecond
		all.Go(func() { _, _, failures[i] = b.Append(b.t.Context(), b.row.Ref, offer) })
	}
	all.Wait()
	return failures
}

func shopsWithASale(t *testing.T, stores *tilltest.Stores, count int) (books []*book, sales []*event.Entry) {
	l := open(t, stores)
	for i := range count {
		b := openShop(t, l, fmt.Sprint("shop", i))
		b.wantAppend(nil, 1, b.entry(shoe(5)))
		books, sales = append(books, b), append(sales, b.entry(buy("ana", shop.External)))
	}
	return books, sales
}

func TestPatientOffersShareATransaction(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	must(t, errors.Join(appendPatiently(shopsWithASale(t, stores, 6))...))
	got := stores.SQL(t, `SELECT count(*), count(DISTINCT xmin::text) FROM till.entries WHERE entry = 2`)[0]
	if got[0] != int64(6) || got[1] != int64(1) {
		t.Errorf("%d entries in %d transactions, want 6 in 1", got[0], got[1])
	}
}

func TestAShopThatOversellsFailsAloneInASharedTransaction(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	books, sales := shopsWithASale(t, stores, 4)
	sales[0].Events[0].Order.Lines[0].Quantity = 6
	failures := appendPatiently(books, sales)
	if !errors.Is(failures[0], ledger.ErrRejected) {
		t.Errorf("overselling gave %v", failures[0])
	}
	must(t, errors.Join(failures[1:]...))
	if orders := stores.SQL(t, `SELECT count(*) FROM till.orders`)[0][0]; orders != int64(3) {
		t.Errorf("the ledger has %d orders, want 3", orders)
	}
}
