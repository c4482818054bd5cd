package delivery_test

import (
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func TestEveryEventArrivesInOrderThroughFailuresAndAKilledServer(t *testing.T) {
	t.Parallel()
	const (
		orders = 10_000
		killAt = orders / 3
		// Each failure costs a second of backoff, which is why there are few.
		failures = 8
	)
	stores := tilltest.NewStores(t)
	doomed, till := serveProcess(t, stores)
	cafe := openStore(t, till, "cafe")

	seed := rand.Uint64()
	t.Logf("seed %d", seed)
	random, failAt := rand.New(rand.NewPCG(seed, 0)), sync.Map{}
	for kind, n := range random.Perm(orders - 1)[:failures] {
		failAt.Store(int64(n+2), kind%4)
	}
	var (
		kill     sync.Once
		killedAt time.Time
	)
	r := cafe.subscribe(object{"after": 0}, func(w http.ResponseWriter, _ *http.Request, seq int64) bool {
		switch kind, _ := failAt.LoadAndDelete(seq); kind {
		case 0:
			w.WriteHeader(http.StatusInternalServerError)
		case 1:
			w.WriteHeader(http.StatusNotFound)
		case 2:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case 3:
			panic(http.ErrAbortHandler)
		default:
			if seq == killAt {
				kill.Do(func() {
					doomed.Kill()
					killedAt = time.Now()
				})
			}
			return false
		}
		return true
	})
	r.await(1) // The only server so far has the lease.
	_, cafe.till = serveProcess(t, stores)

	cafe.mustSell(1, orders/2)
	r.await(killAt)
	cafe.mustSell(orders/2+1, orders)
	r.await(orders + 1)

	feed := cafe.feed()
	if len(feed) != orders+1 {
		t.Fatalf("the feed has %d events, want the item and %d orders", len(feed), orders)
	}
	var (
		taken    int64
		takeover time.Duration
		refused  int
		seqOfID  = map[string]int64{}
	)
	for _, a := range r.all() {
		switch {
		case a.seq > taken+1:
			t.Fatalf("event %d arrived before %d had been taken", a.seq, taken+1)
		case a.body != feed[a.seq-1] || !a.signedBy(t, r.secret):
			t.Fatalf("got %s %v, want %s, signed", a.body, a.header, feed[a.seq-1])
		case a.taken:
			taken = max(taken, a.seq)
		default:
			refused++
		}
		seqOfID[a.header.Get("Webhook-Id")] = a.seq
		if takeover == 0 && a.at.After(killedAt) {
			takeover = a.at.Sub(killedAt)
		}
	}
	if len(seqOfID) != len(feed) || refused != failures {
		t.Errorf("%d ids and %d refusals, want one id for each of %d events, and %d", len(seqOfID), refused, len(feed), failures)
	}
	// A quick one would mean that the killed server was not the one delivering.
	if takeover < time.Second || takeover > 15*time.Second {
		t.Errorf("the other server took over after %s, want it to wait for the lease, and at most 15 s", takeover)
	}
	t.Logf("%d attempts; takeover after %s", len(r.all()), takeover)
}
