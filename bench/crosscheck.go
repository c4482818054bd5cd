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

// measureWithWrk is measure with the other generator, for a scenario with a single route.
func (s *session) measureWithWrk(ctx context.Context, p *sale, name string, c contender) (*report.Run, error) {
	s.progress.update("%s", name)
	wrk := load.Wrk{Target: p.target, Route: scenario.Order, Customers: s.Customers, Connections: s.Connections, Duration: s.Duration}
	if c.counts == scenario.Read {
		wrk.Route = scenario.ListItems
	}
	run := &report.Run{Name: name, Scenario: p.scenario, Shop: p.id, Generator: "wrk", Connections: s.Connections}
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

	readBooks := p.books
	if c.counts == scenario.Accepted && p.office != nil {
		run.Orders = counted
		readBooks = func(ctx context.Context) (scenario.Books, error) {
			return p.booksAfterWrk(ctx, counted, counted+int64(s.Connections))
		}
	}
	books, err := readBooks(ctx)
	if err != nil {
		return nil, err
	}
	return run, s.conclude(p, run, books)
}

// booksAfterWrk allows for wrk leaving without the last answer on each connection: those may be
// sales too, and may still be under way. A real difference outlasts the wait.
func (p *sale) booksAfterWrk(ctx context.Context, fewest, most int64) (scenario.Books, error) {
	books, err := backoff.Retry(ctx, func() (scenario.Books, error) {
		books, err := p.books(ctx)
		if err != nil {
			return books, backoff.Permanent(err)
		}
		p.crowd.Assume(min(max(books.LedgerOrders, fewest), most) - p.crowd.Orders())
		if len(p.crowd.Differences(books)) > 0 {
			return books, errBooksDiffer
		}
		return books, nil
	}, backoff.WithMaxElapsedTime(lastAnswersTimeout))
	if errors.Is(err, errBooksDiffer) {
		return books, nil // For the report to list.
	}
	return books, err
}
