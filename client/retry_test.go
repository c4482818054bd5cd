package client_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

func TestEachCallGetsAKeyAndKeepsItWhenAnAnswerIsLost(t *testing.T) {
	t.Parallel()
	shop, ctx := anyShop(t, 10), t.Context()
	bought := must(shop.PlaceOrder(ctx, client.NewOrder{Customer: "ana", Lines: shoes(5), Payment: client.PaymentExternal}))(t)
	keys := map[string]bool{}
	for name, call := range map[string]func(*client.ShopClient) client.Meta{
		"order": func(s *client.ShopClient) client.Meta { return must(s.PlaceOrder(ctx, shoeFor("ben")))(t).Meta },
		"refund": func(s *client.ShopClient) client.Meta {
			return must(s.RefundOrder(ctx, bought.ID, client.NewRefund{Lines: shoes(2)}))(t).Meta
		},
		"stock": func(s *client.ShopClient) client.Meta {
			return must(s.AdjustStock(ctx, "shoe", client.StockAdjustment{Add: new(int64(100))}))(t).Meta
		},
		"points": func(s *client.ShopClient) client.Meta {
			return must(s.AdjustPoints(ctx, "ana", client.PointsAdjustment{Amount: 7}))(t).Meta
		},
	} {
		w := losing(2)
		want(t, name+" was replayed", call(w.shop(t, shop, client.Config{})).Replayed, true)
		want(t, "attempts at the "+name, w.sent(), slices.Repeat(w.sent()[:1], 3))
		keys[w.sent()[0].keys[0]] = true
	}
	want(t, "different keys", len(keys), 4)
	want(t, "available", *must(shop.Item(ctx, "shoe"))(t).Available, 10-5-1+2+100)
	want(t, "points", must(shop.Balance(ctx, "ana"))(t).Points, 7)
}

func TestOrderIsRetriedUntilRedisIsBack(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	w := &wire{}
	shop := w.shop(t, openShop(t, server.Client, client.Async, 1), client.Config{
		URLs: []string{server.URL()},
		OnRetry: func(failure error, wait time.Duration) {
			if !errors.Is(failure, client.ErrUnavailable) || wait < time.Second {
				t.Errorf("waits %v after %v, want Retry-After's second after a 503", wait, failure)
			}
			if !stores.Redis.Running() {
				tilltest.Must(t, stores.Redis.Restart(t.Context()))
			}
		},
	})
	stores.Redis.Kill()
	must(shop.PlaceOrder(t.Context(), shoeFor("ana")))(t)
	want(t, "attempts", w.sent(), slices.Repeat(w.sent()[:1], max(2, len(w.sent()))))
	wantSold(t, shop, 1)
}

func TestRefusalIsNeverRetried(t *testing.T) {
	t.Parallel()
	shop := anyShop(t, 1)
	first, other := shoeFor("ana"), shoeFor("ben")
	first.IdempotencyKey, other.IdempotencyKey = "cart", "cart"
	must(shop.PlaceOrder(t.Context(), first))(t)
	for code, c := range map[client.Code]struct {
		shop  *client.ShopClient
		key   string
		order client.NewOrder
	}{
		client.ErrInvalidRequest: {shop, "", shoeFor("")},
		client.ErrUnauthorized:   {shop, "another-key", shoeFor("ben")},
		client.ErrShopNotFound:   {sharedServer().Client.Shop("nowhere"), "", shoeFor("ben")},
		client.ErrSoldOut:        {shop, "", shoeFor("ben")},
		client.ErrTooLarge:       {shop, "", client.NewOrder{Lines: slices.Repeat(shoes(1), 2500)}},
		client.ErrKeyReused:      {shop, "", other},
	} {
		w := &wire{}
		wantFailure(t, errOf(w.shop(t, c.shop, client.Config{Key: c.key}).PlaceOrder(t.Context(), c.order)), code)
		want(t, "requests for "+string(code), len(w.sent()), 1)
	}
}

func TestProxysAnswerIsRetriedOnlyIfItIsA5xx(t *testing.T) {
	t.Parallel()
	shop := anyShop(t, 10)
	for status, retried := range map[int]bool{302: false, 404: false, 408: false, 429: false, 502: true, 504: true} {
		w := &wire{meddle: func(n int, request *http.Request, send sender) (*http.Response, error) {
			if n == 0 {
				return proxyAnswer(status, "<html>")
			}
			return send(request)
		}}
		_, err := w.shop(t, shop, client.Config{}).PlaceOrder(t.Context(), shoeFor("ana"))
		if problem, _ := errors.AsType[*client.Problem](err); retried && err != nil || !retried && (problem == nil || problem.Status != status) {
			t.Errorf("after a %d: error %v", status, err)
		}
	}
	wantSold(t, shop, 2)
}

