package strain_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

// BenchmarkImport times till import items into an empty sync shop, on this build and on the release.
func BenchmarkImport(b *testing.B) {
	const rows = 100_000
	var text strings.Builder
	text.WriteString("SKU;Name;Price;Stock;Product\n")
	for i := range rows {
		fmt.Fprintf(&text, "book-%d;책 number %d;12.500;100;series-%d\n", i, i, i/10)
	}
	file := filepath.Join(b.TempDir(), "items.csv")
	tilltest.Must(b, os.WriteFile(file, []byte(text.String()), 0o600))
	for b.Loop() {
		var seconds [2]float64
		for i, binary := range []string{tilltest.Binary(b), tilltest.ReleasedBinary(b)} {
			m := startMarket(b, tilltest.NewPrivateStores(b), binary)
			m.openShop("/v1/shops/books", "sync")
			began := time.Now()
			said, err := exec.CommandContext(b.Context(), binary, "import", "items", file,
				"--shop", "books", "--url", m.URL(), "--admin-key", tilltest.AdminKey).CombinedOutput()
			if seconds[i] = time.Since(began).Seconds(); err != nil || !strings.Contains(string(said), fmt.Sprintf("\n%d created", rows)) {
				b.Fatalf("%v\n%s", err, said)
			}
		}
		b.ReportMetric(seconds[0], "s")
		b.ReportMetric(seconds[1]/seconds[0], "times-as-fast")
	}
	b.ReportMetric(0, "ns/op")
}
