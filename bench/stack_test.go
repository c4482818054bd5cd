package bench

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"till/bench/internal/report"
	"till/internal/service/tilltest"
)

func hasFinding(r *report.Report, name string) bool {
	return slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Name == name && f.Value.Median > 0 })
}

func wantFinding(t *testing.T, r *report.Report, name string) {
	t.Helper()
	if !hasFinding(r, name) {
		t.Errorf("no %q among %+v", name, r.Findings)
	}
}

func TestOnServersOfItsOwn(t *testing.T) {
	t.Parallel()
	try := func(name string, test func(*testing.T, Options)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := briefOptions()
			o.Binary, o.DataDir = tilltest.Binary(t), t.TempDir()
			test(t, o)
			if left, _ := os.ReadDir(o.DataDir); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}

	try("compare", func(t *testing.T, o Options) {
		chart := filepath.Join(t.TempDir(), "chart.svg")
		o.ReportFile = filepath.Join(t.TempDir(), "report.html")
		tilltest.Must(t, Compare(t.Context(), o, Comparison{Only: []string{"async", "row-lock", "ceiling"}, ChartFile: chart}))
		r := reportIn(t, o)
		wantFinding(t, r, "async against row-lock")
		if async := r.Contenders[0]; async.ScriptMicros <= 0 || len(async.CPUMicros) != 4 || r.Runs[0].Process(report.Server).PeakRSSBytes == 0 {
			t.Errorf("the costs of async: %+v", async)
		}
		for _, path := range []string{chart, o.ReportFile} {
			if text, err := os.ReadFile(path); err != nil || !strings.Contains(string(text), ">row-lock</text>") {
				t.Errorf("%s has no bar for row-lock: %v", path, err)
			}
		}
	})
	try("the checkout's baseline", func(t *testing.T, o Options) {
		tilltest.Must(t, Compare(t.Context(), o, Comparison{Only: []string{"sql-checkout"}}))
		if run := reportIn(t, o).Runs[0]; run.Orders == 0 || !run.BooksChecked {
			t.Errorf("its run: %+v", run)
		}
	})
	try("against the release", func(t *testing.T, o Options) {
		tilltest.Must(t, Compare(t.Context(), o, Comparison{Only: []string{"sync", "sync-no-redis"}, Against: tilltest.ReleasedBinary(t)}))
		r := reportIn(t, o)
		wantFinding(t, r, "sync against other-sync")
		wantFinding(t, r, "CPU of all three, sync against other-sync")
		wantFinding(t, r, "sync-no-redis against sync")
		if released := r.Contenders[1]; released.Name != "other-sync" || released.PostgresBytes <= 0 {
			t.Errorf("the released build: %+v", released)
		}
		if dead := r.Contenders[2]; dead.ScriptMicros != 0 || dead.CPUMicros[report.Redis] != 0 {
			t.Errorf("a dead Redis did work: %+v", dead)
		}
	})
	try("many shops and servers", func(t *testing.T, o Options) {
		tilltest.Must(t, Compare(t.Context(), o, Comparison{Only: []string{"sync", "sync-200-shops", "sync-5-servers"}}))
		r := reportIn(t, o)
		wantFinding(t, r, "sync-200-shops against sync")
		wantFinding(t, r, "CPU of all three, sync-5-servers against sync")
		if shops := r.Runs[1].Shop; !strings.HasSuffix(shops, " and 199 more") {
			t.Errorf("the busy shops were %s", shops)
		}
		one, five := r.Runs[0].Process(report.Server), r.Runs[2].Process(report.Server)
		if five.PeakRSSBytes < 2*one.PeakRSSBytes {
			t.Errorf("five servers were not all metered: %+v, and one alone %+v", five, one)
		}
	})
	try("round trips", func(t *testing.T, o Options) {
		const eachWay = 20 * time.Millisecond
		o.Durability = "sync"
		tilltest.Must(t, RoundTrips(t.Context(), o, eachWay, ""))
		r := reportIn(t, o)
		wantFinding(t, r, "a lone order, this build")
		if far := r.Runs[1].Latency.P50; far < float64(4*eachWay.Milliseconds()) {
			t.Errorf("an order took %v ms, too little to have been to both stores and back", far)
		}
	})
	try("overload", func(t *testing.T, o Options) {
		o.Connections, o.ServeArgs = 2, []string{"--max-queue=2", "--max-batch=1"}
		const refusals = "requests answered 503"
		for range 5 { // A peak that was measured while the cores were busy may be too low for its double to overload.
			o.Out = &bytes.Buffer{}
			tilltest.Must(t, Overload(t.Context(), o, 64))
			if hasFinding(reportIn(t, o), refusals) {
				break
			}
		}
		wantFinding(t, reportIn(t, o), refusals)
	})
	try("idle shops", func(t *testing.T, o Options) {
		tilltest.Must(t, IdleShops(t.Context(), o, 3))
		wantFinding(t, reportIn(t, o), "the busy shop's rate, against being alone")
	})
}
