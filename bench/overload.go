package bench

import (
	"context"
	"fmt"

	"till/bench/internal/load"
	"till/bench/internal/report"
	"till/bench/internal/rig"
	"till/bench/internal/sale"
	"till/bench/internal/scenario"
)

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
		findOverload(s.report, report.Each(peaks, ordersPerSecond), overloads)
		return nil
	})
}

func findOverload(r *report.Report, peakRates []float64, overloads []*report.Run) {
	var sent, shedPercent, p50, p99, p99FromDue, megabytes []float64
	for _, run := range overloads {
		shed := run.Outcome(scenario.Unavailable.String())
		sent = append(sent, run.AchievedRate)
		shedPercent = append(shedPercent, 100*float64(shed.Count)/float64(run.Requests))
		megabytes = append(megabytes, float64(run.Process(report.Server).PeakRSSBytes)/1e6)
		if shed.Count > 0 {
			p50, p99 = append(p50, shed.LatencyFromSend.P50), append(p99, shed.LatencyFromSend.P99)
			p99FromDue = append(p99FromDue, shed.Latency.P99)
		}
	}
	r.Find("load sent, against the peak", "×", report.Divide(sent, peakRates, 1)...)
	r.Find("orders a second, against the peak", "%", report.Divide(report.Each(overloads, ordersPerSecond), peakRates, 100)...)
	r.Find("requests answered 503", "%", shedPercent...)
	r.Find("p50 of a 503, from its send", "ms", p50...)
	r.Find("p99 of a 503, from its send", "ms", p99...)
	r.Find("p99 of a 503, from when it was due", "ms", p99FromDue...)
	r.Find("server's peak memory", "MB", megabytes...)
}

func (s *session) runOnNewService(ctx context.Context, name string, rate float64, connections int) (run *report.Run, err error) {
	err = s.withService(ctx, rig.Setup{}, func(v *rig.Service) error {
		run, err = s.sellHotItem(ctx, v, name, rate, connections)
		return err
	})
	return run, err
}

func (s *session) sellHotItem(ctx context.Context, v *rig.Service, name string, rate float64, connections int) (run *report.Run, err error) {
	err = s.withSale(ctx, v, s.plan(scenario.HotItem), func(p *sale.Sale) error {
		run, err = s.measure(ctx, p, name, load.Schedule{Rate: rate, Duration: s.Duration}, connections)
		return err
	})
	return run, err
}

func ordersPerSecond(run *report.Run) float64 { return run.OrdersPerSecond }
