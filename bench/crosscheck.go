package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"till/bench/internal/load"
	"till/bench/internal/report"
	"till/bench/internal/scenario"
)

const lastAnswersTimeout = 15 * time.Second

// suitsWrk reports whether wrk's script can play the contender: it sends one kind of plain
// request to one shop on one server.
func (c contender) suitsWrk() bool {
	plain := !c.scenario.Batched && !c.scenario.Revisits && !c.scenario.Coupon && !c.scenario.ByCard
	return plain && c.shops <= 1 && c.setup.servers <= 1
}

// measureWithWrk is measure with the other generator.
func (s *session) measureWithWrk(ctx context.Context, p *sale, name string, c contender) (*report.Run, error) {
	s.progress.update("%s", name)
	only := p.stalls[0]
	wrk := load.Wrk{Target: p.target, ShopPath: only.Path, Route: scenario.Order, Customers: s.Customers, Connections: s.Connections, Duration: s.Duration}
	if c.counts == scenario.Read {
		wrk.Route = scenario.ListItems
	}
	run := &report.Run{Name: name, Scenario: p.scenario.Name, Shop: only.id, Generator: "wrk", Connections: s.Connections}
	var totals load.WrkTotals
	if _, err := p.timed(ctx, run, func() (err error) {
		totals, err = wrk.Run(ctx)
		return err
	}); err != nil {
		return nil, err
	}
	counted := totals.Answers - totals.NotSuccesses
	if c.counts == scenario.Refused {
		counted = totals.NotSuccesses
	}
	if failed := totals.Answers - counted + totals.Broken; failed > 0 {
		return nil, fmt.Errorf("%s: %d requests failed, and wrk cannot repeat them to check the books", name, failed)
	}
	run.Requests, run.Latency, run.AchievedRate = counted, totals.Latency, float64(counted)/(run.Seconds-run.DrainSeconds)
	run.Outcomes = []report.Outcome{{Name: c.counts.String(), Count: counted, Latency: totals.Latency, LatencyFromSend: totals.Latency}}
	run.Processes[len(run.Processes)-1] = report.Process{Name: report.Generator, CPUSeconds: totals.CPU.Seconds()}

	if c.unit == ordersUnit {
		run.Orders = counted
		if err := only.assumeSales(ctx, counted, counted+int64(s.Connections)); err != nil {
			return nil, err
		}
	}
	differences, err := p.differences(ctx)
	if err != nil {
		return nil, err
	}
	return run, s.conclude(p, run, differences)
}

// assumeSales books what wrk sold. wrk leaves without the last answer on each connection: those
// may be sales too, and may still be under way. A real difference outlasts the wait.
func (st *stall) assumeSales(ctx context.Context, fewest, most int64) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		books, err := st.books(ctx)
		if err != nil {
			return struct{}{}, backoff.Permanent(err)
		}
		st.Crowd.Assume(min(max(books.LedgerOrders, fewest), most) - st.Crowd.Orders())
		if len(st.Crowd.Differences(books)) > 0 {
			return struct{}{}, errBooksDiffer
		}
		return struct{}{}, nil
	}, backoff.WithMaxElapsedTime(lastAnswersTimeout))
	if errors.Is(err, errBooksDiffer) {
		return nil // For the report to list.
	}
	return err
}
