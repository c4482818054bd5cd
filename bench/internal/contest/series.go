package contest

import (
	"cmp"
	"fmt"
	"slices"

	"till/bench/internal/report"
)

const ordersUnit = "orders"

// A series is one contender's runs, one for each round.
type series struct {
	Contender
	runs []*report.Run
}

// Results are the runs of each contender, by its name.
type Results map[string]series

// Add takes a contender's run of the next round.
func (r Results) Add(c Contender, run *report.Run) error {
	if c.counted(run) == 0 {
		return fmt.Errorf("%s: no request was %s, so there is nothing to compare", run.Name, c.counts)
	}
	r[c.Name] = series{c, append(r[c.Name].runs, run)}
	return nil
}

// Report sums up the contenders, and adds each ratio whose two sides took part.
func (r Results) Report(into *report.Report, chosen []Contender) {
	for _, c := range chosen {
		into.Contenders = append(into.Contenders, summarize(r[c.Name]))
	}
	findRatios(into, headline, r)
	into.Headline()
	findRatios(into, furtherRatios, r)
}

// counted returns how many of its unit the contender did in a run.
func (c Contender) counted(run *report.Run) float64 {
	if c.unit == ordersUnit { // A request may carry many.
		return float64(run.Orders)
	}
	return float64(run.Outcome(c.counts.String()).Count)
}

func (s series) rate(run *report.Run) float64 { return s.counted(run) / run.Seconds }

func (s series) scriptMicros(run *report.Run) float64 {
	return 1e6 * run.ScriptSeconds / s.counted(run)
}

func (s series) postgresBytes(run *report.Run) float64 {
	return float64(run.PostgresBytes) / s.counted(run)
}

func (s series) cpuMicros(run *report.Run, processes ...string) float64 {
	var seconds float64
	for _, name := range processes {
		seconds += run.Process(name).CPUSeconds
	}
	return 1e6 * seconds / s.counted(run)
}

func (s series) each(q quantity) []float64 {
	return report.Each(s.runs, func(run *report.Run) float64 { return q.of(s, run) })
}

func (s series) spread(q quantity) report.Spread { return report.SpreadOf(s.each(q)...) }

func summarize(s series) report.Contender {
	byRate := slices.SortedFunc(slices.Values(s.runs), func(a, b *report.Run) int { return cmp.Compare(s.rate(a), s.rate(b)) })
	summary := report.Contender{
		Name: s.Name, Summary: s.summary, Unit: s.unit, IsTill: s.Setup.Design == "",
		PerSecond:     s.spread(rate),
		P99:           report.SpreadOf(report.Each(s.runs, func(run *report.Run) float64 { return run.Latency.P99 })...).Median,
		ScriptMicros:  s.spread(scriptTime).Median,
		PostgresBytes: s.spread(postgresBytes).Median,
		CPUMicros:     map[string]float64{},
		Typical:       byRate[len(byRate)/2],
	}
	for _, p := range summary.Typical.Processes {
		summary.CPUMicros[p.Name] = s.spread(cpuOf(p.Name, p.Name)).Median
	}
	return summary
}
