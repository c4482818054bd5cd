package server_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/valyala/fasthttp"
	"golang.org/x/sync/errgroup"

	"till/internal/service/tilltest"
)

type crowdAnswer struct {
	status int
	body   string
}

// crowd places n orders, a few hundred at a time and on alternate servers. It skips the checks
// against openapi.yaml, which would cost more than the orders, and repeats a request after a 503.
func (s *store) crowd(n int, order func(i int) (key, body string)) []crowdAnswer {
	s.t.Helper()
	const atOnce, attempts = 256, 5
	var (
		answers = make([]crowdAnswer, n)
		client  fasthttp.Client
		buyers  errgroup.Group
	)
	defer client.CloseIdleConnections()
	for first := range atOnce {
		buyers.Go(func() error {
			var (
				request  fasthttp.Request
				response fasthttp.Response
			)
			request.SetRequestURI(s.servers[first%2].URL() + s.path("/orders"))
			request.Header.SetMethod(http.MethodPost)
			request.Header.Set("Authorization", "Bearer "+tilltest.AdminKey)
			for i := first; i < n; i += atOnce {
				key, body := order(i)
				request.Header.Set("Idempotency-Key", key)
				request.SetBodyString(body)
				for range attempts {
					if err := client.DoTimeout(&request, &response, tilltest.Patience); err != nil {
						return err
					}
					if response.StatusCode() != http.StatusServiceUnavailable {
						break
					}
				}
				answers[i] = crowdAnswer{response.StatusCode(), string(response.Body())}
			}
			return nil
		})
	}
	tilltest.Must(s.t, buyers.Wait())
	return answers
}

// Ten buyers want each unit. The test runs alone, so that it starves no other.
func TestBuyersWhoEachAskTwiceGetExactlyTheStock(t *testing.T) {
	for d, buyers := range map[decider]int{asyncInRedis: 10_000, syncInRedis: 1000, syncInLedger: 1000} {
		t.Run(d.name, func(t *testing.T) {
			units := buyers / 10
			s := newStore(t, borrowFleet(t, d, noon), d, `{}`)
			s.item("shoe", fmt.Sprintf(`{"initial_stock": %d}`, units))
			soldOut := string(s.order("greedy", line("shoe", units+1)).Want(409, refusal("sold_out")).Body)

			answers := s.crowd(2*buyers, func(i int) (key, body string) {
				buyer := fmt.Sprint("buyer-", i/2)
				return buyer, `{"customer": "` + buyer + `", "lines": [{"sku": "shoe", "quantity": 1}], "payment": "external"}`
			})

			won := map[string]bool{}
			for i := 0; i < len(answers); i += 2 {
				switch one, other := answers[i], answers[i+1]; {
				case one != other:
					t.Fatalf("buyer %d was told both %v and %v", i/2, one, other)
				case one.status == 201:
					won[one.body] = true
				case one.body != soldOut:
					t.Fatalf("buyer %d was told %v", i/2, one)
				}
			}
			wantSame(t, "winners", len(won), units)
			s.wantStock("shoe", 0, 0, units)
			s.get("/sales").Want(200, fmt.Sprintf(`{"data": [{"orders": %d, "total": %d}]}`, units, 20*units))
			recorded := map[string]bool{}
			for _, order := range s.sql(t, `
				SELECT data::text FROM till.events JOIN till.shops ON number = shop WHERE id = $1 AND order_id IS NOT NULL`, s.id) {
				recorded[order] = true
			}
			wantSame(t, "orders in the ledger", recorded, won)
			s.wantSoundBooks()
		})
	}
}
