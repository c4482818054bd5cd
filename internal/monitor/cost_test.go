package monitor_test

import (
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/sync/errgroup"

	"till/internal/service"
	"till/internal/service/tilltest"
	"till/shop"
)

// BenchmarkMetricsAndKeys sells one item through two servers in turn: one with --metrics=false, called
// with the admin key, and one with metrics, called with a scoped key and scraped in every run.
// Each iteration is a pair of runs, and the cost is the median over the pairs.
func BenchmarkMetricsAndKeys(b *testing.B) {
	stores := tilltest.NewStores(b)
	bare := newSeller(stores.Serve(b, func(config *service.Config) { config.Metrics = false }))
	full := newSeller(stores.Serve(b))
	openShop(b, bare.Server, "sale", "async", shop.MaxStock)
	full.key = full.Call(b, tilltest.Request{Method: "POST", Path: "/v1/shops/sale/keys", Body: `{"scope": "sell"}`}).Want(201).Text("secret")
	full.scraped = true
	bare.sell(b) // The first runs open the connections.
	full.sell(b)

	var bareRates, fullRates, costs []float64
	for b.Loop() {
		var bareRate, fullRate float64
		if len(costs)%2 == 0 {
			bareRate, fullRate = bare.sell(b), full.sell(b)
		} else {
			fullRate, bareRate = full.sell(b), bare.sell(b)
		}
		bareRates, fullRates, costs = append(bareRates, bareRate), append(fullRates, fullRate), append(costs, 100*(1-fullRate/bareRate))
	}
	quartile := func(values []float64, n int) float64 { return slices.Sorted(slices.Values(values))[len(values)*n/4] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(quartile(bareRates, 2), "bare-orders/s")
	b.ReportMetric(quartile(fullRates, 2), "full-orders/s")
	b.ReportMetric(quartile(costs, 2), "cost-%")
	b.ReportMetric(quartile(costs, 3)-quartile(costs, 1), "cost-iqr-%")
}

const connections, ordersPerRun = 256, 20_000

var ordersSent atomic.Int64

type seller struct {
	*tilltest.Server
	http    *fasthttp.Client
	key     string
	scraped bool
}

func newSeller(srv *tilltest.Server) *seller {
	return &seller{Server: srv, http: &fasthttp.Client{MaxConnsPerHost: connections}, key: tilltest.AdminKey}
}

// sell returns the orders per second of one run, which lasts until the ledger has them all.
func (s *seller) sell(b *testing.B) float64 {
	began, last := time.Now(), ordersSent.Load()+ordersPerRun
	var buyers errgroup.Group
	for range connections {
		buyers.Go(func() error { return s.buyUntil(last) })
	}
	if s.scraped {
		s.Call(b, tilltest.Request{Method: "GET", Path: "/metrics"}).Want(200)
	}
	tilltest.Must(b, buyers.Wait())
	tilltest.Eventually(b, "the outbox is empty", func() bool {
		return s.Call(b, tilltest.Request{Method: "GET", Path: "/v1/shops/sale"}).Matches(`{"status": {"outbox_lag": 0}}`)
	})
	return ordersPerRun / time.Since(began).Seconds()
}

func (s *seller) buyUntil(last int64) error {
	var request fasthttp.Request
	var response fasthttp.Response
	template := order("sale", "")
	request.SetRequestURI(s.URL() + template.Path)
	request.SetBodyString(template.Body)
	request.Header.SetMethod(template.Method)
	request.Header.Set("Authorization", "Bearer "+s.key)
	for n := ordersSent.Add(1); n <= last; n = ordersSent.Add(1) {
		request.Header.Set("Idempotency-Key", strconv.FormatInt(n, 10))
		if err := s.http.DoTimeout(&request, &response, tilltest.Patience); err != nil {
			return err
		}
		if response.StatusCode() != fasthttp.StatusCreated {
			return fmt.Errorf("an order got %s", response.Body())
		}
	}
	return nil
}
