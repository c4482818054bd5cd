package bench

import (
	"bytes"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"till/bench/internal/report"
	"till/bench/internal/scenario"
	"till/internal/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

func briefOptions() Options {
	return Options{
		Durability: "async", Connections: 8, BatchConnections: 2, Customers: 20, Duration: 300 * time.Millisecond, Rounds: 1,
		JSON: true, Out: &bytes.Buffer{}, Progress: io.Discard,
	}
}

func reportIn(t *testing.T, o Options) *report.Report {
	t.Helper()
	r := &report.Report{}
	tilltest.Must(t, json.Unmarshal(o.Out.(*bytes.Buffer).Bytes(), r))
	return r
}

func TestEveryScenarioRunsInAShopOfItsOwn(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	for name, outcomes := range map[string][]string{
		"":              {"accepted"},
		"sell-out":      {"accepted", "refused"},
		"cafe":          {"accepted", "read"},
		"retry-storm":   {"accepted", "replayed"},
		"hold-confirm":  {"accepted"},
		"card-checkout": {"accepted"},
		"checkout":      {"accepted"},
		"coupon":        {"accepted"},
		"split-payment": {"accepted"},
		"batch":         {"accepted"},
		"repeats":       {"replayed"},
		"order-reads":   {"read"},
		"refusals":      {"refused"},
		"item-list":     {"read"},
	} {
		o, progress := briefOptions(), &strings.Builder{}
		if o.Progress = progress; name == "hold-confirm" {
			o.Durability = "sync"
		}
		if err := Run(t.Context(), o, Test{Scenario: name, URL: server.URL() + "/", AdminKey: tilltest.AdminKey}); err != nil {
			t.Fatalf("%s: %v\n%s", name, err, o.Out)
		}
		run := reportIn(t, o).Runs[0]
		if !run.BooksChecked {
			t.Errorf("%s: the books were not checked", name)
		}
		if said := progress.String(); !strings.Contains(said, run.Shop) || !strings.Contains(said, "--delete") {
			t.Errorf("%s: the run did not say how to be rid of its shop:\n%s", name, said)
		}
		if name == "batch" && run.Orders != scenario.BatchSize*run.Outcome("accepted").Count {
			t.Errorf("%d orders from the batches %+v", run.Orders, run.Outcomes)
		}
		for _, outcome := range outcomes {
			// A slow machine may not get as far as selling out.
			if run.Outcome(outcome).Count == 0 && (name != "sell-out" || run.Requests > 60) {
				t.Errorf("%s: nothing was %s: %+v", name, outcome, run.Outcomes)
			}
		}
	}
	if shops := stores.SQL(t, "SELECT FROM till.shops"); len(shops) != 14 {
		t.Errorf("%d shops after 14 runs", len(shops))
	}
}

// meddle returns the address of a till whose third order goes through a fault.
func meddle(t *testing.T, server *tilltest.Server, fault func(http.ResponseWriter, *http.Request, http.Handler)) string {
	address, err := url.Parse(server.URL())
	tilltest.Must(t, err)
	till := httputil.NewSingleHostReverseProxy(address)
	var orders atomic.Int64
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/orders") && orders.Add(1) == 3 {
			fault(w, r, till)
		} else {
			till.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestALostOrDoubledOrderFailsTheRunAndALostAnswerDoesNot(t *testing.T) {
	t.Parallel()
	server := tilltest.NewStores(t).Serve(t)
	for name, c := range map[string]struct {
		fault func(http.ResponseWriter, *http.Request, http.Handler)
		want  error
	}{
		"lost order": {func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.WriteHeader(http.StatusCreated)
		}, errBooksDiffer},
		"doubled order": {func(w http.ResponseWriter, r *http.Request, till http.Handler) {
			body, _ := io.ReadAll(r.Body)
			for _, to := range []http.ResponseWriter{httptest.NewRecorder(), w} {
				r.Body = io.NopCloser(bytes.NewReader(body))
				till.ServeHTTP(to, r)
				r.Header.Set("Idempotency-Key", "another")
			}
		}, errBooksDiffer},
		"lost answer": {func(_ http.ResponseWriter, r *http.Request, till http.Handler) {
			till.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}, nil},
	} {
		o := briefOptions()
		err := Run(t.Context(), o, Test{URL: meddle(t, server, c.fault), AdminKey: tilltest.AdminKey, Delete: true})
		if !errors.Is(err, c.want) {
			t.Fatalf("%s: got %v, want %v", name, err, c.want)
		}
		run := reportIn(t, o).Runs[0]
		if c.want == nil && run.UnknownOutcomes() == 0 || c.want != nil && !strings.HasPrefix(run.Differences[0], "orders in the ledger") {
			t.Errorf("%s: reported as %+v, %q", name, run.Outcomes, run.Differences)
		}
		if _, err := server.Client.Shop(run.Shop).Get(t.Context()); (err == nil) != (c.want != nil) {
			t.Errorf("%s: --delete must spare only a shop whose books differ, and reading it gave %v", name, err)
		}
	}
}

func TestBadSettingsAreRefusedBeforeAnythingStarts(t *testing.T) {
	for want, edit := range map[string]func(*Options, *Test){
		"choose from hot-item": func(_ *Options, test *Test) { test.Scenario = "hot" },
		"--durability":         func(o *Options, _ *Test) { o.Durability = "fast" },
		"--connections":        func(o *Options, _ *Test) { o.Connections = 0 },
		"--batch-connections":  func(o *Options, _ *Test) { o.BatchConnections = 0 },
		"--binary is for":      func(o *Options, test *Test) { test.URL, o.Binary = "unused", "another" },
		"--customers":          func(o *Options, _ *Test) { o.Customers = -1 },
		"--duration":           func(o *Options, _ *Test) { o.Duration = 0 },
		"--rate and":           func(_ *Options, test *Test) { test.Rate = math.NaN() },
		"needs a --rate":       func(_ *Options, test *Test) { test.RampTo = 10 },
		"leave out --rate":     func(_ *Options, test *Test) { test.Rate, test.P99 = 10, time.Second },
		"leave out --ramp-to":  func(_ *Options, test *Test) { test.Scenario, test.P99 = "drop", time.Second },
		"a drop needs":         func(o *Options, test *Test) { test.Scenario, o.Customers = "drop", 9 },
		"--rate of at least 4": func(o *Options, test *Test) { test.Scenario, test.Rate, o.Customers = "drop", 3, 1000 },
		"no key":               func(_ *Options, test *Test) { test.URL = "unused" },
		"names a running one":  func(o *Options, test *Test) { test.URL, test.AdminKey, o.ServeArgs = "unused", "k", []string{"-x"} },
		"must look like":       func(_ *Options, test *Test) { test.URL, test.AdminKey = "no address", "k" },
		"no such file":         func(o *Options, _ *Test) { o.ReportFile = t.TempDir() + "/missing/report.html" },
	} {
		o, test := briefOptions(), Test{}
		if edit(&o, &test); test.URL == "" {
			o.Binary = "never-started"
		}
		if err := Run(t.Context(), o, test); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARunThatMeasuresNothingLeavesTheLastReport(t *testing.T) {
	o := briefOptions()
	o.ReportFile = t.TempDir() + "/report.html"
	tilltest.Must(t, os.WriteFile(o.ReportFile, []byte("the last report"), 0o600))
	failure := errors.New("the servers did not start")
	if err := inSession(t.Context(), o, "", func(*session) error { return failure }); !errors.Is(err, failure) {
		t.Fatalf("got %v, want %v", err, failure)
	}
	if kept, err := os.ReadFile(o.ReportFile); err != nil || string(kept) != "the last report" {
		t.Errorf("the file has %q: %v", kept, err)
	}
}

func TestARampIsJudgedAgainstWhatWasAskedForAtEachMoment(t *testing.T) {
	t.Parallel()
	o := briefOptions()
	o.Duration = time.Second
	server := tilltest.NewStores(t).Serve(t)
	tilltest.Must(t, Run(t.Context(), o, Test{Rate: 100, RampTo: 500, URL: server.URL(), AdminKey: tilltest.AdminKey}))
	r := reportIn(t, o)
	if asked := r.Runs[0].Timeline[0].Asked; asked != 150 {
		t.Errorf("%v a second were asked for in the first quarter, want 150", asked)
	}
	if len(r.Findings) != 1 || !strings.HasPrefix(r.Findings[0].Name, "the service ") {
		t.Errorf("findings: %+v", r.Findings)
	}
}
