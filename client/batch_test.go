package client_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"till/client"
	"till/internal/service"
	"till/internal/service/tilltest"
)

// A jam is a client whose flights are all taken, by orders that are held up on the wire.
type jam struct {
	*wire
	t       *testing.T
	shop    *client.ShopClient
	open    chan struct{}
	callers sync.WaitGroup
}

// newJam leaves each later request to the function, or to the server if that is nil.
func newJam(t *testing.T, shop *client.ShopClient, later func(*http.Request, sender) (*http.Response, error)) *jam {
	j := &jam{t: t, open: make(chan struct{})}
	j.wire = &wire{meddle: func(n int, request *http.Request, send sender) (*http.Response, error) {
		if <-j.open; n >= client.MaxFlights && later != nil {
			return later(request, send)
		}
		return send(request)
	}}
	j.shop = j.wire.shop(t, shop, client.Config{})
	for range client.MaxFlights {
		j.callers.Go(func() {
			if _, err := j.shop.PlaceOrder(t.Context(), shoeFor("first")); err != nil {
				t.Error(err)
			}
		})
	}
	tilltest.Eventually(t, "every flight is taken", func() bool { return len(j.sent()) == client.MaxFlights })
	return j
}

// queue has a goroutine place each order, and returns once they all wait. The results are set by release.
func (j *jam) queue(ctx context.Context, orders ...client.NewOrder) []client.OrderResult {
	results, waiting := make([]client.OrderResult, len(orders)), j.shop.Waiting()+len(orders)
	for i, order := range orders {
		j.callers.Go(func() { results[i].Order, results[i].Err = j.shop.PlaceOrder(ctx, order) })
	}
	tilltest.Eventually(j.t, "the orders wait", func() bool { return j.shop.Waiting() == waiting })
	return results
}

// release ends the jam, and returns the sizes of the requests that followed it.
func (j *jam) release() []int {
	close(j.open)
	j.callers.Wait()
	return j.sizes()[client.MaxFlights:]
}

func wantOwnOrders(t *testing.T, results []client.OrderResult) {
	t.Helper()
	for i, result := range results {
		want(t, "customer", must(result.Order, result.Err)(t).Customer, fmt.Sprint(i))
	}
}

func TestConcurrentOrdersShareARequestAndGetTheirOwnAnswers(t *testing.T) {
	t.Parallel()
	j := newJam(t, anyShop(t, 1000), nil)
	placed := j.queue(t.Context(), crowd(100)...)
	refused := j.queue(t.Context(), shoeFor(""), client.NewOrder{Customer: "ana", Lines: shoes(1001), Payment: client.PaymentExternal})
	want(t, "sizes of requests", j.release(), []int{102})
	wantOwnOrders(t, placed)
	wantFailure(t, refused[0].Err, client.ErrInvalidRequest)
	wantFailure(t, refused[1].Err, client.ErrSoldOut)
	wantSold(t, j.shop, client.MaxFlights+100)
}

// The clock of a bubble moves only when every goroutine in it waits, and then just to the next
// timer. So any timer that an order waited for would show.
func TestNoOrderWaitsForATimer(t *testing.T) {
	t.Parallel()
	id, url := anyShop(t, 1000).ID(), sharedServer().URL()
	synctest.Test(t, func(t *testing.T) {
		open := make(chan struct{})
		w := &wire{meddle: func(n int, request *http.Request, send sender) (*http.Response, error) {
			if n > 0 {
				<-open
			}
			return send(request)
		}}
		w.transport.DisableKeepAlives = true
		shop, start := connect(t, client.Config{URLs: []string{url}, Transport: w}).Shop(id), time.Now()

		must(shop.PlaceOrder(t.Context(), shoeFor("ana")))(t)
		want(t, "the route of a lone order", w.sent()[0].path, client.ShopPath(id, "orders"))

		results := make([]client.OrderResult, client.MaxFlights+20)
		var callers sync.WaitGroup
		for i, order := range crowd(len(results)) {
			callers.Go(func() { results[i].Order, results[i].Err = shop.PlaceOrder(t.Context(), order) })
		}
		synctest.Wait()
		close(open)
		callers.Wait()
		wantOwnOrders(t, results)
		want(t, "sizes of requests", w.sizes(), append(slices.Repeat([]int{1}, 1+client.MaxFlights), 20))
		want(t, "time spent waiting", time.Since(start), 0)
	})
}

func TestBatchingCanBeDisabled(t *testing.T) {
	t.Parallel()
	const size = 3 * client.MaxFlights
	var arrived, callers sync.WaitGroup
	arrived.Add(size)
	w := &wire{meddle: func(_ int, request *http.Request, send sender) (*http.Response, error) {
		arrived.Done()
		arrived.Wait()
		return send(request)
	}}
	shop := w.shop(t, anyShop(t, size), client.Config{DisableBatching: true})
	for _, order := range crowd(size) {
		callers.Go(func() { want(t, "error", errOf(shop.PlaceOrder(t.Context(), order)), nil) })
	}
	tilltest.Eventually(t, "each order has a request under way", func() bool { return len(w.sent()) == size })
	callers.Wait()
}

func TestBusyShopDoesNotHoldUpAnother(t *testing.T) {
	t.Parallel()
	busy, quiet := anyShop(t, 100), anyShop(t, 1)
	open := make(chan struct{})
	w := &wire{meddle: func(_ int, request *http.Request, send sender) (*http.Response, error) {
		if strings.HasPrefix(request.URL.Path, client.ShopPath(busy.ID(), "orders")) {
			<-open
		}
		return send(request)
	}}
	till := connect(t, client.Config{Transport: w})
	var callers sync.WaitGroup
	defer callers.Wait()
	defer close(open)
	for _, order := range crowd(client.MaxFlights + 1) {
		callers.Go(func() { want(t, "error", errOf(till.Shop(busy.ID()).PlaceOrder(t.Context(), order)), nil) })
	}
	tilltest.Eventually(t, "an order waits", func() bool { return till.Shop(busy.ID()).Waiting() == 1 })
	ctx, stop := context.WithTimeout(t.Context(), tilltest.Patience)
	defer stop()
	must(till.Shop(quiet.ID()).PlaceOrder(ctx, shoeFor("ana")))(t)
}

