package delivery_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

func (r *receiver) taken() (events []string) {
	for _, a := range r.all() {
		for _, text := range a.events {
			if a.taken {
				events = append(events, string(text))
			}
		}
	}
	return events
}

func TestBatchesCarryWhatIsReadyInOrder(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	for n := 1; n <= 5; n++ { // The orders are events 2, 4, 6, 8 and 10.
		cafe.mustSell(n, n)
		cafe.do("POST", fmt.Sprint("gift-", n), object{"amount": 5}, nil, "customers", "ana", "points")
	}
	feed := cafe.feed()
	all := cafe.subscribe(object{"after": 0, "batch": 4}, nil)
	orders := cafe.subscribe(object{"after": 0, "batch": 3, "types": []string{"order.confirmed"}}, nil)

	all.awaitStatus(server, `{"batch": 4, "position": 11, "lag": 0, "last_response": {"seq": 11, "status": 200}}`)
	orders.awaitStatus(server, `{"position": 11, "last_response": {"seq": 10}}`)
	all.wantSeqs(4, 8, 11)
	orders.wantSeqs(6, 10)
	if got := all.taken(); !slices.Equal(got, feed) {
		t.Errorf("got %q, want the feed's events", got)
	}
	if got := orders.taken(); !slices.Equal(got, []string{feed[1], feed[3], feed[5], feed[7], feed[9]}) {
		t.Errorf("got %q, want the feed's orders", got)
	}

	cafe.mustSell(6, 6)
	all.await(12)
	if alone := all.all()[3]; len(alone.events) != 1 || !alone.signedBy(t, all.secret) {
		t.Errorf("got %s %v, want a signed batch of the one event that was ready", alone.body, alone.header)
	}
}

func TestARetriedBatchMayGrowAndThenHasAnotherID(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	cafe.mustSell(1, 2)
	cafe.head()
	r := cafe.subscribe(object{"after": 0, "batch": 10}, func(w http.ResponseWriter, _ *http.Request, seq int64) bool {
		if seq == 3 {
			w.WriteHeader(http.StatusInternalServerError)
		}
		return seq == 3
	})
	tilltest.Eventually(t, "the batch is tried again", func() bool { return len(r.all()) >= 2 })
	r.awaitStatus(server, `{"position": 0, "last_response": {"seq": 3, "status": 500}}`)
	cafe.mustSell(3, 3)
	r.await(4)

	if got := r.taken(); !slices.Equal(got, cafe.feed()) {
		t.Errorf("got %q, want the feed's events", got)
	}
	var ids []string
	for _, a := range r.all() {
		ids = append(ids, a.header.Get("Webhook-Id"))
	}
	if ids[0] != ids[1] || ids[0] == ids[len(ids)-1] {
		t.Errorf("the ids are %q, want the same for the same events, and another for more", ids)
	}
}

// BenchmarkBatchedWebhook reports how fast an endpoint that answers in 50 ms gets a backlog. One
// iteration is a new webhook, timed from its creation, over orders that no reader has cached.
func BenchmarkBatchedWebhook(b *testing.B) {
	const backlog, answerTime, target = 50_000, 50 * time.Millisecond, 5000
	_, till := serveProcess(b, tilltest.NewStores(b))
	cafe := openStore(b, till, "cafe")
	order := client.NewOrder{Customer: "ana", Payment: client.PaymentExternal, Lines: []client.Quantity{{SKU: "tea", Quantity: 1}}}
	var rates []float64
	for b.Loop() {
		after := cafe.head()
		for _, result := range till.Shop("cafe").PlaceOrders(b.Context(), slices.Repeat([]client.NewOrder{order}, backlog)) {
			tilltest.Must(b, result.Err)
		}
		head, start := cafe.head(), time.Now()
		var took atomic.Int64
		r := cafe.subscribe(object{"after": after, "batch": 1000}, func(http.ResponseWriter, *http.Request, int64) bool {
			time.Sleep(answerTime)
			took.Store(int64(time.Since(start)))
			return false
		})
		r.await(head)
		if got := len(r.taken()); got != backlog {
			b.Fatalf("%d events arrived, want %d", got, backlog)
		}
		rates = append(rates, backlog/time.Duration(took.Load()).Seconds())
		cafe.do(http.MethodDelete, "", nil, nil, "webhooks", r.id)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(rates), "events/s")
	if median(rates) < target {
		b.Errorf("%.0f events a second, want at least %d", median(rates), target)
	}
}
