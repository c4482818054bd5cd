package server_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/valyala/fasthttp"

	"till/service/tilltest"
	"till/stack"
)

const marketPath = "/v1/shops/market"

// A market is a server process, with a shop that has sold each of its 1,000 items.
type market struct {
	*stack.Till
	b    *testing.B
	http *fasthttp.Client
}

func openMarket(b *testing.B, durability string, sku func(int) string) *market {
	stores := tilltest.NewStores(b)
	till, err := stack.StartTill(b.Context(), stack.TillOptions{
		Binary: tilltest.Binary(b), RedisURL: stores.Redis.URL(), PostgresURL: stores.PostgresURL, AdminKey: tilltest.AdminKey,
	})
	tilltest.Must(b, err)
	b.Cleanup(till.Kill)
	m := &market{Till: till, b: b, http: &fasthttp.Client{MaxConnsPerHost: 1024}}
	m.send("PUT", marketPath, `{"durability": "`+durability+`"}`, nil)
	for i := range 1000 {
		m.send("PUT", marketPath+"/items/"+sku(i), `{"name": "`+sku(i)+sku(i)+`", "price": 1, "unlimited": true}`, nil)
		m.buy(lineOf(sku(i)))
	}
	return m
}

// send reports whether a request succeeded. Any failure but a 503 fails the benchmark.
func (m *market) send(method, path, body string, seen func([]byte)) bool {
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
	if status := response.StatusCode(); err != nil || status >= 300 && status != 503 {
		m.b.Errorf("%s %s: %v %s", method, path, err, response.Body())
	}
	if seen != nil {
		seen(response.Body())
	}
	return err == nil && response.StatusCode() < 300
}

func (m *market) buy(lines string) bool {
	return m.send("POST", marketPath+"/orders", cartOf(lines), nil)
}

func lineOf(sku string) string { return asJSON(line(sku, 1)) }

func cartOf(lines string) string {
	return `{"customer": "` + freshName("buyer") + `", "payment": "external", "lines": [` + lines + `]}`
}

// A throng is clients that each repeat a request flat out.
type throng struct {
	served, refused atomic.Int64
	stop            func()
}

func startThrong(clients int, request func() bool) *throng {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	t := &throng{stop: func() { cancel(); running.Wait() }}
	for range clients {
		running.Go(func() {
			for ctx.Err() == nil {
				if request() {
					t.served.Add(1)
				} else {
					t.refused.Add(1)
				}
			}
		})
	}
	return t
}

