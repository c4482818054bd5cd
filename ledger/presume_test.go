package ledger_test

import (
	"errors"
	"fmt"
	"testing"

	"till/internal/service/tilltest"
	"till/ledger"
	"till/shop"
	"till/shop/event"
	"till/shop/plan"
)

func (b *book) appendPresuming(row ledger.ShopRow, entries ...*event.Entry) (ledger.ShopRow, error) {
	offer := ledger.OfferOf(entries...)
	offer.Presumed = &ledger.Presumption{Row: row}
	row, _, err := b.Append(b.t.Context(), b.row.Ref, offer)
	return row, err
}

func TestAnAppendThatPresumesAnOldRowGoesByTheRealOne(t *testing.T) {
	t.Parallel()
	l := open(t, tilltest.NewStores(t))
	for name, c := range map[string]struct {
		meanwhile func(b *book, first *event.Entry) error
		wantHead  int64
	}{
		"nothing":   {func(*book, *event.Entry) error { return nil }, 2},
		"committed": {func(b *book, first *event.Entry) error { b.wantAppend(nil, 1, first); return nil }, 2},
		"fenced": {func(b *book, _ *event.Entry) error {
			_, err := b.Fence(t.Context(), b.row, 2, b.row.Settings, 0, nil)
			return err
		}, 0},
		"edited": {func(b *book, _ *event.Entry) error {
			_, err := b.SetCurrency(t.Context(), b.row.Ref, new("EUR"), nil)
			return err
		}, 2},
	} {
		b := openShop(t, l, name)
		first, second := b.entry(shoe(1)), b.entry(buy("ana", shop.External))
		must(t, c.meanwhile(b, first))
		got, err := b.appendPresuming(b.row, first, second)
		must(t, err)
		stored, err := b.Shop(t.Context(), b.row.Ref)
		must(t, err)
		if got.Head.Entry != c.wantHead || got.Head != stored.Head || got.Revision != stored.Revision {
			t.Errorf("%s: got %+v, and the ledger has %+v", name, got, stored)
		}
	}
}

func TestALargeAppendKeepsAllThatComesBeforeAnOversell(t *testing.T) {
	t.Parallel()
	const entries, ordersEach = 4, 150
	l := open(t, tilltest.NewStores(t))
	for good := range int64(entries + 1) {
		b := openShop(t, l, fmt.Sprint("shop", good))
		row, err := b.appendPresuming(b.row, b.entry(shoe(entries*ordersEach)))
		must(t, err)
		var sales []*event.Entry
		for range entries {
			var orders []plan.Command
			for range ordersEach {
				orders = append(orders, buy("ana", shop.External))
			}
			sales = append(sales, b.entry(orders...))
		}
		var want error
		if good < entries {
			sales[good].Events[0].Order.Lines, want = []shop.Line{{SKU: "shoe", Quantity: 1000, Taken: shop.Taken{Stock: true}}}, ledger.ErrRejected
		}
		row, err = b.appendPresuming(row, sales...)
		item, readErr := b.Item(t.Context(), b.row.Number, "shoe")
		if must(t, readErr); !errors.Is(err, want) || row.Head.Entry != 1+good || item.Stock.Sold != good*ordersEach {
			t.Errorf("with %d good entries: head %d, stock %+v, error %v", good, row.Head.Entry, item.Stock, err)
		}
	}
}

// appendBehind begins an append that presumes a row, and returns once its records are copied. It goes on when ended is closed.
func (b *book) appendBehind(row ledger.ShopRow, ended <-chan struct{}, entry *event.Entry) (wait func() error) {
	offer, result := ledger.OfferOf(entry), make(chan error, 1)
	offer.Presumed, offer.Next = ledger.PresumptionBehind(row, ended), make(chan *ledger.Presumption, 1)
	go func() {
		_, _, err := b.Append(b.t.Context(), row.Ref, offer)
		result <- err
	}()
	tilltest.Eventually(b.t, "the records are copied", b.HasUncommittedWrites)
	return func() error { return <-result }
}

func TestACommitBehindAnotherCountsOnlyIfThatDoes(t *testing.T) {
	t.Parallel()
	l := open(t, tilltest.NewStores(t))
	for name, c := range map[string]struct{ committedMeanwhile, wantHead int64 }{
		"failed": {0, 1}, "committed": {1, 3},
		"overtaken": {2, 3}, // The one behind has stalled with its rows, and is ended for that.
	} {
		b := openShop(t, l, name)
		row, err := b.appendPresuming(b.row, b.entry(shoe(5)))
		must(t, err)
		sales := []*event.Entry{b.entry(buy("ana", shop.External)), b.entry(buy("bo", shop.External))}
		presumed, ended := row, make(chan struct{})
		presumed.Head, presumed.Revision = sales[0].Advance(row.Head), row.Revision+1
		wait := b.appendBehind(presumed, ended, sales[1])
		tilltest.Eventually(t, "the others are committed", func() bool {
			_, err := b.appendPresuming(row, sales[:c.committedMeanwhile]...)
			return err == nil
		})
		close(ended)
		if err := wait(); name != "overtaken" {
			must(t, err)
		}
		stored, err := b.Shop(t.Context(), row.Ref)
		must(t, err)
		item, err := b.Item(t.Context(), row.Number, "shoe")
		must(t, err)
		events, err := b.FeedEvents(t.Context(), row.Number, stored.History, 0, 10)
		if must(t, err); stored.Head.Entry != c.wantHead || item.Stock.Sold != c.wantHead-1 || int64(len(events)) != c.wantHead {
			t.Errorf("%s: head %d, stock %+v, %d events", name, stored.Head.Entry, item.Stock, len(events))
		}
	}
}

func TestACommitTellsTheNextWhatToPresume(t *testing.T) {
	t.Parallel()
	b := openShop(t, open(t, tilltest.NewStores(t)), "shop")
	offer, next := ledger.OfferOf(b.entry(shoe(1))), make(chan *ledger.Presumption, 1)
	offer.Presumed, offer.Next = &ledger.Presumption{Row: b.row}, next
	_, _, err := b.Append(t.Context(), b.row.Ref, offer)
	must(t, err)
	stored, err := b.Shop(t.Context(), b.row.Ref)
	if must(t, err); len(next) == 0 {
		t.Fatal("it told nothing")
	}
	if told := (<-next).Row; told.Head != stored.Head || told.Revision != stored.Revision {
		t.Errorf("it told %+v, and the ledger has %+v", told, stored)
	}
}
