package bench

import (
	"context"
	"fmt"
	"time"

	"till/bench/internal/report"
	"till/bench/internal/rig"
	"till/bench/internal/sale"
	"till/bench/internal/scenario"
)

const (
	maxIdleShops = 100_000
	allProcesses = "all three"
)

// IdleShops measures what shops cost that once sold something: the CPU of a service that has only
// those, and the rate of a busy shop beside them against one that is alone.
func IdleShops(ctx context.Context, o Options, shops int) error {
	if shops < 1 || shops > maxIdleShops {
		return fmt.Errorf("--shops must be from 1 to %d", maxIdleShops)
	}
	return inSession(ctx, o, fmt.Sprintf("idle shops, %s: one hot item beside %d of them", o.Durability, shops), func(s *session) error {
		rates, percents := map[int][]float64{}, map[string][]float64{}
		for round := range s.Rounds {
			for _, idle := range inTurn([]int{0, shops}, round) {
				if err := s.withService(ctx, rig.Setup{}, func(v *rig.Service) error {
					if err := s.watchIdleShops(ctx, v, idle, percents); err != nil {
						return err
					}
					run, err := s.sellHotItem(ctx, v, fmt.Sprintf("beside %d shops, round %d", idle, round+1), 0, s.Connections)
					if err == nil {
						rates[idle] = append(rates[idle], run.OrdersPerSecond)
					}
					return err
				}); err != nil {
					return err
				}
			}
		}
		for _, name := range []string{report.Server, report.Redis, report.Postgres, allProcesses} {
			s.report.Find("CPU while idle, "+name, "% of a core", percents[name]...)
		}
		s.report.Find("the busy shop's rate, against being alone", "%", report.Divide(rates[shops], rates[0], 100)...)
		return nil
	})
}

// watchIdleShops opens shops, lets them go quiet, and adds each process's share of a core to percents.
func (s *session) watchIdleShops(ctx context.Context, v *rig.Service, shops int, percents map[string][]float64) error {
	if shops == 0 {
		return nil
	}
	s.progress.Done("opening %d shops, and watching them idle", shops)
	plan := s.plan(scenario.HotItem)
	plan.Shops = shops
	if err := sale.OpenIdle(ctx, v, plan); err != nil {
		return err
	}
	if err := pause(ctx, s.Duration); err != nil {
		return err
	}
	watched := 2 * s.Duration
	meter := v.StartMeter(ctx)
	err := pause(ctx, watched)
	processes, _ := meter.Finish(ctx)
	var total float64
	for _, p := range processes {
		if p.Name != report.Generator {
			percent := 100 * p.CPUSeconds / watched.Seconds()
			percents[p.Name] = append(percents[p.Name], percent)
			total += percent
		}
	}
	percents[allProcesses] = append(percents[allProcesses], total)
	return err
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
