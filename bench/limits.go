package bench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"till/bench/internal/load"
	"till/bench/internal/report"
	"till/bench/internal/scenario"
)

const (
	maxLedgerOrders = 100_000_000
	maxIdleShops    = 100_000
	parallelShops   = 16
)

func ordersPerSecond(run *report.Run) float64 { return run.OrdersPerSecond }

// Overload measures the peak rate of orders, and then asks for twice that over crowd connections.
// To be refused at all, the crowd must outnumber the places in the server's queue.
func Overload(ctx context.Context, o Options, crowd int) error {
	if crowd < 1 || crowd > maxConnections {
		return fmt.Errorf("--crowd must be from 1 to %d", maxConnections)
	}
	return inSession(ctx, o, "overload, "+o.Durability+": one hot item at twice the peak rate", func(s *session) error {
		var peaks, overloads []*report.Run
		for round := 1; round <= s.Rounds; round++ {
			peak, err := s.runOnNewService(ctx, fmt.Sprintf("peak, round %d", round), 0, s.Connections)
			if err != nil {
				return err
			}
			overload, err := s.runOnNewService(ctx, fmt.Sprintf("overload, round %d", round), 2*peak.OrdersPerSecond, crowd)
			if err != nil {
				return err
			}
			peaks, overloads = append(peaks, peak), append(overloads, overload)
		}
		peakRates := each(peaks, ordersPerSecond)
		find := func(name, unit string, of func(shed report.Outcome, run *report.Run) float64) {
			s.report.Find(name, unit, each(overloads, func(run *report.Run) float64 { return of(run.Outcome(scenario.Unavailable.String()), run) })...)
		}
		s.report.Find("load sent, against the peak", "×", divide(each(overloads, func(run *report.Run) float64 { return run.AchievedRate }), peakRates, 1)...)
		s.report.Find("orders a second, against the peak", "%", divide(each(overloads, ordersPerSecond), peakRates, 100)...)
		find("requests answered 503", "%", func(shed report.Outcome, run *report.Run) float64 {
			return 100 * float64(shed.Count) / float64(run.Requests)
		})
		find("p50 of a 503, from its send", "ms", func(shed report.Outcome, _ *report.Run) float64 { return shed.LatencyFromSend.P50 })
		find("p99 of a 503, from its send", "ms", func(shed report.Outcome, _ *report.Run) float64 { return shed.LatencyFromSend.P99 })
		find("p99 of a 503, from when it was due", "ms", func(shed report.Outcome, _ *report.Run) float64 { return shed.Latency.P99 })
		find("server's peak memory", "MB", func(_ report.Outcome, run *report.Run) float64 {
			return float64(run.Process(report.Server).PeakRSSBytes) / 1e6
		})
		return nil
	})
}

func (s *session) runOnNewService(ctx context.Context, name string, rate float64, connections int) (run *report.Run, err error) {
	err = s.withService(ctx, "", nil, func(v *service) error {
		run, err = s.sellHotItem(ctx, v, name, rate, connections)
		return err
	})
	return run, err
}

func (s *session) sellHotItem(ctx context.Context, v *service, name string, rate float64, connections int) (run *report.Run, err error) {
	err = v.withShop(ctx, s.plan(scenario.HotItem), func(p *shop) error {
		run, err = s.measure(ctx, p, name, load.Schedule{Rate: rate, Duration: s.Duration}, connections)
		return err
	})
	return run, err
}

// LedgerSize measures one shop with a tenth of orders in its ledger, and again with all of them.
// It gets them by selling, so that indexes, vacuum and the remembered keys are those of a real shop.
func LedgerSize(ctx context.Context, o Options, orders int64) error {
	if orders < 1000 || orders > maxLedgerOrders {
		return fmt.Errorf("--orders must be from 1000 to %d", maxLedgerOrders)
	}
	small := orders / 10
	title := fmt.Sprintf("ledger size, %s: one hot item after %d orders and after %d", o.Durability, small, orders)
	return inSession(ctx, o, title, func(s *session) error {
		return s.withService(ctx, "", nil, func(v *service) error {
			return v.withShop(ctx, s.plan(scenario.HotItem), func(p *shop) error {
				sample := max(1, small/int64(s.Rounds)) // Sampling at most doubles the smaller ledger.
				before, err := s.ratesAt(ctx, p, small, sample)
				if err != nil {
					return err
				}
				after, err := s.ratesAt(ctx, p, orders, sample)
				if err != nil {
					return err
				}
				s.report.Find(fmt.Sprintf("after %d orders", small), "orders/s", before...)
				s.report.Find(fmt.Sprintf("after %d orders", orders), "orders/s", after...)
				s.report.Find("the larger ledger against the smaller", "%", 100*report.SpreadOf(after...).Median/report.SpreadOf(before...).Median)
				return nil
			})
		})
	})
}

// ratesAt fills the ledger to size, and then times a sample of orders in each round.
func (s *session) ratesAt(ctx context.Context, p *shop, size, sample int64) ([]float64, error) {
	sell := func(name string, orders int64) (*report.Run, error) {
		return s.measure(ctx, p, name, load.Schedule{Requests: orders, Duration: maxDuration}, s.Connections)
	}
	if _, err := sell(fmt.Sprintf("filling to %d", size), size-p.crowd.Orders()); err != nil {
		return nil, err
	}
	if p.crowd.Orders() < size {
		return nil, fmt.Errorf("the ledger did not reach %d orders within %v", size, maxDuration)
	}
	var rates []float64
	for round := 1; round <= s.Rounds; round++ {
		run, err := sell(fmt.Sprintf("after %d, round %d", size, round), sample)
		if err != nil {
			return nil, err
		}
		rates = append(rates, run.OrdersPerSecond)
	}
	return rates, nil
}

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
				if err := s.withService(ctx, "", nil, func(v *service) error {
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

const allProcesses = "all three"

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
	office, err := openTillShop(ctx, v, newShopID(), s.Durability)
	if err != nil {
		return err
	}
	items := scenario.HotItem.Items(0)
	order := map[string]any{"customer": "once", "payment": "external", "lines": []any{map[string]any{"sku": items[0].SKU, "quantity": 1}}}
	return errors.Join(office.Stock(ctx, items, 0), office.write(ctx, http.MethodPost, "once", order, "orders"), office.read(ctx, nil, nil, "items"))
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
