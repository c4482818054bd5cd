package traffic

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/sync/errgroup"

	"till/client"
)

const (
	busySKU       = "shoe"
	busyStock     = 1_000_000_000
	buyersOfAShop = 2
	// busyPause follows a failure, as it would in a client.
	busyPause = 10 * time.Millisecond
)

// BusyShops are sync shops that each sell one item flat out, to two buyers. The servers have half of the shops each.
type BusyShops struct {
	service Service
	client  *client.Client
	shops   []*busyShop
}

type busyShop struct {
	id string

	mu        sync.Mutex
	confirmed int64
	last      time.Time
	pause     time.Duration
}

// OpenBusyShops creates so many, which may be none.
func OpenBusyShops(ctx context.Context, service Service, count int) (*BusyShops, error) {
	clients, err := service.connect(service.Key)
	if err != nil {
		return nil, err
	}
	b := &BusyShops{service: service, client: clients[0]}
	for i := range count {
		b.shops = append(b.shops, &busyShop{id: fmt.Sprint("busy-", i)})
	}
	return b, b.each(func(s *busyShop) error {
		if _, err := b.client.Shop(s.id).Create(ctx, client.ShopSettings{}); err != nil {
			return err
		}
		_, err := b.client.Shop(s.id).SaveItem(ctx, busySKU, client.ItemDefinition{Name: busySKU, Price: 1, InitialStock: busyStock})
		return err
	})
}

func (b *BusyShops) each(do func(*busyShop) error) error {
	var all errgroup.Group
	all.SetLimit(readers)
	for _, s := range b.shops {
		all.Go(func() error { return do(s) })
	}
	return all.Wait()
}

// Drive buys until ctx ends, and then sees each buyer's last order through. It uses fasthttp, so that most of
// the machine is left to till.
func (b *BusyShops) Drive(ctx context.Context) {
	connections := &fasthttp.Client{MaxConnsPerHost: buyersOfAShop * len(b.shops)}
	defer connections.CloseIdleConnections()
	var buyers sync.WaitGroup
	for i, s := range b.shops {
		url := b.service.URLs[i%len(b.service.URLs)]
		for buyer := range buyersOfAShop {
			buyers.Go(func() {
				var request fasthttp.Request
				request.SetRequestURI(url + client.ShopPath(s.id, "orders"))
				request.Header.SetMethod(http.MethodPost)
				request.Header.Set("Authorization", "Bearer "+b.service.Key)
				for order := 0; ctx.Err() == nil; order++ {
					request.Header.Set("Idempotency-Key", fmt.Sprint(buyer, "-", order))
					request.SetBodyString(fmt.Sprintf(`{"customer":"%d-%d","payment":"external","lines":[{"sku":%q,"quantity":1}]}`, buyer, order, busySKU))
					s.buy(connections, &request)
				}
			})
		}
	}
	buyers.Wait()
}

// buy sends an order until it is confirmed, within reason.
func (s *busyShop) buy(connections *fasthttp.Client, request *fasthttp.Request) {
	var response fasthttp.Response
	for began := time.Now(); time.Since(began) < settleTimeout; time.Sleep(busyPause) {
		if err := connections.DoTimeout(request, &response, callTimeout); err == nil && response.StatusCode() == http.StatusCreated {
			s.noteSale()
			return
		}
	}
}

func (s *busyShop) noteSale() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.confirmed++; s.confirmed > 1 {
		s.pause = max(s.pause, time.Since(s.last))
	}
	s.last = time.Now()
}

// Check fails unless each shop has sold just what it confirmed.
func (b *BusyShops) Check(ctx context.Context) error {
	return b.each(func(s *busyShop) error {
		item, err := b.client.Shop(s.id).Item(ctx, busySKU)
		if err == nil && (item.Sold != s.confirmed || item.Sold == 0) {
			err = fmt.Errorf("%s has confirmed %d orders, and sold %d", s.id, s.confirmed, item.Sold)
		}
		return err
	})
}

// Confirmed counts the orders of all.
func (b *BusyShops) Confirmed() (orders int) {
	for _, s := range b.shops {
		orders += int(s.confirmed)
	}
	return orders
}

// LongestPause returns the longest time between two sales of any one.
func (b *BusyShops) LongestPause() (longest time.Duration) {
	for _, s := range b.shops {
		longest = max(longest, s.pause)
	}
	return longest
}
