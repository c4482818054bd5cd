package recovery_test

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"till/internal/engine"
	"till/internal/engine/supervisor"
	"till/internal/service/tilltest"
	"till/shop"
	"till/shop/plan"
)

// BenchmarkRebuild rebuilds a sync shop with a tenth as many customers as keys, while it sells.
func BenchmarkRebuild(b *testing.B) {
	for _, keys := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(keys, " keys"), func(b *testing.B) {
			server := tilltest.NewStores(b).Serve(b)
			stall := server.OpenStall(b, `{"durability": "sync"}`)
			s, err := server.Engine.Shop(b.Context(), stall.ID)
			must(b, err)
			fill(b, s, keys)

			var pause, heap atomic.Int64
			var watching sync.WaitGroup
			done := make(chan struct{})
			runtime.GC()
			watching.Go(func() {
				live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
				for i := 0; ; i++ {
					started := time.Now()
					if _, err := s.Do(b.Context(), plan.Keyed(fmt.Sprint("during ", i), order(i%100))); err != nil {
						b.Error(err)
					}
					metrics.Read(live)
					pause.Store(max(pause.Load(), time.Since(started).Milliseconds()))
					heap.Store(max(heap.Load(), int64(live[0].Value.Uint64())))
					select {
					case <-done:
						return
					case <-time.After(2 * time.Millisecond):
					}
				}
			})
			for b.Loop() {
				must(b, s.Rebuild(b.Context(), supervisor.Rebuild{}))
			}
			close(done)
			watching.Wait()
			b.ReportMetric(float64(pause.Load()), "ms/longest-order")
			b.ReportMetric(float64(heap.Load())/(1<<20), "MB/peak-live-heap")
			stall.Call("POST", "/audit", "", "").Want(200, `{"differences": []}`)
		})
	}
}

func order(customer int) plan.KeyedCommand {
	return &plan.PlaceOrder{
		Buyer: plan.Buyer{ID: uuid.Must(uuid.NewV7()), Customer: fmt.Sprint("customer-", customer)}, Payment: shop.Points,
		Lines: []shop.Quantity{{SKU: "shoe", Quantity: 1}},
	}
}

func fill(b *testing.B, s *engine.Shop, keys int) {
	const workers = 1000 // It divides the number of customers, so each is topped up before it buys.
	customers := keys / 10
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() (err error) {
			for i := worker; i < keys && err == nil; i += workers {
				command := order(i % customers)
				if i < customers {
					command = &plan.AdjustPoints{Customer: fmt.Sprint("customer-", i), Amount: shop.MaxAmount}
				}
				_, err = s.Do(b.Context(), plan.Keyed(fmt.Sprint(i), command))
			}
			return err
		})
	}
	must(b, group.Wait())
}