// rates lets the throngs settle, and returns how many requests of each are served in a second.
func rates(throngs ...*throng) []float64 {
	time.Sleep(300 * time.Millisecond)
	began, served := time.Now(), make([]float64, len(throngs))
	for i, t := range throngs {
		served[i] = float64(t.served.Load())
	}
	time.Sleep(time.Second)
	for i, t := range throngs {
		served[i] = (float64(t.served.Load()) - served[i]) / time.Since(began).Seconds()
	}
	return served
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkSellingBesideReaders has 256 buyers order throughout. Each iteration is a second without
// readers and a second with 64, and kept-% is the median ratio of the two.
func BenchmarkSellingBesideReaders(b *testing.B) {
	for _, durability := range []string{"async", "sync"} {
		b.Run(durability, func(b *testing.B) {
			m := openMarket(b, durability, func(i int) string { return fmt.Sprint("sku-", i) })
			hot := lineOf("sku-0")
			for _, read := range m.reads() {
				b.Run(read.name, func(b *testing.B) {
					buyers := startThrong(256, func() bool { return m.buy(hot) })
					defer buyers.stop()
					var kept, reads, refused []float64
					for b.Loop() {
						alone := rates(buyers)[0]
						readers := startThrong(64, func() bool { return m.send("GET", read.path(), "", nil) })
						beside := rates(buyers, readers)
						readers.stop()
						kept, reads = append(kept, 100*beside[0]/alone), append(reads, beside[1])
						refused = append(refused, float64(readers.refused.Load()))
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(median(kept), "kept-%")
					b.ReportMetric(median(reads), "reads/s")
					b.ReportMetric(median(refused), "reads-refused")
				})
			}
		})
	}
}

type marketRead struct {
	name string
	path func() string
}

// reads has the dearest form of each read that a shop of this size offers. Limits vary where a
// cache would otherwise answer.
func (m *market) reads() []marketRead {
	var order string
	m.send("POST", marketPath+"/orders", cartOf(lineOf("sku-0")), func(body []byte) {
		_, after, _ := strings.Cut(string(body), `"id":"`)
		order, _, _ = strings.Cut(after, `"`)
	})
	fixed := func(path string) func() string { return func() string { return path } }
	var turn atomic.Int64
	return []marketRead{
		{"ranking-10", fixed(marketPath + "/ranking")},
		{"ranking-100", fixed(marketPath + "/ranking?limit=100")},
		{"ranking-1000", fixed(marketPath + "/ranking?limit=1000")},
		{"ranking-of-dates", fixed(marketPath + "/ranking?from=2000-01-01&to=2999-01-01")},
		{"orders-100", fixed(marketPath + "/orders")},
		{"orders-1000", fixed(marketPath + "/orders?limit=1000")},
		{"orders-of-customer", fixed(marketPath + "/orders?customer=nobody")},
		{"events-1000", fixed(marketPath + "/events?limit=1000")},
		{"items-100", fixed(marketPath + "/items")},
		{"items-1000", fixed(marketPath + "/items?limit=1000")},
		{"items-uncached", func() string { return fmt.Sprint(marketPath, "/items?limit=", 1000-turn.Add(1)%200) }},
		{"sales", fixed(marketPath + "/sales")},
		{"item", fixed(marketPath + "/items/sku-0")},
		{"customer", fixed(marketPath + "/customers/ana")},
		{"order", fixed(marketPath + "/orders/" + order)},
		{"shop", fixed(marketPath)},
		{"shops", fixed("/v1/shops")},
		{"webhooks", fixed(marketPath + "/webhooks")},
		{"keys", fixed(marketPath + "/keys")},
		{"orphans", fixed(marketPath + "/orphans")},
		{"status", fixed("/v1/status")},
		{"metrics", fixed("/metrics")},
		{"openapi", fixed("/openapi.yaml")},
		{"healthz", fixed("/healthz")},
	}
}

// BenchmarkSlowReaders reports the server's peak memory while 300 clients ask for the largest
// pages, read no further than the headers, and ask again whenever they are refused.
func BenchmarkSlowReaders(b *testing.B) {
	sku := func(i int) string { return fmt.Sprintf("%0128d", i) }
	for _, lists := range [][]string{{"orders"}, {"events"}, {"items"}, {"ranking"}, {"orders", "events", "items"}} {
		b.Run(strings.Join(lists, "+"), func(b *testing.B) {
			m := openMarket(b, "async", sku)
			var lines []string
			for i := range 100 {
				lines = append(lines, lineOf(sku(i)))
			}
			for range 300 {
				m.buy(strings.Join(lines, ","))
			}
			m.send("GET", marketPath+"/orders", "", nil)        // Waits for the ledger.
			after := map[string]string{"events": "&after=2000"} // Where the large carts begin.
			var peak uint64
			var asked atomic.Int64
			for b.Loop() {
				ctx, cancel := context.WithTimeout(b.Context(), 12*time.Second)
				readers := startThrong(300, func() bool {
					turn := int(asked.Add(1))
					list := lists[turn%len(lists)]
					return m.stall(ctx, fmt.Sprint(marketPath, "/", list, "?limit=", 1000-turn%300, after[list]))
				})
				peak = max(peak, m.peakMemory(ctx))
				readers.stop()
				cancel()
				b.ReportMetric(float64(readers.served.Load()), "pages-begun")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(peak)/1e6, "peak-MB")
		})
	}
}

// stall leaves a page unread until ctx ends, or waits a second if it is refused.
func (m *market) stall(ctx context.Context, path string) bool {
	connection, err := (&net.Dialer{Control: likeEthernet}).DialContext(ctx, "tcp", m.Addr())
	if err != nil {
		return false
	}
	defer connection.Close()
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	_, _ = io.WriteString(connection, "GET "+path+" HTTP/1.1\r\nHost: till\r\nAuthorization: Bearer "+tilltest.AdminKey+"\r\n\r\n")
	status, _ := bufio.NewReader(connection).ReadString('\n')
	if !strings.Contains(status, " 200 ") {
		time.Sleep(time.Second)
		return false
	}
	<-ctx.Done()
	return true
}

// likeEthernet keeps segments small. For loopback's own, the kernel would buffer a whole page.
func likeEthernet(_, _ string, socket syscall.RawConn) error {
	return socket.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, 1460) })
}

func (m *market) peakMemory(ctx context.Context) (peak uint64) {
	server := process.Process{Pid: int32(m.Pid())}
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		memory, err := server.MemoryInfo()
		tilltest.Must(m.b, err)
		peak = max(peak, memory.RSS)
	}
	return peak
}
