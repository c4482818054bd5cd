package strain_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

// BenchmarkSellingBesideReaders has 256 buyers order throughout. Each iteration is a second without
// readers and a second with 64, and kept-% is the median ratio of the two.
func BenchmarkSellingBesideReaders(b *testing.B) {
	for _, durability := range []string{"async", "sync"} {
		b.Run(durability, func(b *testing.B) {
			m := openMarket(b, tilltest.NewStores(b), durability, shortSKU)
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
	for _, lists := range [][]string{{"orders"}, {"events"}, {"items"}, {"ranking"}, {"orders", "events", "items"}} {
		b.Run(strings.Join(lists, "+"), func(b *testing.B) {
			m := openMarket(b, tilltest.NewStores(b), "async", longSKU)
			for range 300 {
				m.buy(largestLines(0))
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
				peak = max(peak, peakMemory(ctx, b, m.Pid()))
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
