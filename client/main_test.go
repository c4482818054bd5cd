package client_test

import (
	"errors"
	"fmt"
	"iter"
	"log"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"

	"till/client"
	"till/internal/service"
	"till/internal/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

// sharedServer serves the examples, and the tests that break nothing.
var sharedServer = sync.OnceValue(func() *tilltest.Server {
	t := tilltest.ForPackage(noTest{})
	return tilltest.NewStores(t).Serve(t, func(c *service.Config) { c.WebhooksAllowPrivate = true })
})

// noTest stands in for the test that an example does not have.
type noTest struct{ testing.TB }

func (noTest) Helper()           {}
func (noTest) Fatal(args ...any) { log.Panic(args...) }

// connect fills in the shared server and the admin key, where the configuration has none.
func connect(t testing.TB, config client.Config) *client.Client {
	t.Helper()
	if config.URLs == nil {
		config.URLs = []string{sharedServer().URL()}
	}
	if config.Key == "" {
		config.Key = tilltest.AdminKey
	}
	if config.RetryFor == 0 {
		config.RetryFor = tilltest.Patience
	}
	till := must(client.New(config))(t)
	t.Cleanup(till.CloseIdleConnections)
	return till
}

var shopsOpened atomic.Int64

// openShop creates a shop that sells shoes at 10.
func openShop(t testing.TB, till *client.Client, durability client.Durability, shoes int64) *client.ShopClient {
	t.Helper()
	shop := till.Shop(fmt.Sprint("shop-", shopsOpened.Add(1)))
	must(shop.Create(t.Context(), client.ShopSettings{Durability: durability}))(t)
	must(shop.SaveItem(t.Context(), "shoe", client.ItemDefinition{Name: "Shoe", Price: 10, InitialStock: shoes}))(t)
	return shop
}

func anyShop(t testing.TB, shoes int64) *client.ShopClient {
	t.Helper()
	return openShop(t, sharedServer().Client, client.Sync, shoes)
}

func shoes(quantity int64) []client.Quantity {
	return []client.Quantity{{SKU: "shoe", Quantity: quantity}}
}

func shoeFor(customer string) client.NewOrder {
	return client.NewOrder{Customer: customer, Lines: shoes(1), Payment: client.PaymentExternal}
}

// crowd returns an order for each of some customers, who are named by their place in it.
func crowd(size int) []client.NewOrder {
	orders := make([]client.NewOrder, size)
	for i := range orders {
		orders[i] = shoeFor(fmt.Sprint(i))
	}
	return orders
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		tilltest.Must(t, err)
		return value
	}
}

func errOf[T any](_ T, err error) error { return err }

func collect[T any](t testing.TB, list iter.Seq2[T, error]) (all []T) {
	t.Helper()
	for element, err := range list {
		all = append(all, must(element, err)(t))
	}
	return all
}

func want[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func wantSold(t testing.TB, shop *client.ShopClient, shoes int64) {
	t.Helper()
	want(t, "shoes sold", must(shop.Item(t.Context(), "shoe"))(t).Sold, shoes)
}

// wantFailure requires an error that leaves no doubt: the call did not take effect.
func wantFailure(t testing.TB, err, cause error) {
	t.Helper()
	if _, unknown := errors.AsType[*client.UnknownOutcomeError](err); unknown || !errors.Is(err, cause) {
		t.Errorf("error %v, want a certain %v", err, cause)
	}
}

// wantUnknown requires an unknown outcome, and returns its key.
func wantUnknown(t testing.TB, err, cause error) string {
	t.Helper()
	unknown, ok := errors.AsType[*client.UnknownOutcomeError](err)
	if !ok || !errors.Is(err, cause) {
		t.Fatalf("error %v, want an unknown outcome after %v", err, cause)
	}
	return unknown.IdempotencyKey
}
