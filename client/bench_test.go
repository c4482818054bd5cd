package client_test

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

const (
	benchBuyers = 1000
	benchTurn   = 2 * time.Second
)

// BenchmarkPlaceOrder has 1,000 goroutines buy from a server process. Each iteration is a round,
// with a turn with batching and one without. It reports the medians of the rounds.
func BenchmarkPlaceOrder(b *testing.B) {
	for _, durability := range []client.Durability{client.Async, client.Sync} {
		b.Run(string(durability), func(b *testing.B) {
			urls := []string{startProcess(b, tilltest.NewStores(b)).URL()}
			batching, alone := connect(b, client.Config{URLs: urls}), connect(b, client.Config{URLs: urls, DisableBatching: true})
			sellFor(b, batching, durability, benchTurn/4)
			sellFor(b, alone, durability, benchTurn/4) // This opens its connections.

			figures := map[string][]float64{}
			for round := 0; b.Loop(); round++ {
				turns, clients := map[*client.Client]turn{}, []*client.Client{batching, alone}
				if round%2 == 1 { // The ledger grows, so neither always goes first.
					slices.Reverse(clients)
				}
				for _, till := range clients {
					turns[till] = sellFor(b, till, durability, benchTurn)
				}
				with, without := turns[batching], turns[alone]
				for unit, figure := range map[string]float64{
					"ratio":            with.rate / without.rate,
					"batched-orders/s": with.rate, "batched-client-µs/order": with.clientMicros,
					"alone-orders/s": without.rate, "alone-client-µs/order": without.clientMicros,
				} {
					figures[unit] = append(figures[unit], figure)
				}
			}
			for unit, rounds := range figures {
				slices.Sort(rounds)
				b.ReportMetric(rounds[len(rounds)/2], unit)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

type turn struct{ rate, clientMicros float64 }

// sellFor sells in a new shop, and counts the time until the ledger has every order.
func sellFor(b *testing.B, till *client.Client, durability client.Durability, duration time.Duration) turn {
	shop := openShop(b, till, durability, 1e9)
	var sold atomic.Int64
	var buyers sync.WaitGroup
	start, spent := time.Now(), cpuTime(b)
	for buyer := range benchBuyers {
		buyers.Go(func() {
			for order := shoeFor(fmt.Sprint("buyer-", buyer)); time.Since(start) < duration; sold.Add(1) {
				if _, err := shop.PlaceOrder(b.Context(), order); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	buyers.Wait()
	spent = cpuTime(b) - spent
	awaitLedger(b, shop)
	elapsed, orders := time.Since(start), float64(sold.Load())
	wantSold(b, shop, sold.Load())
	return turn{orders / elapsed.Seconds(), float64(spent.Microseconds()) / orders}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	tilltest.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
