// Package report holds the results of load tests, and shows them as text, JSON, HTML and SVG.
// The JSON names are part of till's interface.
package report

import (
	"slices"
	"time"
)

// A Report is everything that one command measured.
type Report struct {
	Title      string      `json:"title"`
	StartedAt  time.Time   `json:"started_at"`
	Machine    Machine     `json:"machine"`
	Runs       []*Run      `json:"runs"`
	Contenders []Contender `json:"contenders,omitempty"`
	Findings   []Finding   `json:"findings,omitempty"`
}

// Machine is where the generator ran. The stores' versions are known only if it started them.
type Machine struct {
	CPU      string `json:"cpu"`
	Cores    int    `json:"cores"`
	Pinned   bool   `json:"pinned"` // The generator had half of the cores, and the service the rest.
	System   string `json:"system"`
	Go       string `json:"go"`
	Redis    string `json:"redis,omitempty"`
	Postgres string `json:"postgres,omitempty"`
}

// A Run is one spell of load on one shop.
type Run struct {
	Name        string `json:"name"`
	Scenario    string `json:"scenario"`
	Shop        string `json:"shop"`
	Connections int    `json:"connections"`

	Requests      int64   `json:"requests"`
	RequestedRate float64 `json:"requested_rate"` // 0 when as fast as the answers come.
	AchievedRate  float64 `json:"achieved_rate"`
	MeanInFlight  float64 `json:"mean_in_flight"`

	Seconds         float64 `json:"seconds"`       // From the first request until the outbox is empty.
	DrainSeconds    float64 `json:"drain_seconds"` // The part after the last answer.
	Orders          int64   `json:"orders"`
	OrdersPerSecond float64 `json:"orders_per_second"`

	Latency       Latency   `json:"latency"`
	Outcomes      []Outcome `json:"outcomes"`
	Processes     []Process `json:"processes"`
	ScriptSeconds float64   `json:"script_seconds,omitzero"`
	PostgresBytes int64     `json:"postgres_bytes,omitzero"` // By which the tables and indexes grew.
	Timeline      []Moment  `json:"timeline"`

	Notices      []string `json:"notices"`
	BooksChecked bool     `json:"books_checked"`
	Differences  []string `json:"differences"`
}

// An Outcome is the requests that got one kind of answer.
type Outcome struct {
	Name            string  `json:"name"`
	Count           int64   `json:"count"`
	PerSecond       float64 `json:"per_second"`
	Latency         Latency `json:"latency"`
	LatencyFromSend Latency `json:"latency_from_send"`
}

// Latency is in milliseconds, from when a request was due unless its field says otherwise.
type Latency struct {
	P50  float64 `json:"p50_ms"`
	P90  float64 `json:"p90_ms"`
	P99  float64 `json:"p99_ms"`
	P999 float64 `json:"p999_ms"`
	Max  float64 `json:"max_ms"`
}

// The processes of a run.
const (
	Generator = "generator"
	Server    = "server"
	Redis     = "redis"
	Postgres  = "postgres"
)

var processNames = []string{Server, Redis, Postgres, Generator}

// A Process is what one program used during a run.
type Process struct {
	Name         string  `json:"name"`
	CPUSeconds   float64 `json:"cpu_seconds"`
	PeakRSSBytes uint64  `json:"peak_rss_bytes,omitzero"`
}

// A Moment is the answers that arrived in the interval that ends at Second.
type Moment struct {
	Second    float64            `json:"second"`
	PerSecond map[string]float64 `json:"per_second"`                // By outcome.
	Asked     float64            `json:"asked_per_second,omitzero"` // On a ramp.
	Latency   Latency            `json:"latency"`
}

// A Contender is one side of a comparison, summed up over its rounds.
type Contender struct {
	Name          string             `json:"name"`
	Summary       string             `json:"summary"`
	Unit          string             `json:"unit"` // What it counts, such as "orders".
	IsTill        bool               `json:"is_till"`
	PerSecond     Spread             `json:"per_second"`
	P99           float64            `json:"p99_ms"`
	CPUMicros     map[string]float64 `json:"cpu_us_each"` // By process.
	ScriptMicros  float64            `json:"script_us_each,omitzero"`
	PostgresBytes float64            `json:"postgres_bytes_each,omitzero"`
	Typical       *Run               `json:"-"` // The round with the median rate.
}

// A Finding is a figure that answers the question which the command asks.
type Finding struct {
	Name  string `json:"name"`
	Unit  string `json:"unit"`
	Value Spread `json:"value"`

	Headline bool `json:"-"` // The chart shows it too.
}

// A Spread sums up the same measurement over several rounds.
type Spread struct {
	Median float64 `json:"median"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
}

// SpreadOf sums up values. It is zero if there are none.
func SpreadOf(values ...float64) Spread {
	n := len(values)
	if n == 0 {
		return Spread{}
	}
	sorted := slices.Sorted(slices.Values(values))
	return Spread{Median: (sorted[(n-1)/2] + sorted[n/2]) / 2, Min: sorted[0], Max: sorted[n-1]}
}

// Find adds a finding with a value for each round, unless no round gave one.
func (r *Report) Find(name, unit string, values ...float64) {
	if len(values) > 0 {
		r.Findings = append(r.Findings, Finding{Name: name, Unit: unit, Value: SpreadOf(values...)})
	}
}

// Headline marks the findings so far as the ones that matter most.
func (r *Report) Headline() {
	for i := range r.Findings {
		r.Findings[i].Headline = true
	}
}

// Outcome returns the named outcome, which is zero if no request had it.
func (r *Run) Outcome(name string) Outcome {
	if i := slices.IndexFunc(r.Outcomes, func(o Outcome) bool { return o.Name == name }); i >= 0 {
		return r.Outcomes[i]
	}
	return Outcome{}
}

// Process returns the named process, which is zero if it was not watched.
func (r *Run) Process(name string) Process {
	if i := slices.IndexFunc(r.Processes, func(p Process) bool { return p.Name == name }); i >= 0 {
		return r.Processes[i]
	}
	return Process{}
}
