package bench

import (
	"context"
	"fmt"
	"slices"

	"till/bench/internal/load"
	"till/bench/internal/report"
)

// A Comparison says who takes part in Compare.
type Comparison struct {
	Only      []string // Names of contenders. Empty means all.
	Against   string   // Another build of till to take part, if set.
	Wrk       bool     // Repeat every run with wrk.
	ChartFile string   // Gets the result as SVG, if set.
}

// Compare measures till beside the baselines. The contenders take turns, so that a slow spell of
// the machine falls on all alike, and every ratio is taken within a round.
func Compare(ctx context.Context, o Options, comparison Comparison) error {
	chosen, err := chooseContenders(comparison.Only, comparison.Against)
	if err == nil {
		err = checkBinary("--against", comparison.Against)
	}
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
					return s.measure(ctx, p, name, load.Schedule{Duration: s.Duration}, s.connectionsFor(c.scenario))
				})
				if err == nil && comparison.Wrk && c.suitsWrk() {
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
		findRatios(s.report, headline, withVegeta, "")
		s.report.Headline()
		findRatios(s.report, furtherRatios, withVegeta, "")
		findRatios(s.report, slices.Concat(headline, furtherRatios), withWrk, ", with wrk")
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
	plan.durability, plan.shops, plan.redisDead = c.durability, max(1, c.shops), c.redisDead
	plan.atRandom = c.atRandom
	plan.idleCoupons = c.idleCoupons
	return s.withService(ctx, c.setup, func(v *service) error {
		return s.withSale(ctx, v, plan, func(p *sale) error {
			run, err := measure(p)
			if err != nil {
				return err
			}
			if c.counted(run) == 0 {
				return fmt.Errorf("%s: no request was %s, so there is nothing to compare", run.Name, c.counts)
			}
			results[c.name] = series{c, append(results[c.name].runs, run)}
			return nil
		})
	})
}
