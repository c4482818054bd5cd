package delivery_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/valyala/fasthttp"

	"till/internal/service/tilltest"
)

const (
	buyers     = 256
	followers  = 100
	rushLength = 3 * time.Second
)

// BenchmarkSellingBesideConsumers reports how fast a server sells with a dead endpoint and 100
// followers of the feed, as a share of how fast it sells alone. One iteration is a pair of rushes.
func BenchmarkSellingBesideConsumers(b *testing.B) {
	for _, durability := range []string{"async", "sync"} {
		b.Run(durability, func(b *testing.B) {
			server, till := serveProcess(b, tilltest.NewStores(b))
			r := &rush{store: openStore(b, till, "cafe"), url: server.URL() + "/v1/shops/cafe"}
			r.http.MaxConnsPerHost = buyers + followers
			r.do(http.MethodPatch, "", object{"durability": durability}, nil)
			r.alone() // Warms up.

			var ratios, alone, followed []float64
			for b.Loop() {
				var without, with, read float64
				if len(ratios)%2 == 0 { // Taking turns to go first cancels any drift.
					without = r.alone()
					with, read = r.besideConsumers()
				} else {
					with, read = r.besideConsumers()
					without = r.alone()
				}
				ratios, alone, followed = append(ratios, with/without), append(alone, without), append(followed, read)
			}
			b.Logf("ratios %.2f", ratios)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ratios), "beside/alone")
			b.ReportMetric(median(alone), "orders/s-alone")
			b.ReportMetric(median(followed), "events/s-per-follower")
		})
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// A rush loads a store through fasthttp, which leaves more of the machine to the server.
type rush struct {
	*store
	url  string
	http fasthttp.Client
	keys atomic.Int64
}

// alone returns orders a second, timed until the ledger has them all.
func (r *rush) alone() float64 {
	before, start := r.head(), time.Now()
	var crowd sync.WaitGroup
	for range buyers {
		crowd.Go(func() {
			request, response := r.request(http.MethodPost), &fasthttp.Response{}
			request.SetRequestURI(r.url + "/orders")
			request.SetBodyString(`{"customer":"ana","payment":"external","lines":[{"sku":"tea","quantity":1}]}`)
			for time.Since(start) < rushLength {
				request.Header.Set("Idempotency-Key", strconv.FormatInt(r.keys.Add(1), 10))
				if !r.exchange(request, response) {
					return
				}
			}
		})
	}
	crowd.Wait()
	return float64(r.head()-before) / time.Since(start).Seconds()
}

// besideConsumers returns orders a second, and the events a second that each follower got.
func (r *rush) besideConsumers() (orders, events float64) {
	dead := r.subscribe(object{}, func(http.ResponseWriter, *http.Request, int64) bool { panic(http.ErrAbortHandler) })
	ctx, stop := context.WithCancel(r.t.Context())
	var (
		following sync.WaitGroup
		read      atomic.Int64
	)
	head, start := r.head(), time.Now()
	for i := range followers {
		limit := []int{100, 1000}[i%2] // The default, and the largest.
		following.Go(func() { r.follow(ctx, head, limit, &read) })
	}
	orders = r.alone()
	events = float64(read.Load()) / followers / time.Since(start).Seconds()
	stop()
	following.Wait()
	if len(dead.all()) == 0 || events == 0 {
		r.t.Fatalf("%d attempts at the endpoint and %f events read: nothing was measured", len(dead.all()), events)
	}
	r.do(http.MethodDelete, "", nil, nil, "webhooks", dead.id)
	return orders, events
}

// follow does not parse the events: on a real network, that would be another machine's work.
func (r *rush) follow(ctx context.Context, after int64, limit int, read *atomic.Int64) {
	request, response := r.request(http.MethodGet), &fasthttp.Response{}
	for ctx.Err() == nil {
		request.SetRequestURI(fmt.Sprintf("%s/events?after=%d&limit=%d&wait=1", r.url, after, limit))
		if !r.exchange(request, response) {
			return
		}
		if last := bytes.LastIndex(response.Body(), []byte(`{"seq":`)); last >= 0 {
			before := after
			_, _ = fmt.Sscanf(string(response.Body()[last:]), `{"seq":%d`, &after)
			read.Add(after - before)
		}
	}
}

func (r *rush) request(method string) *fasthttp.Request {
	request := &fasthttp.Request{}
	request.Header.SetMethod(method)
	request.Header.Set("Authorization", "Bearer "+tilltest.AdminKey)
	return request
}

func (r *rush) exchange(request *fasthttp.Request, response *fasthttp.Response) bool {
	err := r.http.DoTimeout(request, response, tilltest.Patience)
	if err != nil || response.StatusCode()/100 != 2 {
		r.t.Errorf("%s: %v %d %s", request.URI(), err, response.StatusCode(), response.Body())
		return false
	}
	return true
}
