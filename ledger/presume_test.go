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
	offer.Presumed = &row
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
