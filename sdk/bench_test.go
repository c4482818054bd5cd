package sdk_test

import (
	"slices"
	"strconv"
	"testing"

	"till/internal/service/tilltest"
	"till/sdk/nodetest"
)

// BenchmarkPlaceOrder has 1,000 callers in one Node process buy from a server process. Each
// iteration is a round, with a turn with batching and one without. It reports the medians of the
// rounds, and fails if batching does not sell twice as much.
func BenchmarkPlaceOrder(b *testing.B) {
	nodetest.Build(b, "sdk")
	for _, durability := range []string{"async", "sync"} {
		b.Run(durability, func(b *testing.B) {
			env := []string{"TILL_URL=" + startProcess(b, tilltest.NewStores(b)).URL(), "TILL_ADMIN_KEY=" + tilltest.AdminKey}
			rates, modes := map[string][]float64{}, []string{"batched", "alone"}
			var ratios []float64
			for round := 0; b.Loop(); round++ {
				for _, mode := range modes {
					rate, err := strconv.ParseFloat(nodetest.Run(b, clientDir, env, "node", "test/bench.js", durability, mode), 64)
					tilltest.Must(b, err)
					rates[mode] = append(rates[mode], rate)
				}
				ratios = append(ratios, rates["batched"][round]/rates["alone"][round])
				slices.Reverse(modes) // The ledger grows, so neither always goes first.
			}
			for mode, rounds := range rates {
				b.ReportMetric(median(rounds), mode+"-orders/s")
			}
			b.ReportMetric(median(ratios), "ratio")
			b.ReportMetric(0, "ns/op")
			if median(ratios) < 2 {
				b.Errorf("batching sells %.2f times as much, want at least 2", median(ratios))
			}
		})
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
