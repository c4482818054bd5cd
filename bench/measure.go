package bench

import (
	"context"

	"till/bench/internal/load"
	"till/bench/internal/report"
	"till/bench/internal/sale"
	"till/bench/internal/scenario"
)

// measure is one run: it sends the schedule, waits for the ledger and checks the books.
func (s *session) measure(ctx context.Context, p *sale.Sale, name string, schedule load.Schedule, connections int) (*report.Run, error) {
	generator, err := p.Generator(ctx, connections)
	if err != nil {
		return nil, err
	}
	defer generator.Close()

	run := &report.Run{Name: name, Scenario: p.Scenario.Name, Shop: p.ShopNames(), Connections: connections}
	ordersBefore := p.Orders()
	machineSeconds, err := p.Timed(ctx, run, func() error {
		recorder := load.NewRecorder(schedule, func(m report.Moment) { s.progress.Update("%s %s", name, m) })
		defer recorder.Finish(run)
		return generator.Run(ctx, name, schedule, func(hit load.Hit) {
			recorder.Add(hit)
			if s.results != nil {
				s.results.Add(hit)
			}
		})
	})
	if err != nil {
		return nil, err
	}
	if p.KeepsBooks() {
		run.Orders = p.Orders() - ordersBefore
	}
	run.Notices = report.Notices(run, machineSeconds, s.report.Machine)

	s.progress.Update("%s: checking the books", name)
	generator.Close() // Few connections, in case it was their number that the service refused.
	if err := p.Settle(ctx, connections); err != nil {
		return nil, err
	}
	differences, err := p.Differences(ctx)
	if err != nil {
		return nil, err
	}
	return run, s.conclude(p, run, differences)
}

// connectionsFor returns fewer for batches, which would otherwise overrun the server's queue.
func (s *session) connectionsFor(kind scenario.Scenario) int {
	if kind.Batched {
		return s.BatchConnections
	}
	return s.Connections
}

// conclude adds a run to the report, and fails if its books differ.
func (s *session) conclude(p *sale.Sale, run *report.Run, differences []string) error {
	run.OrdersPerSecond = float64(run.Orders) / run.Seconds
	for i := range run.Outcomes {
		run.Outcomes[i].PerSecond = float64(run.Outcomes[i].Count) / run.Seconds
	}
	run.BooksChecked, run.Differences = p.KeepsBooks(), differences
	s.report.Runs = append(s.report.Runs, run)
	s.progress.Done("%s: %.0f requests/s, p99 %.1f ms", run.Name, float64(run.Requests)/run.Seconds, run.Latency.P99)
	if len(run.Differences) > 0 {
		return errBooksDiffer
	}
	return nil
}
