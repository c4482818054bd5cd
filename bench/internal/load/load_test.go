package load

import (
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	vegeta "github.com/tsenart/vegeta/v12/lib"

	"till/bench/internal/report"
	"till/bench/internal/scenario"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// connectTo returns a generator of hot-item orders for a server that behaves as told.
func connectTo(t *testing.T, connections int, handler http.HandlerFunc) *Generator {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	address, err := url.Parse(server.URL)
	must(t, err)
	crowd := scenario.NewCrowd(scenario.HotItem, scenario.HotItem.Items(0), 10)
	g, err := Connect(t.Context(), Target{Servers: []*url.URL{address}, Key: "secret"}, []Audience{{"/v1/shops/test", crowd}}, connections)
	must(t, err)
	t.Cleanup(g.Close)
	return g
}

func targetOf(g *Generator) Target {
	c := <-g.idle
	g.idle <- c
	return Target{Servers: []*url.URL{c.server}, Key: c.key}
}

func TestEveryServerAndEveryShopGetsItsShare(t *testing.T) {
	var mu sync.Mutex
	byServer, byPath := map[string]int{}, map[string]int{}
	var target Target
	for range 2 {
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			byServer[r.Host]++
			byPath[r.URL.Path]++
		}))
		defer server.Close()
		address, err := url.Parse(server.URL)
		must(t, err)
		target.Servers = append(target.Servers, address)
	}
	var audiences []Audience
	for _, path := range []string{"/a", "/b", "/c"} {
		audiences = append(audiences, Audience{path, scenario.NewCrowd(scenario.HotItem, scenario.HotItem.Items(0), 10)})
	}
	g, err := Connect(t.Context(), target, audiences, 2)
	must(t, err)
	defer g.Close()
	must(t, g.Run(t.Context(), "", Schedule{Requests: 30, Duration: time.Minute}, func(Hit) {}))

	if len(byServer) != 2 {
		t.Errorf("requests by server: %v", byServer)
	}
	for _, a := range audiences {
		if byPath[a.Path+"/orders"] != 10 || a.Crowd.Orders() != 10 {
			t.Errorf("the crowd of %s counts %d orders; requests by path: %v", a.Path, a.Crowd.Orders(), byPath)
		}
	}
}

func TestRequestsAreDueWhenTheRateSays(t *testing.T) {
	for _, c := range []struct {
		schedule Schedule
		n        uint64
		want     float64
	}{
		{Schedule{Rate: 100, Duration: 10 * time.Second}, 0, 0},
		{Schedule{Rate: 100, Duration: 10 * time.Second}, 250, 2.5},
		{Schedule{Rate: 100, RampTo: 300, Duration: 10 * time.Second}, 750, 5},
		{Schedule{Rate: 100, RampTo: 300, Duration: 10 * time.Second}, 2000, 10},
		{Schedule{Rate: 300, RampTo: 100, Duration: 10 * time.Second}, 1250, 5},
	} {
		if got := c.schedule.due(c.n).Seconds(); math.Abs(got-c.want) > 1e-6 {
			t.Errorf("%+v: request %d is due at %v s, want %v", c.schedule, c.n, got, c.want)
		}
	}
}

func TestAStallIsChargedToEveryRequestThatItHeldUp(t *testing.T) {
	const stall, gap = 300 * time.Millisecond, 10 * time.Millisecond
	var once sync.Once
	g := connectTo(t, 1, func(http.ResponseWriter, *http.Request) { once.Do(func() { time.Sleep(stall) }) })

	var hits []Hit
	must(t, g.Run(t.Context(), "stall", Schedule{Rate: 100, Duration: time.Minute, Requests: 20}, func(hit Hit) { hits = append(hits, hit) }))
	if len(hits) != 20 {
		t.Fatalf("%d hits", len(hits))
	}
	for n, hit := range hits[1:] {
		if waited := stall - time.Duration(n+1)*gap; hit.Latency < waited || hit.Late < waited {
			t.Errorf("request %d waited at least %v, but was %v late with a latency of %v", n+1, waited, hit.Late, hit.Latency)
		}
		if since := hit.Timestamp.Sub(hits[1].Timestamp); (since - time.Duration(n)*gap).Abs() > time.Microsecond {
			t.Errorf("request %d is stamped %v after the second, not when it was due", n+1, since)
		}
	}
}

