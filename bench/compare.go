package bench

import (
	"context"
	"fmt"
	"net"
	"slices"

	"till/bench/internal/baseline"
	"till/bench/internal/contest"
	"till/bench/internal/load"
	"till/bench/internal/report"
	"till/bench/internal/rig"
	"till/bench/internal/sale"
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
	chosen, err := contest.Choose(comparison.Only, comparison.Against)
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
		results := contest.Results{}
		for round := range s.Rounds {
			for _, c := range inTurn(chosen, round) {
				run, err := s.enter(ctx, c, fmt.Sprintf("%s, round %d", c.Name, round+1))
				if err == nil {
					err = results.Add(c, run)
				}
				if err != nil {
					return err
				}
			}
		}
		results.Report(s.report, chosen)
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
func (s *session) enter(ctx context.Context, c contest.Contender, name string) (run *report.Run, err error) {
	plan := s.plan(c.Scenario)
	plan.Durability, plan.Shops, plan.RedisDead = c.Durability, max(1, c.Shops), c.RedisDead
	plan.IdleCoupons = c.IdleCoupons
	err = s.withService(ctx, c.Setup, func(v *rig.Service) error {
		return s.withSale(ctx, v, plan, func(p *sale.Sale) (err error) {
			run, err = s.measure(ctx, p, name, load.Schedule{Duration: s.Duration}, s.connectionsFor(c.Scenario))
			return err
		})
	})
	return run, err
}

// Contenders describes the contenders, one to a line.
func Contenders() string { return contest.Describe() }

// ServeBaseline is the process that Compare starts in place of `till serve`.
func ServeBaseline(ctx context.Context, design, listen, redisURL, postgresURL, adminKey string) error {
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	return baseline.Serve(ctx, design, listener, baseline.Settings{RedisURL: redisURL, PostgresURL: postgresURL, AdminKey: adminKey})
}
