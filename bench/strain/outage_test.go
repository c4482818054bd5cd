package strain_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

// BenchmarkKillRedisUnderManyShops kills Redis under 200 sync shops that are all selling, and
// reports the longest pause of any.
func BenchmarkKillRedisUnderManyShops(b *testing.B) {
	var pauses []float64
	for b.Loop() {
		pauses = append(pauses, killRedisUnder(b, 200).Seconds())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(pauses), "s/median-run")
	b.ReportMetric(slices.Max(pauses), "s/worst-run")
}

func killRedisUnder(b *testing.B, shops int) (longest time.Duration) {
	stores := tilltest.NewStores(b)
	m := startMarket(b, stores, tilltest.Binary(b))
	defer m.Kill()
	for i := range shops {
		m.openShop(fmt.Sprint(marketPath, i), "sync")
	}
	watches, hot := make([]pauseWatch, shops), lineOf(shortSKU(0))
	buyers := make([]*throng, shops)
	for i := range buyers {
		path := fmt.Sprint(marketPath, i, "/orders")
		buyers[i] = startThrong(2, func() bool { return watches[i].note(m.send("POST", path, cartOf(hot), nil)) })
	}
	awaitSales := func(since time.Time) {
		for i := range watches {
			tilltest.Eventually(b, "every shop sells", func() bool { return watches[i].soldSince(since) })
		}
	}
	awaitSales(time.Now().Add(time.Second))
	stores.Redis.Kill()
	awaitSales(time.Now().Add(3 * time.Second))
	for i := range buyers {
		buyers[i].stop()
		longest = max(longest, watches[i].longest)
	}
	return longest
}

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
