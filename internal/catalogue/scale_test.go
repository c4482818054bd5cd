package catalogue

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sync/errgroup"

	"till/internal/service/tilltest"
	"till/internal/stack"
	"till/shop"
	"till/shop/plan"
)

func manyItems(rows int) string {
	var text strings.Builder
	text.WriteString("SKU;Name;Price;Stock;Product\n")
	for i := range rows {
		fmt.Fprintf(&text, "sku-%d;상품 number %d;12.500;100;product-%d\n", i, i, i/10)
	}
	return text.String()
}

// tillCommand returns a function that prepares a run of the real binary against the server.
func tillCommand(b *testing.B, srv *tilltest.Server) func(args ...string) *exec.Cmd {
	binary, err := stack.BuildTill(b.Context(), b.TempDir())
	tilltest.Must(b, err)
	return func(args ...string) *exec.Cmd {
		return exec.CommandContext(b.Context(), binary, append(args, "--url", srv.URL(), "--admin-key", tilltest.AdminKey)...)
	}
}

// BenchmarkExportOrders reports the peak resident memory of till export orders.
func BenchmarkExportOrders(b *testing.B) {
	srv := tilltest.NewStores(b).Serve(b)
	till, s := tillCommand(b, srv), newShop(b, srv, "sale")
	s.mustImport("sku,name,price,unlimited\ntea,Tea,450,true", 1, 0, 0)
	placed := 0
	for _, orders := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("orders=", orders), func(b *testing.B) {
			placeOrders(b, s, placed, orders)
			placed = orders
			var peak uint64
			for b.Loop() {
				lines, resident := countLines(b, till("export", "orders", "--shop", s.id))
				if peak = max(peak, resident); lines != orders+1 {
					b.Fatalf("%d lines for %d orders", lines, orders)
				}
			}
			b.ReportMetric(float64(peak)/1e6, "peak-MB")
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/export")
		})
	}
}

func placeOrders(b *testing.B, s *testShop, from, to int) {
	target, err := s.srv.Engine.Shop(b.Context(), s.id)
	tilltest.Must(b, err)
	var next atomic.Int64
	next.Store(int64(from))
	var buyers errgroup.Group
	for range 256 {
		buyers.Go(func() error {
			for n := next.Add(1); n <= int64(to); n = next.Add(1) {
				customer := fmt.Sprint("customer-", n)
				order := &plan.PlaceOrder{Buyer: plan.Buyer{ID: uuid.Must(uuid.NewV7()), Customer: customer}, Payment: shop.External, Lines: []shop.Quantity{{SKU: "tea", Quantity: 1}}}
				if _, err := target.Do(b.Context(), plan.Keyed(customer, order)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	tilltest.Must(b, buyers.Wait())
	tilltest.Eventually(b, "the ledger has them", func() bool { return target.Status(b.Context()).OutboxLag == 0 })
}

// countLines samples the command's memory at every page of orders. Its rusage would not do:
// Linux starts that at the peak of the parent.
func countLines(b *testing.B, cmd *exec.Cmd) (lines int, peak uint64) {
	cmd.Stderr = os.Stderr
	output, err := cmd.StdoutPipe()
	tilltest.Must(b, err)
	tilltest.Must(b, cmd.Start())
	running := process.Process{Pid: int32(cmd.Process.Pid)}
	for scanner := bufio.NewScanner(output); scanner.Scan(); lines++ {
		if lines%500 == 0 {
			memory, err := running.MemoryInfo()
			if err == nil { // It may have ended.
				peak = max(peak, memory.RSS)
			}
		}
	}
	tilltest.Must(b, cmd.Wait())
	return lines, peak
}
