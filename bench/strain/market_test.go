package strain_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/valyala/fasthttp"

	"till/internal/service/tilltest"
	"till/internal/stack"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

const marketPath = "/v1/shops/market"

// A market is a server process, and a quick way to call it.
type market struct {
	*stack.Till
	b    *testing.B
	http *fasthttp.Client
}

func startMarket(b *testing.B, stores *tilltest.Stores, binary string) *market {
	return startMarketAt(b, stores.Redis.URL(), stores.PostgresURL, binary)
}

func startMarketAt(b *testing.B, redisURL, postgresURL, binary string) *market {
	till, err := stack.StartTill(b.Context(), stack.TillOptions{
		Binary: binary, RedisURL: redisURL, PostgresURL: postgresURL, AdminKey: tilltest.AdminKey,
	})
	tilltest.Must(b, err)
	b.Cleanup(till.Kill)
	return &market{Till: till, b: b, http: &fasthttp.Client{MaxConnsPerHost: 1024}}
}

// openMarket starts this build, with a shop that has sold each of its 1,000 items.
func openMarket(b *testing.B, stores *tilltest.Stores, durability string, sku func(int) string) *market {
	m := startMarket(b, stores, tilltest.Binary(b))
	m.send("PUT", marketPath, `{"durability": "`+durability+`"}`, nil)
	for i := range 1000 {
		m.send("PUT", marketPath+"/items/"+sku(i), `{"name": "`+sku(i)+sku(i)+`", "price": 1, "unlimited": true}`, nil)
		m.buy(lineOf(sku(i)))
	}
	return m
}

// openShop adds a shop that sells shortSKU(0).
func (m *market) openShop(path, durability string) {
	m.send("PUT", path, `{"durability": "`+durability+`"}`, nil)
	m.send("PUT", path+"/items/"+shortSKU(0), `{"name": "Shoe", "price": 1, "initial_stock": 100000000}`, nil)
}

// send reports whether a request succeeded. Any failure but a 503 fails the benchmark.
func (m *market) send(method, path, body string, seen func([]byte)) bool {
	return m.exchange(method, path, body, func(status int) bool { return status < 300 }, seen)
}

// expect is send for a request that must get one status, which may be a refusal.
func (m *market) expect(want int, method, path, body string) bool {
	return m.exchange(method, path, body, func(status int) bool { return status == want }, nil)
}

// read decodes a GET, which it repeats after a 503.
func (m *market) read(path string, into any) {
	var answer []byte
	tilltest.Eventually(m.b, path+" is read", func() bool {
		return m.send("GET", path, "", func(body []byte) { answer = bytes.Clone(body) })
	})
	tilltest.Must(m.b, json.Unmarshal(answer, into))
}

func (m *market) exchange(method, path, body string, wanted func(status int) bool, seen func([]byte)) bool {
	request, response := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	defer fasthttp.ReleaseRequest(request)
	defer fasthttp.ReleaseResponse(response)
	request.SetRequestURI(m.URL() + path)
	request.Header.SetMethod(method)
	request.Header.Set("Authorization", "Bearer "+tilltest.AdminKey)
	if request.SetBodyString(body); method == "POST" {
		request.Header.Set("Idempotency-Key", freshName("key"))
	}
	err := m.http.DoTimeout(request, response, tilltest.Patience)
	if status := response.StatusCode(); err != nil || !wanted(status) && status != 503 {
		m.b.Errorf("%s %s: %v %s", method, path, err, response.Body())
	}
	if seen != nil {
		seen(response.Body())
	}
	return err == nil && wanted(response.StatusCode())
}

func (m *market) buy(lines string) bool {
	return m.send("POST", marketPath+"/orders", cartOf(lines), nil)
}

// sell places at least so many orders, each for a new customer, and waits until the ledger has them.
func (m *market) sell(orders int64) (sold int64) {
	var left atomic.Int64
	left.Store(orders)
	hot := lineOf(shortSKU(0))
	waitForAll(256, func() {
		for left.Load() > 0 && !m.b.Failed() {
			if m.buy(hot) {
				left.Add(-1)
			}
		}
	})
	m.awaitRedis()
	return orders - left.Load()
}

// awaitRedis waits until Redis decides and the ledger has caught up.
func (m *market) awaitRedis() { m.awaitRedisOf(marketPath) }

func (m *market) awaitRedisOf(shopPath string) {
	tilltest.Eventually(m.b, "Redis decides, with no lag", func() bool { return m.isSettled(shopPath) })
}

func (m *market) isSettled(shopPath string) (settled bool) {
	m.send("GET", shopPath, "", func(body []byte) {
		settled = strings.Contains(string(body), `"decided_by":"redis"`) && strings.Contains(string(body), `"outbox_lag":0`)
	})
	return settled
}

var lastName atomic.Int64

func freshName(prefix string) string { return fmt.Sprint(prefix, "-", lastName.Add(1)) }

func shortSKU(i int) string { return fmt.Sprint("sku-", i) }

func longSKU(i int) string { return fmt.Sprintf("%0128d", i) }

func lineOf(sku string) string { return `{"sku": "` + sku + `", "quantity": 1}` }

// largestLines fills a cart with long SKUs, from the given one on.
func largestLines(first int) string {
	lines := make([]string, 100)
	for i := range lines {
		lines[i] = lineOf(longSKU((first + i) % 1000))
	}
	return strings.Join(lines, ",")
}

func cartOf(lines string) string {
	return `{"customer": "` + freshName("buyer") + `", "payment": "external", "lines": [` + lines + `]}`
}
