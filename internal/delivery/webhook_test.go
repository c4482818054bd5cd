package delivery_test

import (
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func TestWebhookGetsItsTypesFromNowOrFromAnySeq(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	cafe.mustSell(1, 1)
	fromNow := cafe.subscribe(object{}, nil)
	orders := cafe.subscribe(object{"after": 0, "types": []string{"order.confirmed"}}, nil)
	other := openStore(t, server.Client, "other").subscribe(object{"after": 0}, nil)
	cafe.mustSell(2, 2)
	cafe.do("POST", "gift", object{"amount": 5}, nil, "customers", "ana", "points")

	fromNow.awaitStatus(server, `{"status": "active", "position": 4, "lag": 0, "last_response": {"seq": 4, "status": 200, "error": null}}`)
	orders.awaitStatus(server, `{"position": 4, "lag": 0, "last_response": {"seq": 3}}`)
	other.await(1)
	fromNow.wantSeqs(3, 4)
	orders.wantSeqs(2, 3)
	other.wantSeqs(1)
	feed := cafe.feed()
	for _, a := range fromNow.all() {
		if a.body != feed[a.seq-1] || !a.signedBy(t, fromNow.secret) || a.signedBy(t, orders.secret) {
			t.Errorf("got %s %v, want the feed's event, signed with its webhook's own secret", a.body, a.header)
		}
	}
}

func TestFailingEndpointsDelayNoOtherAndShowWhy(t *testing.T) {
	t.Parallel()
	stores, server, cafe := serve(t)
	var hanging atomic.Bool
	cafe.subscribe(object{}, func(_ http.ResponseWriter, r *http.Request, _ int64) bool {
		hanging.Store(true)
		<-r.Context().Done()
		hanging.Store(false)
		return true
	})
	busy := cafe.subscribe(object{}, func(w http.ResponseWriter, _ *http.Request, _ int64) bool {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	rude := cafe.subscribe(object{}, func(http.ResponseWriter, *http.Request, int64) bool { panic(http.ErrAbortHandler) })
	healthy := cafe.subscribe(object{}, nil)
	cafe.mustSell(1, 1)
	tilltest.Eventually(t, "one endpoint hangs", hanging.Load)
	cafe.mustSell(2, 50)
	if healthy.await(51); !hanging.Load() {
		t.Error("the healthy endpoint got its events only after the hanging one had timed out")
	}

	rude.awaitStatus(server, `{"position": 1, "lag": 50, "last_response": {"seq": 2, "status": null}}`)
	status := busy.awaitStatus(server, `{"status": "active", "lag": 50, "failures": 1, "last_response": {"status": 429}}`)
	if next, err := time.Parse(time.RFC3339, status.Text("next_attempt_at")); err != nil || next.Sub(busy.all()[0].at) < time.Hour {
		t.Errorf("the next attempt is at %s, want it an hour after the first", next)
	}
	busy.awaitRelease(stores)
	if lag, err := server.Ledger.WebhookLag(t.Context()); err != nil || !maps.Equal(lag, map[string]int64{"cafe": 50}) {
		t.Errorf("the lag is %v, %v; want 50 for the cafe", lag, err)
	}
	busy.wantSeqs(2)
	busy.call(server, "POST", "/resume", "").Want(200, `{"failures": 0, "next_attempt_at": null}`)
	tilltest.Eventually(t, "the resumed webhook is tried again", func() bool { return len(busy.all()) == 2 })

	if log := server.Log(); !strings.Contains(log, "webhook attempt failed") || strings.Contains(log, "hush") || strings.Contains(log, "whsec_") {
		t.Error("want the failures logged, without URLs or secrets")
	}
}

func TestGoneDisablesUntilResumed(t *testing.T) {
	t.Parallel()
	stores, server, cafe := serve(t)
	r := cafe.subscribe(object{}, func(w http.ResponseWriter, _ *http.Request, seq int64) bool {
		if seq == 3 {
			w.WriteHeader(http.StatusGone)
		}
		return seq == 3
	})
	cafe.mustSell(1, 3)
	r.awaitStatus(server, `{"status": "disabled", "position": 2, "lag": 2, "next_attempt_at": null, "last_response": {"seq": 3, "status": 410}}`)
	r.awaitRelease(stores)
	r.call(server, "POST", "/resume", `{"after": 3}`).Want(200, `{"status": "active", "position": 3}`)
	r.await(4)
	r.wantSeqs(2, 3, 4)
}

func TestPauseReplayRotateAndDeleteThroughAnotherServer(t *testing.T) {
	t.Parallel()
	stores, _, cafe := serve(t)
	r := cafe.subscribe(object{"after": 0}, nil)
	r.await(1)
	other := stores.Serve(t, allowPrivate)
	// A second webhook shows when the first would have had an event.
	witness := cafe.subscribe(object{}, nil)

	r.call(other, "POST", "/pause", "").Want(200, `{"status": "paused"}`)
	r.awaitRelease(stores)
	cafe.mustSell(1, 1)
	witness.awaitStatus(other, `{"position": 2}`)
	r.call(other, "GET", "", "").Want(200, `{"status": "paused", "position": 1, "lag": 1}`)

	second := r.call(other, "POST", "/rotate", "").Want(200).Text("secret")
	r.call(other, "POST", "/resume", `{"after": 0}`).Want(200, `{"status": "active", "position": 0}`)
	r.await(2)
	third := r.call(other, "POST", "/rotate", `{"overlap_seconds": 0}`).Want(200).Text("secret")
	r.awaitRelease(stores)
	cafe.mustSell(2, 2)
	r.await(3)

	r.call(other, "DELETE", "", "").Want(204)
	r.call(other, "GET", "", "").Want(404, `{"code": "not_found"}`)
	if r.wantSeqs(1, 1, 2, 3); t.Failed() {
		return
	}
	got := r.all()
	if first, replay := got[0].header.Get("Webhook-Id"), got[1].header.Get("Webhook-Id"); first != replay {
		t.Errorf("the replay has the id %q, want %q", replay, first)
	}
	if overlap := got[2]; !overlap.signedBy(t, r.secret) || !overlap.signedBy(t, second) {
		t.Error("during the overlap, want both secrets to verify")
	}
	if last := got[3]; !last.signedBy(t, third) || last.signedBy(t, second) || last.signedBy(t, r.secret) {
		t.Error("with no overlap, want only the new secret to verify")
	}
}

func TestShutdownHandsOverWithoutRepeats(t *testing.T) {
	t.Parallel()
	stores, first, cafe := serve(t)
	cafe.mustSell(1, 99)
	reached, proceed := make(chan struct{}), make(chan struct{})
	var inside atomic.Int64
	r := cafe.subscribe(object{"after": 0}, func(_ http.ResponseWriter, _ *http.Request, seq int64) bool {
		if inside.Add(1) > 1 {
			t.Error("two requests were under way at once")
		}
		defer inside.Add(-1)
		if seq == 50 {
			close(reached)
			<-proceed
		}
		return false
	})
	<-reached
	second := stores.Serve(t, allowPrivate)
	cafe.till = second.Client
	cafe.subscribe(object{"after": 99}, nil).await(100) // By now the second server has looked for work.
	close(proceed)
	first.Stop()

	cafe.mustSell(100, 100)
	r.await(101)
	for i, seq := range r.seqs() {
		if seq != int64(i+1) {
			t.Fatalf("got %v, want each event once", r.seqs())
		}
	}
}

func TestDeliveryStopsWithItsLeaseAndOutlivesPostgres(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewPrivateStores(t)
	cafe := openStore(t, stores.Serve(t, allowPrivate).Client, "cafe")
	var attempts atomic.Int64
	cutOff := make(chan time.Duration, 1)
	r := cafe.subscribe(object{"after": 0}, func(_ http.ResponseWriter, r *http.Request, _ int64) bool {
		if attempts.Add(1) > 1 {
			return false
		}
		start := time.Now()
		stores.Postgres.Crash()
		<-r.Context().Done()
		cutOff <- time.Since(start)
		return true
	})
	if after := <-cutOff; after > 14*time.Second {
		t.Errorf("the request ran for %s, until its timeout; want it cut off when the lease could not be renewed", after)
	}
	cafe.mustSell(1, 5)
	tilltest.Must(t, stores.Postgres.Restart(t.Context()))
	r.await(6)
	r.wantSeqs(1, 1, 2, 3, 4, 5, 6)
}
