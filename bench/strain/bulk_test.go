package strain_test

import (
	"bytes"
	"flag"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

var size = flag.Int("size", 1_000_000, "how many orders wait, or have been placed, in the benchmarks of a large shop")

const (
	batchSize    = 500
	batchSenders = 6 // Their orders fit the server's queue.
	longPatience = 10 * time.Minute
)

// placeInBatches places the orders from first up to end, and waits until the ledger has them.
// fields returns an order's JSON without braces or key. seen, if set, gets the answers, several at once.
func (m *market) placeInBatches(first, end int, fields func(n int) string, seen func([]byte)) {
	var batches atomic.Int64
	waitForAll(batchSenders, func() {
		for !m.b.Failed() {
			from := first + batchSize*int(batches.Add(1)-1)
			if from >= end {
				return
			}
			orders := make([]string, min(batchSize, end-from))
			for i := range orders {
				orders[i] = `{"idempotency_key": "` + freshName("key") + `", ` + fields(from+i) + `}`
			}
			m.placeBatch(orders, seen)
		}
	})
	if m.b.Failed() {
		m.b.FailNow()
	}
	m.awaitRedis()
}

// placeBatch repeats a batch for as long as any of it gets a 503.
func (m *market) placeBatch(orders []string, seen func([]byte)) {
	body := `{"orders": [` + strings.Join(orders, ",") + `]}`
	for deadline := time.Now().Add(tilltest.Patience); !m.b.Failed(); time.Sleep(50 * time.Millisecond) {
		var placed bool
		m.send("POST", marketPath+"/orders/batch", body, func(answer []byte) {
			placed = bytes.Count(answer, []byte(`{"status":201,`)) == len(orders)
			switch {
			case placed && seen != nil:
				seen(answer)
			case !placed && (!bytes.Contains(answer, []byte(`"unavailable"`)) || time.Now().After(deadline)):
				m.b.Errorf("a batch was answered %.500s", answer)
			}
		})
		if placed {
			return
		}
	}
}

// shop is for the calls whose own cost does not matter.
func (m *market) shop() *client.ShopClient {
	till, err := client.New(client.Config{URLs: []string{m.URL()}, Key: tilltest.AdminKey, AttemptTimeout: longPatience})
	tilltest.Must(m.b, err)
	return till.Shop("market")
}

func (m *market) secondsToRebuild() float64 {
	began := time.Now()
	_, err := m.shop().Rebuild(m.b.Context(), client.RebuildOptions{})
	tilltest.Must(m.b, err)
	m.awaitRedis()
	return time.Since(began).Seconds()
}

// awaitLong is tilltest.Eventually for work that takes minutes.
func awaitLong(b *testing.B, what string, condition func() bool) {
	for deadline := time.Now().Add(longPatience); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("gave up waiting until %s", what)
		}
	}
}

// show prints a figure as soon as it is known, so that a late failure does not cost the earlier ones.
func show(b *testing.B, value float64, unit string) {
	fmt.Printf("%12.2f %s\n", value, unit)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(value, unit)
}

// rateOf returns how many requests 256 clients get served in a second.
func rateOf(request func() bool) float64 {
	crowd := startThrong(256, request)
	defer crowd.stop()
	return rates(crowd)[0]
}

// inRounds takes two rates in turn, each going first every other time. It returns the median of
// the first, and of its percentage of the second.
func inRounds(of, against func() float64) (rate, percent float64) {
	var all, percents []float64
	for round := range 9 {
		var base float64
		if round%2 == 0 {
			base = against()
		}
		all = append(all, of())
		if round%2 == 1 {
			base = against()
		}
		percents = append(percents, 100*all[round]/base)
	}
	return median(all), median(percents)
}
