package strain_test

import (
	"testing"

	"till/internal/service/tilltest"
)

// BenchmarkParts sells an item with two parts, and a plain one, in turns.
func BenchmarkParts(b *testing.B) {
	const rounds = 7
	m := startMarket(b, tilltest.NewPrivateStores(b), tilltest.Binary(b))
	m.openShop(marketPath, "sync")
	for _, night := range []string{"friday", "saturday"} {
		m.send("PUT", marketPath+"/items/"+night, `{"name": "Hall", "price": 0, "initial_stock": 100000000}`, nil)
	}
	m.send("PUT", marketPath+"/items/pass",
		`{"name": "Pass", "price": 1, "unlimited": true, "uses": [{"sku": "friday", "quantity": 1}, {"sku": "saturday", "quantity": 1}]}`, nil)
	rateOf := func(sku string) float64 {
		buyers := startThrong(256, func() bool { return m.buy(lineOf(sku)) })
		defer buyers.stop()
		return rates(buyers)[0]
	}
	for b.Loop() {
		var ratios []float64
		for range rounds {
			ratios = append(ratios, rateOf("pass")/rateOf(shortSKU(0)))
		}
		b.ReportMetric(100*median(ratios), "%-of-a-plain-item")
	}
	b.ReportMetric(0, "ns/op")
}
