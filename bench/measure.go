package bench

import (
	"context"
	"time"

	"till/bench/internal/load"
	"till/bench/internal/report"
	"till/bench/internal/scenario"
)

// measure is one run: it sends the schedule, waits for the ledger and checks the books.
func (s *session) measure(ctx context.Context, p *sale, name string, schedule load.Schedule, connections int) (*report.Run, error) {
	generator, err := p.generator(ctx, connections)
	if err != nil {
		return nil, err
	}
	defer generator.Close()

	run := &report.Run{Name: name, Scenario: p.scenario.Name, Shop: p.shopNames(), Connections: connections}
	ordersBefore := p.orders()
	machineSeconds, err := p.timed(ctx, run, func() error {
		recorder := load.NewRecorder(schedule, func(m report.Moment) { s.progress.update("%s %s", name, m) })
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
	if p.keepsBooks() {
		run.Orders = p.orders() - ordersBefore
	}
	run.Notices = notices(run, machineSeconds, s.report.Machine)

	s.progress.update("%s: checking the books", name)
	generator.Close() // Few connections, in case it was their number that the service refused.
	if err := p.settle(ctx, connections); err != nil {
		return nil, err
	}
	differences, err := p.differences(ctx)
	if err != nil {
		return nil, err
	}
	return run, s.conclude(p, run, differences)
}

func (p *sale) generator(ctx context.Context, connections int) (*load.Generator, error) {
	var audiences []load.Audience
	for _, st := range p.stalls {
		audiences = append(audiences, st.Audience)
	}
	return load.Connect(ctx, p.target, audiences, connections)
}

// connectionsFor returns fewer for batches, which would otherwise overrun the server's queue.
func (s *session) connectionsFor(kind scenario.Scenario) int {
	if kind.Batched {
		return s.BatchConnections
	}
	return s.Connections
}

// sendUntimed readies a shop for a run. The books of that run include what it sent.
func (p *sale) sendUntimed(ctx context.Context, schedule load.Schedule, connections int) error {
	generator, err := p.generator(ctx, connections)
	if err != nil {
		return err
	}
	defer generator.Close()
	if err := generator.Run(ctx, "", schedule, func(load.Hit) {}); err != nil {
		return err
	}
	if err := p.settle(ctx, connections); err != nil {
		return err
	}
	return p.drain(ctx)
}

// timed runs the clock and the meters from the first request until the outbox is empty.
func (p *sale) timed(ctx context.Context, run *report.Run, send func() error) (machineSeconds float64, err error) {
	before, err := p.usage(ctx)
	if err != nil {
		return 0, err
	}
	meter := startMeter(ctx, p.service)
	began := time.Now()
	err = send()
	answered := time.Now()
	if err == nil {
		err = p.drain(ctx)
	}
	run.Seconds, run.DrainSeconds = time.Since(began).Seconds(), time.Since(answered).Seconds()
	run.Processes, machineSeconds = meter.finish(ctx)
	if err != nil {
		return 0, err
	}
	after, err := p.usage(ctx)
	run.ScriptSeconds = after.scriptSeconds - before.scriptSeconds
	run.PostgresBytes = after.postgresBytes - before.postgresBytes
	return machineSeconds, err
}

// conclude adds a run to the report, and fails if its books differ.
func (s *session) conclude(p *sale, run *report.Run, differences []string) error {
	run.OrdersPerSecond = float64(run.Orders) / run.Seconds
	for i := range run.Outcomes {
		run.Outcomes[i].PerSecond = float64(run.Outcomes[i].Count) / run.Seconds
	}
	run.BooksChecked, run.Differences = p.keepsBooks(), differences
	s.report.Runs = append(s.report.Runs, run)
	s.progress.done("%s: %.0f requests/s, p99 %.1f ms", run.Name, float64(run.Requests)/run.Seconds, run.Latency.P99)
	if len(run.Differences) > 0 {
		return errBooksDiffer
	}
	return nil
}
