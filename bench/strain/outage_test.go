package strain_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"till/internal/service/tilltest"
)

// BenchmarkFullOutbox sells the largest carts, each different, until Postgres's absence has filled
// the outbox. It reports the peak memory of the server and of Redis, until the ledger has them all.
func BenchmarkFullOutbox(b *testing.B) {
	for b.Loop() {
		stores := tilltest.NewPrivateStores(b)
		m := openMarket(b, stores, "async", longSKU)
		m.awaitRedis()
		stores.Postgres.Crash()
		var carts int64
		var server float64
		redis := peakMegabytes(b, stores.Redis.Pid(), func() {
			server = peakMegabytes(b, m.Pid(), func() {
				carts = m.fillOutbox()
				tilltest.Must(b, stores.Postgres.Restart(b.Context()))
				m.awaitRedis()
			})
		})
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(carts), "carts")
		b.ReportMetric(server, "server-MB")
		b.ReportMetric(redis, "redis-MB")
	}
}

func (m *market) fillOutbox() (carts int64) {
	var turn, sold atomic.Int64
	waitForAll(64, func() {
		for full := false; !full && !m.b.Failed(); {
			noteFull := func(body []byte) { full = strings.Contains(string(body), "outbox") }
			if m.send("POST", marketPath+"/orders", cartOf(largestLines(int(turn.Add(1)))), noteFull) {
				sold.Add(1)
			}
		}
	})
	return sold.Load()
}
