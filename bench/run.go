package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"till/bench/internal/load"
	"till/bench/internal/report"
	"till/bench/internal/rig"
	"till/bench/internal/sale"
	"till/bench/internal/scenario"
)

const (
	searchSteps = 6
	// unpacedCrowd is the buyers that a finite scenario gets for each second, if no rate says.
	unpacedCrowd = 20_000
)

// Run puts one scenario on a service.
func Run(ctx context.Context, o Options, test Test) error {
	kind, err := scenario.Named(cmp.Or(test.Scenario, scenario.HotItem.Name))
	if err != nil {
		return err
	}
	if err := test.check(o); err != nil {
		return err
	}
	title := fmt.Sprintf("%s, %s: %s", kind.Name, o.Durability, kind.Summary)
	running := &rig.Service{Key: test.AdminKey}
	err = inSession(ctx, o, title, func(s *session) error {
		use := func(v *rig.Service) error {
			if kind.Name == scenario.Drop.Name {
				return s.runDrop(ctx, v, test.Rate)
			}
			if test.P99 > 0 {
				return s.search(ctx, v, kind, test.P99)
			}
			schedule := load.Schedule{Rate: test.Rate, RampTo: test.RampTo, Duration: s.Duration}
			run, err := s.runInNewShop(ctx, v, kind, kind.Name, schedule)
			if err == nil && test.RampTo > 0 {
				s.report.FindRampLimit(run, schedule.Duration)
			}
			return err
		}
		if test.URL == "" {
			return s.withService(ctx, rig.Setup{}, use)
		}
		if err := running.Connect(ctx, test.URL); err != nil {
			return err
		}
		return use(running)
	})
	return errors.Join(err, leaveShops(ctx, running, test, err, o.Progress))
}

func (s *session) runInNewShop(ctx context.Context, v *rig.Service, kind scenario.Scenario, name string, schedule load.Schedule) (run *report.Run, err error) {
	plan := s.plan(kind)
	if kind.Finite {
		plan.Buyers = int64(math.Ceil(cmp.Or(schedule.MeanRate(), unpacedCrowd) * schedule.Duration.Seconds()))
		schedule.Requests = plan.Buyers
	}
	s.progress.Update("%s: stocking a new shop", name)
	err = s.withSale(ctx, v, plan, func(p *sale.Sale) error {
		run, err = s.measure(ctx, p, name, schedule, s.connectionsFor(kind))
		return err
	})
	return run, err
}

// search finds the highest rate that keeps a p99, between nothing and what the service does flat out.
func (s *session) search(ctx context.Context, v *rig.Service, kind scenario.Scenario, p99 time.Duration) error {
	flatOut, err := s.runInNewShop(ctx, v, kind, "flat out", load.Schedule{Duration: s.Duration})
	if err != nil {
		return err
	}
	best, err := highestRate(flatOut.AchievedRate, func(rate float64) (bool, error) {
		run, err := s.runInNewShop(ctx, v, kind, fmt.Sprintf("at %.0f/s", rate), load.Schedule{Rate: rate, Duration: s.Duration})
		return err == nil && sustained(run, p99), err
	})
	if err != nil {
		return err
	}
	if best == 0 {
		return fmt.Errorf("no rate that was tried kept a p99 of %v", p99)
	}
	s.report.Find(fmt.Sprintf("highest rate with a p99 within %v", p99), "requests/s", best)
	return nil
}

// highestRate bisects the whole rates up to a little over limit. It returns 0 if none passes.
func highestRate(limit float64, passes func(rate float64) (bool, error)) (float64, error) {
	passed, failed := 0.0, 1.1*limit
	for range searchSteps {
		rate := math.Floor((passed + failed) / 2)
		if rate == passed {
			break
		}
		ok, err := passes(rate)
		if err != nil {
			return 0, err
		}
		if ok {
			passed = rate
		} else {
			failed = rate
		}
	}
	return passed, nil
}

// sustained is false for a rate that was kept only by shedding load or by filling the outbox.
func sustained(run *report.Run, p99 time.Duration) bool {
	const drainAllowance = 0.25 // Seconds: the last commit takes a moment at any rate.
	return run.Latency.P99 <= p99.Seconds()*1000 &&
		run.AchievedRate >= report.KeptUp*run.RequestedRate &&
		run.DrainSeconds <= max(drainAllowance, (1-report.KeptUp)*run.Seconds) &&
		run.UnknownOutcomes() == 0
}