func TestOrderCancelledWhileItWaitsIsNeverSent(t *testing.T) {
	t.Parallel()
	j := newJam(t, anyShop(t, 100), nil)
	ctx, cancel := context.WithCancel(t.Context())
	impatient, others := j.queue(ctx, shoeFor("ana")), j.queue(t.Context(), crowd(3)...)
	cancel()
	tilltest.Eventually(t, "the order is withdrawn", func() bool { return j.shop.Waiting() == 3 })
	want(t, "sizes of requests", j.release(), []int{3})
	wantFailure(t, impatient[0].Err, context.Canceled)
	wantOwnOrders(t, others)
}

func TestOrderCancelledInFlightLeavesTheOthersAlone(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	gaveUp := make(chan struct{})
	j := newJam(t, anyShop(t, 100), func(request *http.Request, send sender) (*http.Response, error) {
		cancel()
		<-gaveUp
		return send(request)
	})
	var err error
	j.callers.Go(func() {
		defer close(gaveUp)
		_, err = j.shop.PlaceOrder(ctx, shoeFor("ana"))
	})
	tilltest.Eventually(t, "the order waits", func() bool { return j.shop.Waiting() == 1 })
	others := j.queue(t.Context(), crowd(3)...)
	want(t, "sizes of requests", j.release(), []int{4})
	wantOwnOrders(t, others)

	again := shoeFor("ana")
	again.IdempotencyKey = wantUnknown(t, err, context.Canceled)
	want(t, "replayed under the error's key", must(j.shop.PlaceOrder(t.Context(), again))(t).Replayed, true)
}

func TestLostBatchIsPlacedOnce(t *testing.T) {
	t.Parallel()
	var once sync.Once
	j := newJam(t, anyShop(t, 100), func(request *http.Request, send sender) (*http.Response, error) {
		first := false
		if once.Do(func() { first = true }); first {
			return loseAnswer(request, send)
		}
		return send(request)
	})
	results := j.queue(t.Context(), crowd(30)...)
	j.release()
	wantOwnOrders(t, results)
	want(t, "some order was not a replay", slices.ContainsFunc(results, func(r client.OrderResult) bool { return !r.Order.Replayed }), false)
	wantSold(t, j.shop, client.MaxFlights+30)
}

func TestPlaceOrdersKeepsTheirOrderAcrossRequests(t *testing.T) {
	t.Parallel()
	w, orders := losing(1), crowd(1101)
	orders[1100].Customer = "\xff"
	results := w.shop(t, anyShop(t, 700), client.Config{}).PlaceOrders(t.Context(), orders)
	wantOwnOrders(t, results[:700])
	for _, result := range results[700:1100] {
		wantFailure(t, result.Err, client.ErrSoldOut)
	}
	wantFailure(t, results[1100].Err, client.ErrInvalidRequest)
	want(t, "sizes of requests", w.sizes(), []int{500, 500, 500, 100})

	first, _ := errors.AsType[*client.Problem](results[700].Err)
	second, _ := errors.AsType[*client.Problem](results[701].Err)
	want(t, "two callers share a problem", first == second, false)
}

func TestBatchesStayWithinTheLimitOfABody(t *testing.T) {
	t.Parallel()
	shop, sku := anyShop(t, 0), strings.Repeat("s", 128)
	must(shop.SaveItem(t.Context(), sku, client.ItemDefinition{Name: "Long", Unlimited: true}))(t)
	orders := crowd(100)
	for i := range orders {
		orders[i].Lines = slices.Repeat([]client.Quantity{{SKU: sku, Quantity: 1}}, 100)
	}
	w := &wire{}
	results := w.shop(t, shop, client.Config{}).PlaceOrders(t.Context(), append(orders, shoeFor(strings.Repeat("x", 64<<10))))
	wantOwnOrders(t, results[:100])
	wantFailure(t, results[100].Err, client.ErrTooLarge)
	want(t, "requests", len(w.sent()), 3)
}

func TestBatchesShrinkToFitASmallQueue(t *testing.T) {
	t.Parallel()
	server := tilltest.NewStores(t).Serve(t, func(c *service.Config) { c.Engine.MaxQueue = 10 })
	shop := openShop(t, server.Client, client.Async, 100)
	wantOwnOrders(t, shop.PlaceOrders(t.Context(), crowd(16)))
	wantSold(t, shop, 16)
}

func TestUnreadableAnswerLeavesEveryOutcomeUnknown(t *testing.T) {
	t.Parallel()
	shop := anyShop(t, 0)
	for _, body := range []string{`<html>`, `{"data":[]}`, `{"data":[{},{}]}`, `{"data":[{"order":{"id":"1"}},{"order":{"id":`} {
		w := &wire{meddle: func(int, *http.Request, sender) (*http.Response, error) { return proxyAnswer(http.StatusOK, body) }}
		for _, result := range w.shop(t, shop, client.Config{}).PlaceOrders(t.Context(), crowd(2)) {
			if _, unknown := errors.AsType[*client.UnknownOutcomeError](result.Err); !unknown || result.Order != nil {
				t.Errorf("%s: result %+v, want an unknown outcome", body, result)
			}
		}
	}
}
