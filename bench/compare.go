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
	ChartFile string   // Gets the result as SVG, if set.
}

// Compare measures till beside the baselines. The contenders take turns, so that a slow spell of
// the machine falls on all alike, and every ratio is taken within a round.
func Compare(ctx context.Context, o Options, comparison Comparison) error {
	chosen, err := chooseContenders(comparison.Only, comparison.Against)
	if err == nil {
		err = checkBinary("--against", comparison.Against)
	}
	if err != nil {
		return err
	}
	title := fmt.Sprintf("till beside the alternatives: %d connections, %d × %v each", o.Connections, o.Rounds, o.Duration)
	return inSession(ctx, o, title, func(s *session) error {
		if err := s.saveAtEnd(comparison.ChartFile, s.report.WriteChart); err != nil {
			return err
		}
		results := map[string]series{}
		for round := range s.Rounds {
			for _, c := range inTurn(chosen, round) {
				run, err := s.enter(ctx, c, fmt.Sprintf("%s, round %d", c.name, round+1))
				if err != nil {
					return err
				}
				results[c.name] = series{c, append(results[c.name].runs, run)}
			}
		}
		for _, c := range chosen {
			s.report.Contenders = append(s.report.Contenders, summarize(results[c.name]))
		}
		findRatios(s.report, headline, results)
		s.report.Headline()
		findRatios(s.report, furtherRatios, results)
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

// enter starts a contender afresh, and measures it.
func (s *session) enter(ctx context.Context, c contender, name string) (run *report.Run, err error) {
	plan := s.plan(c.scenario)
	plan.durability, plan.shops, plan.redisDead = c.durability, max(1, c.shops), c.redisDead
	plan.atRandom = c.atRandom
	plan.idleCoupons = c.idleCoupons
	err = s.withService(ctx, c.setup, func(v *service) error {
		return s.withSale(ctx, v, plan, func(p *sale) (err error) {
			run, err = s.measure(ctx, p, name, load.Schedule{Duration: s.Duration}, s.connectionsFor(c.scenario))
			return err
		})
	})
	if err == nil && c.counted(run) == 0 {
		err = fmt.Errorf("%s: no request was %s, so there is nothing to compare", run.Name, c.counts)
	}
	return run, err
}
