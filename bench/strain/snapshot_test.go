package strain_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"till/internal/service/tilltest"
)

// BenchmarkSellingBesideASnapshot has a sync shop sell one item flat out for five minutes, while a snapshot such as
// a backup's stays open. It then sells in turns with a shop on other stores, which have had none.
func BenchmarkSellingBesideASnapshot(b *testing.B) {
	const length, rounds = 5 * time.Minute, 5
	for b.Loop() {
		stores := tilltest.NewPrivateStores(b)
		markets := []*market{startMarket(b, stores, tilltest.Binary(b)), startMarket(b, tilltest.NewPrivateStores(b), tilltest.Binary(b))}
		crowdAt := func(m *market) *throng { return startThrong(256, func() bool { return m.buy(lineOf(shortSKU(0))) }) }
		for _, m := range markets {
			m.openShop(marketPath, "sync")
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
