package delivery_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"till/client"
	"till/internal/service"
	"till/internal/service/tilltest"
	"till/internal/stack"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

type object = map[string]any

type event struct {
	Seq  int64          `json:"seq"`
	Type string         `json:"type"`
	Data jsontext.Value `json:"data"`
}

// A store is a shop that sells tea, reached through some server. Its first event is that item's.
type store struct {
	t    testing.TB
	till *client.Client
	id   string
}

const teaStock = 1_000_000_000

func openStore(t testing.TB, till *client.Client, id string) *store {
	t.Helper()
	s := &store{t, till, id}
	s.do(http.MethodPut, "", object{"durability": "async"}, nil)
	s.do(http.MethodPut, "", object{"name": "Tea", "price": 10, "initial_stock": teaStock}, nil, "items", "tea")
	return s
}

func allowPrivate(config *service.Config) { config.WebhooksAllowPrivate = true }

// serve starts a server in this process, with the store "cafe".
func serve(t *testing.T) (*tilltest.Stores, *tilltest.Server, *store) {
	t.Helper()
	stores := tilltest.NewStores(t)
	server := stores.Serve(t, allowPrivate)
	return stores, server, openStore(t, server.Client, "cafe")
}

// serveProcess starts `till serve`.
func serveProcess(t testing.TB, stores *tilltest.Stores) (*stack.Till, *client.Client) {
	t.Helper()
	server, err := stack.StartTill(t.Context(), stack.TillOptions{
		Binary: tilltest.Binary(t), RedisURL: stores.Redis.URL(), PostgresURL: stores.PostgresURL,
		AdminKey: tilltest.AdminKey, Args: []string{"--webhooks-allow-private"},
	})
	tilltest.Must(t, err)
	t.Cleanup(server.Kill)
	return server, tilltest.NewClient(t, tilltest.AdminKey, server.URL())
}

func (s *store) do(method, key string, body, out any, path ...string) {
	s.t.Helper()
	tilltest.Must(s.t, s.till.Do(s.t.Context(), client.Request{Method: method, Path: client.ShopPath(s.id, path...), IdempotencyKey: key, Body: body}, out))
}

func teaOrder(reference string) object {
	return object{"customer": "아나", "payment": "external", "reference": reference, "lines": []object{{"sku": "tea", "quantity": 1}}}
}

// sell places the orders numbered from first to last, many at a time.
func (s *store) sell(first, last int) error {
	buyers, ctx := errgroup.WithContext(s.t.Context())
	buyers.SetLimit(64)
	for n := first; n <= last; n++ {
		buyers.Go(func() error {
			key := fmt.Sprint("order-", n)
			return s.till.Do(ctx, client.Request{Method: http.MethodPost, Path: client.ShopPath(s.id, "orders"), IdempotencyKey: key, Body: teaOrder(key)}, nil)
		})
	}
	return buyers.Wait()
}

func (s *store) mustSell(first, last int) {
	s.t.Helper()
	tilltest.Must(s.t, s.sell(first, last))
}

// head returns the last event's seq, once the ledger has every confirmed write.
func (s *store) head() int64 {
	s.t.Helper()
	var shop client.Shop
	tilltest.Eventually(s.t, "the outbox is empty", func() bool {
		s.do(http.MethodGet, "", nil, &shop)
		return shop.Status.DecidedBy == "redis" && shop.Status.OutboxLag == 0
	})
	return shop.Status.Seq
}

func (s *store) page(ctx context.Context, after, limit, wait int) ([]jsontext.Value, error) {
	var page struct {
		Data []jsontext.Value `json:"data"`
	}
	err := s.till.WithoutRetries().Do(ctx, client.Request{Method: http.MethodGet, Path: client.ShopPath(s.id, "events"), Query: url.Values{
		"after": {strconv.Itoa(after)}, "limit": {strconv.Itoa(limit)}, "wait": {strconv.Itoa(wait)},
	}}, &page)
	return page.Data, err
}

// feed returns every event as the feed words it.
func (s *store) feed() (events []string) {
	s.t.Helper()
	for head := s.head(); int64(len(events)) < head; {
		page, err := s.page(s.t.Context(), len(events), 1000, 5)
		tilltest.Must(s.t, err)
		for _, value := range page {
			events = append(events, string(value))
		}
	}
	return events
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	tilltest.Must(t, json.Unmarshal([]byte(text), &value))
	return value
}

// progress waits for a count to reach a goal, however slowly, as long as it keeps rising.
func progress(t testing.TB, what string, goal int, count func() int) {
	t.Helper()
	for reached := count(); reached < goal; reached = count() {
		tilltest.Eventually(t, fmt.Sprintf("%s pass %d of %d", what, reached, goal), func() bool { return count() > reached })
	}
}
