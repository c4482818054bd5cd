package client_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

func proxyToTill(t *testing.T) http.Handler {
	return httputil.NewSingleHostReverseProxy(must(url.Parse(sharedServer().URL()))(t))
}

// dyingProxy passes the first write on to till, and hangs up instead of answering it. Later writes
// go to the handler. The shop that it returns has a connection open, which net/http will reuse.
func dyingProxy(t *testing.T, shop *client.ShopClient, later http.HandlerFunc) *client.ShopClient {
	var writes atomic.Int64
	till := proxyToTill(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodGet:
			till.ServeHTTP(w, r)
		case writes.Add(1) == 1:
			till.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		default:
			later(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	proxied := connect(t, client.Config{URLs: []string{proxy.URL}}).Shop(shop.ID())
	must(proxied.Get(t.Context()))(t)
	return proxied
}

func TestARefusalOfWhatNetHTTPSentAgainSettlesNothing(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusUnauthorized, http.StatusTooManyRequests} {
		shop, order := anyShop(t, 5), shoeFor("ana")
		_, err := dyingProxy(t, shop, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }).PlaceOrder(t.Context(), order)
		problem, refused := errors.AsType[*client.Problem](err)
		if !refused || problem.Status != status {
			t.Fatalf("error %v, want one after a %d", err, status)
		}
		order.IdempotencyKey = wantUnknown(t, err, problem)
		want(t, "replayed under the error's key", must(shop.PlaceOrder(t.Context(), order))(t).Replayed, true)
		wantSold(t, shop, 1)
	}
}

func TestAFailureToConnectLeavesDoubtOnlyIfSomethingWasSent(t *testing.T) {
	t.Parallel()
	shop, till := anyShop(t, 5), proxyToTill(t)
	proxy := httptest.NewUnstartedServer(nil)
	proxy.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			till.ServeHTTP(w, r)
			return
		}
		till.ServeHTTP(httptest.NewRecorder(), r)
		proxy.Listener.Close()
		panic(http.ErrAbortHandler)
	})
	proxy.Start()
	defer proxy.Close()
	proxied := connect(t, client.Config{URLs: []string{proxy.URL}}).WithoutRetries().Shop(shop.ID())
	must(proxied.Get(t.Context()))(t)

	wantUnknown(t, errOf(proxied.PlaceOrder(t.Context(), shoeFor("ana"))), syscall.ECONNREFUSED)
	wantFailure(t, errOf(proxied.PlaceOrder(t.Context(), shoeFor("ben"))), syscall.ECONNREFUSED)
	wantSold(t, shop, 1)
}

// overHTTP2 reaches the shop through an HTTP/2 proxy, with a transport of the caller's own. The
// function that it returns has the open connection hang, and leaves new ones working.
func overHTTP2(t *testing.T, shop *client.ShopClient, attemptTimeout time.Duration) (proxied *client.ShopClient, hang func()) {
	proxy := httptest.NewUnstartedServer(proxyToTill(t))
	proxy.EnableHTTP2 = true
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	first := tilltest.Forward(t, proxy.Listener.Addr().String())
	front := tilltest.Forward(t, first.Addr())
	proxied = connect(t, client.Config{
		URLs: []string{"https://" + front.Addr()}, Transport: proxy.Client().Transport, AttemptTimeout: attemptTimeout,
	}).Shop(shop.ID())
	must(proxied.Get(t.Context()))(t)
	return proxied, func() {
		front.Retarget(proxy.Listener.Addr().String())
		first.Freeze()
	}
}

func TestARetryLeavesAnHTTP2ConnectionThatHangs(t *testing.T) {
	t.Parallel()
	shop, hang := overHTTP2(t, anyShop(t, 5), time.Second)
	hang()
	must(shop.PlaceOrder(t.Context(), shoeFor("ana")))(t)
	wantSold(t, shop, 1)
}

func TestCallersWithShortDeadlinesLeaveAnHTTP2ConnectionThatHangs(t *testing.T) {
	t.Parallel()
	shop, hang := overHTTP2(t, anyShop(t, 5), time.Second)
	hang()
	tilltest.Eventually(t, "a call is answered", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer cancel()
		return errOf(shop.Get(ctx)) == nil
	})
}

func TestAnImpatientCallerCostsNobodyAConnectionThatAnswers(t *testing.T) {
	t.Parallel()
	const attemptTimeout = time.Second
	till := proxyToTill(t)
	proxy := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/readyz" {
			<-r.Context().Done()
			return
		}
		till.ServeHTTP(w, r)
	}))
	var connections atomic.Int64
	proxy.Config.ConnContext = func(ctx context.Context, _ net.Conn) context.Context {
		connections.Add(1)
		return ctx
	}
	proxy.EnableHTTP2 = true
	proxy.StartTLS()
	defer proxy.Close()
	caller := connect(t, client.Config{URLs: []string{proxy.URL}, Transport: proxy.Client().Transport, AttemptTimeout: attemptTimeout})
	tilltest.Must(t, caller.Ping(t.Context()))

	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	wantFailure(t, caller.Ready(brief), context.DeadlineExceeded)
	timedOut := time.Now()
	tilltest.Eventually(t, "the time to answer is over", func() bool {
		over := time.Since(timedOut) > attemptTimeout
		tilltest.Must(t, caller.Ping(t.Context()))
		return over
	})
	want(t, "connections", connections.Load(), 1)
}
