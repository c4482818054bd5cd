package strain_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

const (
	quietPath      = "/v1/shops/quiet"
	largeCatalogue = 60_000
	quietLimit     = 100 * time.Millisecond
)

// BenchmarkQuietShopBesideReaders has 64 clients read one route of a shop with 60,000 items, and then
// all routes at once, with and without a rush of buyers. In each iteration, one client reads every
// route of a small shop for a second. over-100ms-% is the share of its reads that were too slow.
func BenchmarkQuietShopBesideReaders(b *testing.B) {
	m := openMarket(b, tilltest.NewStores(b), "sync", shortSKU)
	m.growCatalogue(largeCatalogue)
	m.openShop(quietPath, "sync")
	quiet, crowded := m.shopReads(quietPath), append(m.shopReads(marketPath), m.audits())
	routes := len(crowded)
	crowded = append(crowded, shopRead{"all", func() bool { return crowded[rand.IntN(routes)].send() }})
	for _, buyers := range []int{0, 64} {
		for _, read := range crowded {
			b.Run(fmt.Sprintf("buyers-%d/%s", buyers, read.name), func(b *testing.B) {
				defer startThrong(buyers, func() bool { return m.buy(lineOf(shortSKU(0))) }).stop()
				defer startThrong(64, read.send).stop()
				var took []time.Duration
				for b.Loop() {
					took = append(took, timeReads(b, quiet)...)
				}
				slices.Sort(took)
				inTime, _ := slices.BinarySearch(took, quietLimit)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
				b.ReportMetric(took[len(took)-1].Seconds()*1000, "worst-ms")
				b.ReportMetric(100*float64(len(took)-inTime)/float64(len(took)), "over-100ms-%")
			})
		}
	}
}

// timeReads goes round the reads for a second.
func timeReads(b *testing.B, reads []shopRead) (took []time.Duration) {
	for until := time.Now().Add(time.Second); time.Now().Before(until); {
		for _, read := range reads {
			began := time.Now()
			if !read.send() {
				b.Errorf("the quiet shop's %s was refused", read.name)
			}
			took = append(took, time.Since(began))
		}
	}
	return took
}

type shopRead struct {
	name string
	send func() bool
}

// shopReads has the dearest form of each read of a shop. A # varies, where a cache would otherwise answer.
func (m *market) shopReads(shop string) (reads []shopRead) {
	var order string
	m.send("POST", shop+"/orders", `{"customer": "ana", "payment": "external", "lines": [`+lineOf(shortSKU(0))+`]}`, func(body []byte) {
		_, after, _ := strings.Cut(string(body), `"id":"`)
		order, _, _ = strings.Cut(after, `"`)
	})
	for _, read := range []struct{ name, path string }{
		{"item-search", "/items?q=nothing#"},
		{"items", "/items?limit=#"},
		{"item", "/items/" + shortSKU(0)},
		{"orders", "/orders?limit=1000"},
		{"order-search", "/orders?status=cancelled"},
		{"order", "/orders/" + order},
		{"order-events", "/orders/" + order + "/events"},
		{"customer", "/customers/ana"},
		{"statement", "/customers/ana/statement?limit=1000"},
		{"ranking", "/ranking?limit=1000"},
		{"ranking-of-dates", "/ranking?from=2000-01-01&to=2999-01-01"},
		{"sales", "/sales"},
		{"refunds", "/refunds"},
		{"coupons", "/coupons"},
		{"events", "/events?limit=1000&after=0"},
		{"shop", ""},
	} {
		reads = append(reads, shopRead{read.name, func() bool {
			return m.send("GET", shop+strings.ReplaceAll(read.path, "#", fmt.Sprint(1000-rand.IntN(200))), "", nil)
		}})
	}
	return reads
}

// audits keeps only a few waiting. A longer queue would outlast the benchmark.
func (m *market) audits() shopRead {
	auditors, shop := make(chan struct{}, 2), m.shop()
	return shopRead{"audit", func() bool {
		select {
		case auditors <- struct{}{}:
			defer func() { <-auditors }()
			if _, err := shop.Audit(m.b.Context()); err != nil {
				m.b.Error(err)
			}
			return true
		case <-time.After(10 * time.Millisecond):
			return false
		}
	}}
}

func (m *market) growCatalogue(items int64) {
	var last atomic.Int64
	waitForAll(256, func() {
		for n := last.Add(1); n <= items; n = last.Add(1) {
			m.send("PUT", fmt.Sprint(marketPath, "/items/more-", n), `{"name": "One more thing", "price": 1, "unlimited": true}`, nil)
		}
	})
	m.awaitRedis()
}
