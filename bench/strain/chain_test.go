package strain_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

var (
	chainLocations = flag.Int("locations", 1000, "how many locations BenchmarkChain has")
	chainItems     = flag.Int("items", 1000, "how many items it stocks in each")
)

const (
	plainPath  = "/v1/shops/plain"
	firstUnits = 100_000 // Of each pair. A refill makes it ten times as many.
)

// A chain is an async shop that stocks every item in every location.
type chain struct {
	*market
	gauges gauges
}

func branchID(n int) string { return fmt.Sprintf("branch-%04d", n) }

func chainSKU(n int) string { return fmt.Sprintf("sku-%04d", n) }

// BenchmarkChain fills a chain once, and then rebuilds it, sells, reads its reports among -size orders, and closes its day.
func BenchmarkChain(b *testing.B) {
	for b.Loop() {
		c := chain{gauges: newGauges(b)}
		c.market = startMarket(b, c.gauges.Stores, tilltest.Binary(b))
		c.open()
		c.fill()
		show(b, c.secondsToRebuild(), "s/rebuild")
		show(b, c.gauges.longestScript(), "ms/longest-script-rebuilding")
		c.sellBesidePlainShop()
		c.readReports()
		c.sellDuringRefill()
	}
}

func (c chain) open() {
	// No day may end by itself meanwhile.
	settings := `{"durability": "async", "day_starts_at": "` + time.Now().UTC().Add(-time.Hour).Format("15:04") + `"}`
	c.send("PUT", marketPath, settings, nil)
	c.send("PUT", plainPath, settings, nil)
	c.sendAll(*chainLocations, "PUT", func(n int) (string, string) { return marketPath + "/locations/" + branchID(n), `{"name": "Branch"}` })
	for path, stock := range map[string]string{
		marketPath: fmt.Sprint(`"by_location": true, "restock_to": `, 10*firstUnits), plainPath: `"initial_stock": 100000000`,
	} {
		c.sendAll(*chainItems, "PUT", func(n int) (string, string) {
			return path + "/items/" + chainSKU(n), `{"name": "Bun", "price": 300, ` + stock + `}`
		})
	}
}

// sendAll makes so many requests side by side, each until it succeeds.
func (m *market) sendAll(total int, method string, request func(n int) (path, body string)) {
	var next atomic.Int64
	waitForAll(256, func() {
		for n := int(next.Add(1) - 1); n < total && !m.b.Failed(); n = int(next.Add(1) - 1) {
			path, body := request(n)
			for deadline := time.Now().Add(tilltest.Patience); !m.send(method, path, body, nil) && !m.b.Failed(); time.Sleep(50 * time.Millisecond) {
				if time.Now().After(deadline) {
					m.b.Errorf("%s %s gets only 503", method, path)
				}
			}
		}
	})
	if m.b.Failed() {
		m.b.FailNow()
	}
	m.awaitRedis()
}

// fill leaves the idempotency keys out of a pair's memory, since they are soon forgotten.
func (c chain) fill() {
	pairs, before, began := *chainLocations**chainItems, c.gauges.redisBytes(), time.Now()
	c.sendAll(pairs, "POST", func(n int) (string, string) {
		return marketPath + "/items/" + chainSKU(n%*chainItems) + "/stock", fmt.Sprintf(`{"set": %d, "location": %q}`, firstUnits, branchID(n / *chainItems))
	})
	show(c.b, time.Since(began).Seconds(), fmt.Sprintf("s/stocking-%d-pairs", pairs))
	show(c.b, c.gauges.longestScript(), "ms/longest-script-stocking")
	c.expireKeys(c.gauges.Stores)
	show(c.b, (c.gauges.redisBytes()-before)/float64(pairs), "redis-B/pair")
}

func anyCart() string { return orderFields(chainSKU(rand.N(*chainItems))) }

func anyCartAnywhere(int) string {
	return anyCart() + `, "location": "` + branchID(rand.N(*chainLocations)) + `"`
}

func (c chain) sellAnywhere() bool {
	return c.send("POST", marketPath+"/orders", "{"+anyCartAnywhere(0)+"}", nil)
}

func (c chain) sellBesidePlainShop() {
	settled := func(path string, sell func() bool) func() float64 {
		return func() float64 {
			c.gauges.awaitAOFRewrite()
			defer c.awaitRedisOf(path)
			return rateOf(sell)
		}
	}
	rate, percent := inRounds(settled(marketPath, c.sellAnywhere), settled(plainPath, func() bool {
		return c.send("POST", plainPath+"/orders", "{"+anyCart()+"}", nil)
	}))
	show(c.b, rate, "orders/s")
	show(c.b, percent, "selling-%-of-a-plain-shop")
	show(c.b, c.gauges.longestScript(), "ms/longest-script-selling")
}

// sellDuringRefill puts the shop's day back, so that the next server closes it. It holds the rate until the last pair
// is full against the rate of the seconds after.
func (c chain) sellDuringRefill() {
	c.restartAfter(c.gauges.Stores, `UPDATE till.shops SET day = day - 1 WHERE id = 'market'`)
	c.gauges.longestScript()
	lastPair := marketPath + "/items/" + chainSKU(*chainItems-1) + "?location=" + branchID(*chainLocations-1)
	buyers, began := startThrong(256, c.sellAnywhere), time.Now()
	defer buyers.stop()
	awaitLong(c.b, "the last pair is refilled", func() bool {
		time.Sleep(200 * time.Millisecond)
		var item client.Item
		c.read(lastPair, &item)
		return *item.Available > firstUnits
	})
	seconds, sold, refused := time.Since(began).Seconds(), buyers.served.Load(), buyers.refused.Load()
	show(c.b, seconds, "s/refill")
	show(c.b, float64(refused), "503s-during-refill")
	show(c.b, c.gauges.longestScript(), "ms/longest-script-refilling")
	after := make([]float64, 7)
	for i := range after {
		after[i] = rates(buyers)[0]
	}
	show(c.b, 100*float64(sold)/seconds/median(after), "selling-%-during-refill")
}

// readReports asks about another location or item each time, so that no cache answers.
func (c chain) readReports() {
	placed := func() (orders int) {
		for day, err := range c.shop().Sales(c.b.Context(), client.SalesQuery{}) {
			tilltest.Must(c.b, err)
			orders += int(day.Orders)
		}
		return orders
	}
	c.placeInBatches(placed(), *size, anyCartAnywhere, nil)
	show(c.b, float64(placed()), "orders")
	var today client.Ranking
	c.read(marketPath+"/ranking?period=today", &today)
	for _, report := range []struct {
		name, path string
		of         func(int) string
		among      int
	}{
		{"ranking", "/ranking?location=", branchID, *chainLocations},
		{"sales", fmt.Sprintf("/sales?from=%s&to=%s&location=", today.From, today.To), branchID, *chainLocations},
		{"orders-of-a-location", "/orders?location=", branchID, *chainLocations},
		{"orders-of-a-sku", "/orders?sku=", chainSKU, *chainItems},
	} {
		millis := make([]float64, min(report.among, 100))
		for n := range millis {
			var page struct {
				Data []struct{} `json:"data"`
			}
			began := time.Now()
			if c.read(marketPath+report.path+report.of(n), &page); len(page.Data) == 0 {
				c.b.Errorf("%s%s has no rows", report.path, report.of(n))
			}
			millis[n] = time.Since(began).Seconds() * 1000
		}
		show(c.b, median(millis), "ms/median-"+report.name)
		show(c.b, slices.Max(millis), "ms/slowest-"+report.name)
	}
}
