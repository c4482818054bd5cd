package strain_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

// BenchmarkSellingBesideEdits sells one item of a sync shop, on this build and on the release in turns: while it is
// edited ten times a second, and while up to 100,000 others are created as an import does it.
func BenchmarkSellingBesideEdits(b *testing.B) {
	const rounds, importers, imported = 9, 8, 100_000
	var markets [2]*market
	for i, binary := range []string{tilltest.Binary(b), tilltest.ReleasedBinary(b)} {
		markets[i] = startMarket(b, tilltest.NewPrivateStores(b), binary)
		markets[i].openShop(marketPath, "sync")
	}
	var created [2]atomic.Int64
	edit := func(i int) bool {
		time.Sleep(100 * time.Millisecond)
		return markets[i].send("PATCH", marketPath+"/items/"+shortSKU(0), fmt.Sprintf(`{"price": %d}`, 1+lastName.Add(1)%100), nil)
	}
	create := func(i int) bool {
		sku := shortSKU(1 + int(created[i].Add(1)%imported))
		return markets[i].send("PUT", marketPath+"/items/"+sku, `{"name": "Book", "price": 1, "initial_stock": 5}`, nil)
	}
	for b.Loop() {
		for name, beside := range map[string]struct {
			clients int
			request func(int) bool
		}{"edited": {1, edit}, "importing": {importers, create}} {
			var ratios []float64
			for range rounds {
				var sold [2]float64
				for i, m := range markets {
					buyers := startThrong(64, func() bool { return m.buy(lineOf(shortSKU(0))) })
					sellers := startThrong(beside.clients, func() bool { return beside.request(i) })
					sold[i] = rates(buyers)[0]
					sellers.stop()
					buyers.stop()
				}
				ratios = append(ratios, sold[0]/sold[1])
			}
			b.ReportMetric(100*median(ratios), "%-of-the-release/"+name)
		}
	}
	b.ReportMetric(0, "ns/op")
}
