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

// appendAtOnce offers each shop its entry while two other shops' appends have the lanes, and returns the errors.
func appendAtOnce(books []*book, entries []*event.Entry) []error {
	failures, lanesAreFree := make([]error, len(books)), make(chan struct{})
	var all sync.WaitGroup
	for i := range 2 {
		b, inLane := openShop(books[0].t, books[0].Ledger, fmt.Sprint("slow", i)), make(chan struct{})
		slow := ledger.Offer{After: func(int64) ([]*event.Entry, error) {
			close(inLane)
			<-lanesAreFree
			return nil, nil
		}}
		all.Go(func() { _, _, _ = b.Append(b.t.Context(), b.row.Ref, slow) })
		<-inLane
	}
	for i, b := range books {
		all.Go(func() { _, _, failures[i] = b.Append(b.t.Context(), b.row.Ref, ledger.OfferOf(entries[i])) })
	}
	time.AfterFunc(500*time.Millisecond, func() { close(lanesAreFree) })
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

func TestOffersThatWaitForALaneShareATransaction(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	must(t, errors.Join(appendAtOnce(shopsWithASale(t, stores, 6))...))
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
	failures := appendAtOnce(books, sales)
	if !errors.Is(failures[0], ledger.ErrRejected) {
		t.Errorf("overselling gave %v", failures[0])
	}
	must(t, errors.Join(failures[1:]...))
	if orders := stores.SQL(t, `SELECT count(*) FROM till.orders`)[0][0]; orders != int64(3) {
		t.Errorf("the ledger has %d orders, want 3", orders)
	}
}
