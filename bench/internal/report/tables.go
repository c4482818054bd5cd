package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const megabyte = 1e6

// A table is a header and rows of text, for the terminal and the page alike.
type table [][]string

// tables returns the body of the report, with the findings last.
func (r *Report) tables() []table {
	var tables []table
	switch {
	case len(r.Contenders) > 0:
		tables = append(tables, r.contendersTable(), r.costsTable())
	case len(r.Runs) == 1:
		tables = append(tables, r.Runs[0].outcomesTable(), r.Runs[0].processesTable())
	default:
		tables = append(tables, r.runsTable())
	}
	if len(r.Findings) > 0 {
		tables = append(tables, r.findingsTable())
	}
	return tables
}

func (r *Run) outcomesTable() table {
	t := table{{"outcome", "requests", "per second", "p50 ms", "p90 ms", "p99 ms", "p99.9 ms", "max ms"}}
	for _, o := range r.Outcomes {
		l := o.Latency
		t = append(t, row(o.Name, float64(o.Count), o.PerSecond, l.P50, l.P90, l.P99, l.P999, l.Max))
	}
	return t
}

func (r *Run) processesTable() table {
	t := table{{"process", "cores", "CPU µs a request", "peak MB"}}
	for _, p := range r.Processes {
		t = append(t, row(p.Name, p.CPUSeconds/r.Seconds, 1e6*p.CPUSeconds/float64(r.Requests), float64(p.PeakRSSBytes)/megabyte))
	}
	return t
}

func (r *Report) runsTable() table {
	t := table{{"run", "asked/s", "sent/s", "orders/s", "503/s", "p50 ms", "p99 ms", "server MB"}}
	for _, run := range r.Runs {
		t = append(t, row(run.Name, run.RequestedRate, run.AchievedRate, run.OrdersPerSecond, run.Outcome("unavailable").PerSecond,
			run.Latency.P50, run.Latency.P99, float64(run.Process(Server).PeakRSSBytes)/megabyte))
	}
	return t
}

func (r *Report) contendersTable() table {
	t := table{{"contender", "counts", "per second", "lowest", "highest", "p99 ms"}}
	for _, c := range r.Contenders {
		t = append(t, slices.Insert(row(c.Name, c.PerSecond.Median, c.PerSecond.Min, c.PerSecond.Max, c.P99), 1, c.Unit))
	}
	return t
}

func (r *Report) costsTable() table {
	t := table{slices.Concat([]string{"CPU µs for each"}, processNames, []string{"time in scripts", "Postgres bytes"})}
	for _, c := range r.Contenders {
		var costs []float64
		for _, process := range processNames {
			costs = append(costs, c.CPUMicros[process])
		}
		t = append(t, row(c.Name, append(costs, c.ScriptMicros, c.PostgresBytes)...))
	}
	return t
}

func (r *Report) findingsTable() table {
	t := table{{"finding", "median", "lowest", "highest"}}
	for _, f := range r.Findings {
		withUnit := func(value float64) string { return figure(value) + " " + f.Unit }
		t = append(t, []string{f.Name, withUnit(f.Value.Median), withUnit(f.Value.Min), withUnit(f.Value.Max)})
	}
	if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Value.Min != f.Value.Max }) {
		return t
	}
	for i := range t {
		t[i] = t[i][:2]
	}
	t[0][1] = "value"
	return t
}

// summary says in a sentence or two what a run did.
func (r *Run) summary() string {
	text := fmt.Sprintf("Shop %s, %d connections: %s requests sent at %s a second",
		r.Shop, r.Connections, figure(float64(r.Requests)), figure(r.AchievedRate))
	if r.RequestedRate > 0 {
		text += fmt.Sprintf(", of %s asked for", figure(r.RequestedRate))
	}
	if r.Orders > 0 {
		text += fmt.Sprintf(".\n%s orders were in the ledger after %.2f s, the last %.2f s of it draining the outbox: %s orders a second",
			figure(float64(r.Orders)), r.Seconds, r.DrainSeconds, figure(r.OrdersPerSecond))
	}
	return text + "."
}

// notices returns each distinct notice once, with the runs that it is about.
func (r *Report) notices() []string {
	about := map[string][]string{}
	for _, run := range r.Runs {
		for _, notice := range run.Notices {
			about[notice] = append(about[notice], run.Name)
		}
	}
	notices := slices.Sorted(maps.Keys(about))
	if len(r.Runs) > 1 {
		for i, notice := range notices {
			if len(about[notice]) == len(r.Runs) {
				notices[i] += " (every run)"
			} else {
				notices[i] += " (" + strings.Join(about[notice], "; ") + ")"
			}
		}
	}
	return notices
}

// Differences returns what the checks of the books found, in every run.
func (r *Report) Differences() []string {
	var all []string
	for _, run := range r.Runs {
		for _, difference := range run.Differences {
			all = append(all, run.Name+": "+difference)
		}
	}
	return all
}

func (r *Report) verdict() string {
	switch {
	case len(r.Differences()) > 0:
		return "The books DIFFER from the answers:"
	case slices.ContainsFunc(r.Runs, func(run *Run) bool { return run.BooksChecked }):
		return "The books agree: stock, points and ledger match the answers."
	default:
		return "The ceiling keeps no books to check."
	}
}

func (m Machine) String() string {
	text := fmt.Sprintf("%d cores of %s, %s, %s", m.Cores, m.CPU, m.System, m.Go)
	if m.Redis != "" {
		text += fmt.Sprintf(", Redis %s and Postgres %s with fsync on", m.Redis, m.Postgres)
	}
	if m.Pinned {
		text += ", generator and service on separate cores"
	}
	return text
}

func row(name string, values ...float64) []string {
	cells := []string{name}
	for _, value := range values {
		cells = append(cells, number(value))
	}
	return cells
}

// number is figure for a cell, where zero means that there was nothing to measure.
func number(value float64) string {
	if value == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return "-"
	}
	return figure(value)
}

var english = message.NewPrinter(language.English)

// figure groups the digits of a large value, and keeps about three of a small one.
func figure(value float64) string {
	switch size := math.Abs(value); {
	case size >= 100 || value == math.Trunc(value):
		return english.Sprintf("%.0f", value)
	case size >= 10:
		return fmt.Sprintf("%.1f", value)
	default:
		return fmt.Sprintf("%.2f", value)
	}
}
