package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"till/bench/internal/load"
	"till/bench/internal/report"
)

// A Comparison says who takes part in Compare.
type Comparison struct {
	Only      []string // Names of contenders. Empty means all.
	Wrk       bool     // Repeat every run with wrk.
	ChartFile string   // Gets the result as SVG, if set.
}

// A series is one contender's runs with one generator, a run for each round.
type series struct {
	contender
	runs []*report.Run
}

// Compare measures till beside the baselines. The contenders take turns, so that a slow spell of
// the machine falls on all alike, and every ratio is taken within a round.
func Compare(ctx context.Context, o Options, comparison Comparison) error {
	chosen, err := chooseContenders(comparison.Only)
	if err == nil && comparison.Wrk {
		err = load.FindWrk()
	}
	if err != nil {
		return err
	}
	title := fmt.Sprintf("till beside the alternatives: %d connections, %d × %v each", o.Connections, o.Rounds, o.Duration)
	return inSession(ctx, o, title, func(s *session) error {
		if err := s.saveAtEnd(comparison.ChartFile, s.report.WriteChart); err != nil {
			return err
		}
		withVegeta, withWrk := map[string]series{}, map[string]series{}
		for round := range s.Rounds {
			for _, c := range inTurn(chosen, round) {
				name := fmt.Sprintf("%s, round %d", c.name, round+1)
				err := s.enter(ctx, c, withVegeta, func(p *sale) (*report.Run, error) {
					return s.measure(ctx, p, name, load.Schedule{Duration: s.Duration}, s.Connections)
				})
				if err == nil && comparison.Wrk {
					err = s.enter(ctx, c, withWrk, func(p *sale) (*report.Run, error) {
						return s.measureWithWrk(ctx, p, name+", wrk", c)
					})
				}
				if err != nil {
					return err
				}
			}
		}
		for _, c := range chosen {
			s.report.Contenders = append(s.report.Contenders, summarize(withVegeta[c.name], withWrk[c.name]))
		}
		findRatios(s.report, withVegeta, "")
		findRatios(s.report, withWrk, ", with wrk")
		return nil
	})
}

// inTurn reverses every other round, so that nobody always goes first.
func inTurn[T any](all []T, round int) []T {
	all = slices.Clone(all)
	if round%2 == 1 {
		slices.Reverse(all)
	}
	return all
}

// enter starts a contender afresh, and adds a run to its series.
func (s *session) enter(ctx context.Context, c contender, results map[string]series, measure func(*sale) (*report.Run, error)) error {
	plan := s.plan(c.scenario)
	plan.durability = c.durability
	return s.withService(ctx, c.design, c.serveArgs, func(v *service) error {
		return v.withSale(ctx, plan, func(p *sale) error {
			run, err := measure(p)
			if err != nil {
				return err
			}
			if run.Outcome(c.counts.String()).Count == 0 {
				return fmt.Errorf("%s: no request was %s, so there is nothing to compare", run.Name, c.counts)
			}
			results[c.name] = series{c, append(results[c.name].runs, run)}
			return nil
		})
	})
}

func (s series) rate(run *report.Run) float64 { return run.Outcome(s.counts.String()).PerSecond }

// microsEach spreads seconds over what the run counted.
func (s series) microsEach(run *report.Run, seconds float64) float64 {
	return 1e6 * seconds / float64(run.Outcome(s.counts.String()).Count)
}

func (s series) scriptMicros(run *report.Run) float64 { return s.microsEach(run, run.ScriptSeconds) }

func (s series) spread(of func(*report.Run) float64) report.Spread {
	return report.SpreadOf(each(s.runs, of)...)
}

func summarize(s, withWrk series) report.Contender {
	byRate := slices.SortedFunc(slices.Values(s.runs), func(a, b *report.Run) int { return cmp.Compare(s.rate(a), s.rate(b)) })
	summary := report.Contender{
		Name: s.name, Summary: s.summary, Unit: s.unit, IsTill: s.design == "",
		PerSecond: s.spread(s.rate), WrkPerSecond: withWrk.spread(s.rate),
		P99:          s.spread(func(run *report.Run) float64 { return run.Latency.P99 }).Median,
		ScriptMicros: s.spread(s.scriptMicros).Median,
		CPUMicros:    map[string]float64{},
		Typical:      byRate[len(byRate)/2],
	}
	for _, p := range summary.Typical.Processes {
		summary.CPUMicros[p.Name] = s.spread(func(run *report.Run) float64 { return s.microsEach(run, run.Process(p.Name).CPUSeconds) }).Median
	}
	return summary
}

// findRatios reports each ratio whose two sides took part.
func findRatios(r *report.Report, results map[string]series, suffix string) {
	for _, pair := range ratios {
		if of, to := results[pair.of], results[pair.to]; of.runs != nil && to.runs != nil {
			scale, unit := 1.0, "×"
			if of.unit != to.unit { // A share of the ceiling.
				scale, unit = 100, "%"
			}
			r.Find(pair.of+" against "+pair.to+suffix, unit, divide(each(of.runs, of.rate), each(to.runs, to.rate), scale)...)
		}
	}
	if of, to := results["async"], results["unbatched"]; of.runs != nil && to.runs != nil {
		r.Find("script time, async against unbatched"+suffix, "%", divide(each(of.runs, of.scriptMicros), each(to.runs, to.scriptMicros), 100)...)
	}
}

func each(runs []*report.Run, of func(*report.Run) float64) (values []float64) {
	for _, run := range runs {
		values = append(values, of(run))
	}
	return values
}

// divide returns scale × of / to, round by round.
func divide(of, to []float64, scale float64) (quotients []float64) {
	for round := range of {
		quotients = append(quotients, scale*of[round]/to[round])
	}
	return quotients
}