func TestBackoffGrowsUntilTheContextEndsAndTheErrorHasTheKey(t *testing.T) {
	t.Parallel()
	shop := anyShop(t, 10)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var waits []time.Duration
	cutOff := losing(100).shop(t, shop, client.Config{OnRetry: func(_ error, wait time.Duration) {
		if waits = append(waits, wait); len(waits) == 4 {
			stop()
		}
	}})
	order := shoeFor("ana")
	_, err := cutOff.PlaceOrder(ctx, order)
	wantUnknown(t, err, errCut)
	order.IdempotencyKey = wantUnknown(t, err, context.Canceled)
	if len(waits) != 4 || !slices.IsSorted(waits) || waits[3] < 4*waits[0] {
		t.Errorf("waited %v, want four waits that grow", waits)
	}
	want(t, "replayed under the error's key", must(shop.PlaceOrder(t.Context(), order))(t).Replayed, true)
	wantFailure(t, errOf(shop.PlaceOrder(ctx, shoeFor("ben"))), context.Canceled)
	wantSold(t, shop, 1)
}

func TestRetriesCanBeLimited(t *testing.T) {
	t.Parallel()
	shop, ctx := anyShop(t, 10), t.Context()
	brief := losing(100).shop(t, shop, client.Config{RetryFor: 100 * time.Millisecond})
	wantUnknown(t, errOf(brief.PlaceOrder(ctx, shoeFor("ana"))), errCut)
	wantUnknown(t, brief.PlaceOrders(ctx, crowd(2))[1].Err, errCut)
	wantFailure(t, errOf(brief.Item(ctx, "shoe")), errCut)

	w := losing(1)
	wantUnknown(t, errOf(connect(t, client.Config{Transport: w}).WithoutRetries().Shop(shop.ID()).PlaceOrder(ctx, shoeFor("ben"))), errCut)
	want(t, "requests", len(w.sent()), 1)
}

func TestNoRefusalSettlesALostAttempt(t *testing.T) {
	t.Parallel()
	// The first attempt is held up on its way, and arrives after the retry was refused.
	shop, ctx := anyShop(t, 0), t.Context()
	var late *http.Request
	slow := &wire{meddle: func(n int, request *http.Request, send sender) (*http.Response, error) {
		if n == 0 {
			late = request.Clone(ctx)
			return nil, errCut
		}
		return send(request)
	}}
	wantUnknown(t, errOf(slow.shop(t, shop, client.Config{}).PlaceOrder(ctx, shoeFor("ana"))), client.ErrSoldOut)
	must(shop.AdjustStock(ctx, "shoe", client.StockAdjustment{Add: new(int64(1))}))(t)
	answer, err := slow.transport.RoundTrip(late)
	tilltest.Must(t, err)
	answer.Body.Close()
	wantSold(t, shop, 1)

	revoked := &wire{meddle: func(n int, request *http.Request, send sender) (*http.Response, error) {
		if n == 0 {
			return loseAnswer(request, send)
		}
		request.Header.Set("Authorization", "Bearer revoked")
		return send(request)
	}}
	wantUnknown(t, errOf(revoked.shop(t, anyShop(t, 1), client.Config{}).PlaceOrder(t.Context(), shoeFor("ana"))), client.ErrUnauthorized)
}

func TestCallsWithoutAKeyDoNoHarmTwice(t *testing.T) {
	t.Parallel()
	shop, ctx := anyShop(t, 0), t.Context()
	wantUnknown(t, errOf(losing(1).shop(t, shop, client.Config{}).CreateKey(ctx, client.NewKey{Scope: client.ScopeRead})), errCut)
	keys := collect(t, shop.Keys(ctx))
	want(t, "keys", len(keys), 1)
	tilltest.Must(t, losing(1).shop(t, shop, client.Config{}).DeleteKey(ctx, keys[0].ID))
	want(t, "keys left", len(collect(t, shop.Keys(ctx))), 0)
}

func TestClientLeavesAServerThatFailsAndKeepsToOneThatWorks(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	servers := []*tilltest.Server{stores.Serve(t), stores.Serve(t)}
	shop := openShop(t, servers[0].Client, client.Sync, 100)

	var host string
	w := &wire{meddle: func(_ int, request *http.Request, send sender) (*http.Response, error) {
		host = request.URL.Host
		return send(request)
	}}
	shop = w.shop(t, shop, client.Config{URLs: []string{servers[0].URL(), servers[1].URL()}})
	must(shop.PlaceOrder(t.Context(), shoeFor("ana")))(t)
	servers[slices.IndexFunc(servers, func(s *tilltest.Server) bool { return s.URL() == "http://"+host })].Stop()
	for _, order := range crowd(5) {
		must(shop.PlaceOrder(t.Context(), order))(t)
	}
	want(t, "requests, of which one failed", len(w.sent()), 7)
	wantSold(t, shop, 6)
}

func TestClientLeavesAServerThatHangs(t *testing.T) {
	t.Parallel()
	silent := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer silent.Close()
	w := &wire{}
	shop := w.shop(t, anyShop(t, 100), client.Config{URLs: []string{"http://" + silent.Addr().String(), sharedServer().URL()}, AttemptTimeout: time.Second})
	// Whichever server it starts on, this sends it to the silent one.
	w.meddle = func(n int, request *http.Request, send sender) (*http.Response, error) {
		if n == 0 && request.URL.Host != silent.Addr().String() {
			return nil, errCut
		}
		return send(request)
	}
	must(shop.PlaceOrder(t.Context(), shoeFor("ana")))(t)
	wantSold(t, shop, 1)
}