func TestUnknownOutcomesAreSettledUnderTheirKeys(t *testing.T) {
	var mu sync.Mutex
	tries := map[string]int{}
	g := connectTo(t, 4, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		key := r.Header.Get("Idempotency-Key")
		switch tries[key]++; {
		case tries[key] == 1 && strings.HasSuffix(key, "3"):
			panic(http.ErrAbortHandler)
		case tries[key] <= 2 && strings.HasSuffix(key, "7"):
			w.Header().Set("Connection", "close")
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			w.WriteHeader(http.StatusCreated)
		}
	})
	schedule := Schedule{Requests: 100, Duration: time.Minute}
	recorder, run := NewRecorder(schedule, func(report.Moment) {}), &report.Run{}
	must(t, g.Run(t.Context(), "flaky", schedule, recorder.Add))
	recorder.Finish(run)
	for outcome, want := range map[string]int64{"accepted": 80, "unavailable": 10, "no answer": 10} {
		if got := run.Outcome(outcome).Count; got != want {
			t.Errorf("%d %s, want %d", got, outcome, want)
		}
	}

	must(t, Settle(t.Context(), targetOf(g), g.audiences[0], 2))
	if g.audiences[0].Crowd.Orders() != 100 || len(tries) != 100 {
		t.Errorf("%d orders under %d keys, want 100", g.audiences[0].Crowd.Orders(), len(tries))
	}
}

func TestSettlingGetsThroughToAServiceThatShedsAnyCrowd(t *testing.T) {
	var busy sync.Mutex
	g := connectTo(t, 32, func(w http.ResponseWriter, _ *http.Request) {
		if !busy.TryLock() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		time.Sleep(2 * time.Millisecond)
		busy.Unlock()
	})
	must(t, g.Run(t.Context(), "", Schedule{Requests: 200, Duration: time.Minute}, func(Hit) {}))
	must(t, Settle(t.Context(), targetOf(g), g.audiences[0], 32))
	if orders := g.audiences[0].Crowd.Orders(); orders != 200 {
		t.Errorf("%d orders, want 200", orders)
	}
}

func TestAnUnexpectedAnswerEndsTheRun(t *testing.T) {
	g := connectTo(t, 2, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "who are you", http.StatusUnauthorized) })
	err := g.Run(t.Context(), "", Schedule{Duration: time.Hour}, func(Hit) {})
	if err == nil || !strings.Contains(err.Error(), "who are you") {
		t.Errorf("got %v", err)
	}
}

func TestVegetaReadsTheResults(t *testing.T) {
	var served atomic.Int64
	g := connectTo(t, 4, func(w http.ResponseWriter, _ *http.Request) {
		if served.Add(1) > 30 {
			http.Error(w, `{"code":"sold_out"}`, http.StatusConflict)
		}
	})
	path := filepath.Join(t.TempDir(), "results.bin")
	results, err := CreateResultsFile(path)
	must(t, err)
	must(t, g.Run(t.Context(), "drop", Schedule{Requests: 50, Duration: time.Minute}, results.Add))
	must(t, results.Close())

	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	var metrics vegeta.Metrics
	for decode := vegeta.DecoderFor(file); ; {
		var result vegeta.Result
		if err := decode(&result); errors.Is(err, io.EOF) {
			break
		}
		if result.Attack != "drop" || result.Method != http.MethodPost || result.URL != targetOf(g).Servers[0].String()+"/v1/shops/test/orders" || result.BytesOut == 0 {
			t.Fatalf("read %+v", result)
		}
		metrics.Add(&result)
	}
	if metrics.StatusCodes["200"] != 30 || metrics.StatusCodes["409"] != 20 {
		t.Errorf("vegeta counts %v", metrics.StatusCodes)
	}
}

func TestTheTimelineKeepsSilentIntervals(t *testing.T) {
	r := NewRecorder(Schedule{Duration: time.Second}, func(report.Moment) {})
	for _, end := range []int{10, 20, 600, 800} {
		r.Add(Hit{Result: &vegeta.Result{Timestamp: r.began, Latency: time.Duration(end) * time.Millisecond}})
	}
	if len(r.timeline) != 3 {
		t.Fatalf("timeline: %+v", r.timeline)
	}
	for i, want := range []float64{8, 0, 4} {
		if got := r.timeline[i].PerSecond["accepted"]; got != want {
			t.Errorf("quarter %d: %v a second, want %v", i+1, got, want)
		}
	}
	if p99 := r.timeline[0].Latency.P99; math.Abs(p99-20) > 0.1 {
		t.Errorf("the first quarter's p99 is %v ms, want 20", p99)
	}
}
