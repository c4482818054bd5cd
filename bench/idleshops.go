package bench

import (
	"context"
	"fmt"
	"time"

	"till/bench/internal/report"
	"till/bench/internal/scenario"
	"till/client"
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
				if err := s.withService(ctx, setup{}, func(v *service) error {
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
		s.report.Find("the busy shop's rate, against being alone", "%", divide(rates[shops], rates[0], 100)...)
		return nil
	})
}

// watchIdleShops opens shops, lets them go quiet, and adds each process's share of a core to percents.
func (s *session) watchIdleShops(ctx context.Context, v *service, shops int, percents map[string][]float64) error {
	if shops == 0 {
		return nil
	}
	s.progress.done("opening %d shops, and watching them idle", shops)
	if err := inParallel(ctx, parallelShops, shops, func(ctx context.Context, _ int) error { return s.openIdleShop(ctx, v) }); err != nil {
		return err
	}
	if err := pause(ctx, s.Duration); err != nil {
		return err
	}
	watched := 2 * s.Duration
	meter := startMeter(ctx, v)
	err := pause(ctx, watched)
	processes, _ := meter.finish(ctx)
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

func (s *session) openIdleShop(ctx context.Context, v *service) error {
	office, err := openAPIOffice(ctx, v, newShopID(), s.plan(scenario.HotItem))
	if err != nil {
		return err
	}
	items := scenario.HotItem.Items(0)
	if err := office.Stock(ctx, items, 0); err != nil {
		return err
	}
	order := client.NewOrder{Customer: "once", Payment: client.PaymentExternal, Lines: []client.Quantity{{SKU: items[0].SKU, Quantity: 1}}}
	if _, err := office.shop.PlaceOrder(ctx, order); err != nil {
		return err
	}
	for _, err := range office.shop.Items(ctx, client.ItemQuery{Limit: 100}) {
		if err != nil {
			return err
		}
	}
	return nil
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
