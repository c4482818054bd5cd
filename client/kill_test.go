package client_test

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
	"till/internal/stack"
)

func startProcess(t testing.TB, stores *tilltest.Stores) *stack.Till {
	t.Helper()
	server := must(stack.StartTill(t.Context(), stack.TillOptions{
		Binary: tilltest.Binary(t), RedisURL: stores.Redis.URL(), PostgresURL: stores.PostgresURL, AdminKey: tilltest.AdminKey,
	}))(t)
	t.Cleanup(server.Kill)
	return server
}

func awaitLedger(t testing.TB, shop *client.ShopClient) {
	t.Helper()
	tilltest.Eventually(t, "the ledger has all that Redis decided", func() bool {
		status := must(shop.Get(t.Context()))(t).Status
		return status.DecidedBy == client.DecidedByRedis && status.OutboxLag == 0
	})
}

func TestEveryCallIsInTheLedgerOnceThoughServersAndRedisAreKilled(t *testing.T) {
	t.Parallel()
	for _, durability := range []client.Durability{client.Sync, client.Async} {
		t.Run(string(durability), func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			servers := []*stack.Till{startProcess(t, stores), startProcess(t, stores)}
			var retries atomic.Int64
			shop := openShop(t, connect(t, client.Config{
				URLs: []string{servers[0].URL(), servers[1].URL()}, OnRetry: func(error, time.Duration) { retries.Add(1) },
			}), durability, 1e9)
			sale := startSale(t, shop)

			for _, server := range servers { // The client is on one, and then on the other.
				sale.awaitMore()
				server.Kill()
				sale.awaitMore()
				tilltest.Must(t, server.Restart(t.Context()))
			}
			sale.awaitMore()
			tilltest.Must(t, stores.Redis.Restart(t.Context()))
			sale.awaitMore()
			servers[0].Kill()
			servers[1].Kill()
			if stores.Redis.Kill(); durability == client.Sync {
				tilltest.Must(t, stores.Redis.Wipe())
			}
			tilltest.Must(t, stores.Redis.Restart(t.Context()))
			tilltest.Must(t, servers[0].Restart(t.Context()))
			sale.awaitMore()
			answered := sale.stop()

			awaitLedger(t, shop)
			booked := map[string]string{}
			for _, event := range collect(t, shop.Events(t.Context(), client.EventQuery{After: 1})) {
				order := must(event.Order())(t)
				if booked[order.Reference] != "" {
					t.Errorf("call %s is in the ledger twice", order.Reference)
				}
				booked[order.Reference] = order.ID
			}
			if !maps.Equal(booked, answered) {
				t.Errorf("the ledger's %d orders are not those of the %d calls", len(booked), len(answered))
			}
			wantSold(t, shop, int64(len(answered)))
			want(t, "differences", must(shop.Audit(t.Context()))(t).Differences, []string{})
			want(t, "the faults caused retries", retries.Load() > 0, true)
		})
	}
}

// A sale is buyers who call PlaceOrder once for each order, with no key, and must never see an error.
type sale struct {
	t      *testing.T
	stop   func() map[string]string
	mu     sync.Mutex
	orders map[string]string // The id that each call was told, by its reference.
}

func startSale(t *testing.T, shop *client.ShopClient) *sale {
	s := &sale{t: t, orders: map[string]string{}}
	selling, stop := context.WithCancel(t.Context())
	var buyers sync.WaitGroup
	for buyer := range 8 * client.MaxFlights {
		buyers.Go(func() {
			for i := 0; selling.Err() == nil; i++ {
				order := shoeFor("ana")
				order.Reference = fmt.Sprint(buyer, "-", i)
				placed, err := shop.PlaceOrder(t.Context(), order)
				if err != nil {
					t.Errorf("call %s: %v", order.Reference, err)
					return
				}
				s.mu.Lock()
				s.orders[order.Reference] = placed.ID
				s.mu.Unlock()
			}
		})
	}
	s.stop = func() map[string]string {
		stop()
		buyers.Wait()
		return s.orders
	}
	t.Cleanup(buyers.Wait)
	return s
}

func (s *sale) sold() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.orders)
}

func (s *sale) awaitMore() {
	s.t.Helper()
	enough := s.sold() + 200
	tilltest.Eventually(s.t, "the sale goes on", func() bool { return s.sold() >= enough })
}
