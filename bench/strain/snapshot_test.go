package strain_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"till/internal/service/tilltest"
)

const checkoutItems = 5000

// BenchmarkSellingBesideASnapshot has a sync shop sell flat out for five minutes, while a snapshot such as a
// backup's stays open. It then sells in turns with a shop on new stores, which have had none.
func BenchmarkSellingBesideASnapshot(b *testing.B) {
	b.Run("hot-item", func(b *testing.B) {
		sellBesideASnapshot(b, 1, func(m *market) bool { return m.buy(lineOf(shortSKU(0))) })
	})
	b.Run("checkout", func(b *testing.B) { sellBesideASnapshot(b, checkoutItems, (*market).checkOut) })
}

func sellBesideASnapshot(b *testing.B, items int, sell func(*market) bool) {
	const length, rounds = 5 * time.Minute, 9
	for b.Loop() {
		stores := tilltest.NewPrivateStores(b)
		markets := []*market{startMarket(b, stores, tilltest.Binary(b)), startMarket(b, tilltest.NewPrivateStores(b), tilltest.Binary(b))}
		crowdAt := func(m *market) *throng { return startThrong(256, func() bool { return sell(m) }) }
		for _, m := range markets {
			m.openShop(marketPath, "sync")
			for i := 1; i < items; i++ {
				m.send("PUT", marketPath+"/items/"+shortSKU(i), `{"name": "Book", "price": 1, "initial_stock": 1000000, "limit_per_customer": 10}`, nil)
			}
		}
		backup, err := pgx.Connect(b.Context(), stores.PostgresURL)
		tilltest.Must(b, err)
		_, err = backup.Exec(b.Context(), `BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM till.shops`)
		tilltest.Must(b, err)
		buyers := crowdAt(markets[0])
		time.Sleep(length)
		buyers.stop()

		var ratios []float64
		for range rounds {
			var sold [2]float64
			for i, m := range markets {
				buyers := crowdAt(m)
				sold[i] = rates(buyers)[0]
				buyers.stop()
			}
			ratios = append(ratios, sold[0]/sold[1])
		}
		b.ReportMetric(100*median(ratios), "%-of-selling-without")
		tilltest.Must(b, backup.Close(b.Context()))
	}
	b.ReportMetric(0, "ns/op")
}

// checkOut has one of a million customers hold 1-5 items, and then pay.
func (m *market) checkOut() bool {
	skus := map[string]bool{}
	for range 1 + rand.IntN(5) {
		skus[shortSKU(rand.IntN(checkoutItems))] = true
	}
	var lines []string
	for sku := range skus {
		lines = append(lines, lineOf(sku))
	}
	hold := fmt.Sprintf(`{"customer": "buyer-%d", "payment": "external", "hold_seconds": 3600, "reference": %q, "lines": [%s]}`,
		rand.IntN(1_000_000), freshName("cart"), strings.Join(lines, ","))
	var order struct{ ID string }
	return m.send("POST", marketPath+"/orders", hold, func(body []byte) { _ = json.Unmarshal(body, &order) }) &&
		m.send("POST", marketPath+"/orders/"+order.ID+"/confirm", `{"payment_reference": "`+freshName("charge")+`"}`, nil)
}
