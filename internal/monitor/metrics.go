package monitor

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"till/shop"
)

// OK is the code of a request that was not answered with a problem.
const OK = "ok"

// Metrics are one server's. No label holds a shop or anything else that a client chooses, so the
// number of series is fixed.
type Metrics struct {
	registry  *prometheus.Registry
	requests  *prometheus.CounterVec
	batched   *prometheus.CounterVec
	durations *prometheus.HistogramVec
	batches   *prometheus.HistogramVec
	rebuilt   prometheus.Counter
	unbuilt   prometheus.Counter
}

// NewMetrics returns metrics that have seen nothing yet.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	rebuilds := add.NewCounterVec(prometheus.CounterOpts{
		Name: "till_rebuilds_total", Help: "Attempts by this server to rebuild a shop in Redis.",
	}, []string{"result"})
	batched := add.NewCounterVec(prometheus.CounterOpts{
		Name: "till_batched_orders_total", Help: "Orders answered inside batch requests, by the problem's code, or ok.",
	}, []string{"code"})
	batched.WithLabelValues("unavailable") // rate() misses a burst on a series that it starts.
	return &Metrics{
		registry: registry,
		batched:  batched,
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "till_requests_total", Help: "Requests answered, by route and by the problem's code, or ok.",
		}, []string{"route", "code"}),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "till_request_duration_seconds", Help: "Time from a request's arrival to its answer.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5},
		}, []string{"route"}),
		batches: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "till_batch_size", Help: "Requests decided in one script call or transaction.",
			Buckets: prometheus.ExponentialBuckets(1, 2, 11),
		}, []string{"decided_by"}),
		rebuilt: rebuilds.WithLabelValues(OK),
		unbuilt: rebuilds.WithLabelValues("failed"),
	}
}

// Handler serves the metrics, with the gauges of a fresh check. Call it once.
func (m *Metrics) Handler(check func() Health) http.Handler {
	m.registry.MustRegister(gauges(check))
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Route returns the function that records a route's requests. A success looks no label up.
func (m *Metrics) Route(name string) func(code string, took time.Duration) {
	succeeded, durations := m.requests.WithLabelValues(name, OK), m.durations.WithLabelValues(name)
	m.requests.WithLabelValues(name, "unavailable") // rate() misses a burst on a series that it starts.
	return func(code string, took time.Duration) {
		durations.Observe(took.Seconds())
		if code == OK {
			succeeded.Inc()
		} else {
			m.requests.WithLabelValues(name, code).Inc()
		}
	}
}

// BatchedOrders records the result of some orders of a batch request.
func (m *Metrics) BatchedOrders(code string, orders int) {
	m.batched.WithLabelValues(code).Add(float64(orders))
}

// Batch records a decided batch.
func (m *Metrics) Batch(by shop.Decider, requests int) {
	m.batches.WithLabelValues(string(by)).Observe(float64(requests))
}

// Rebuild records the end of an attempt at a rebuild.
func (m *Metrics) Rebuild(err error) {
	if err == nil {
		m.rebuilt.Inc()
	} else {
		m.unbuilt.Inc()
	}
}
