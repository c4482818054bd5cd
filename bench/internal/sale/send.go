package sale

import (
	"context"
	"time"

	"till/bench/internal/load"
	"till/bench/internal/report"
)

// Generator opens connections to the sale.
func (p *Sale) Generator(ctx context.Context, connections int) (*load.Generator, error) {
	var audiences []load.Audience
	for _, st := range p.stalls {
		audiences = append(audiences, st.Audience)
	}
	return load.Connect(ctx, p.target, audiences, connections)
}

// SendUntimed readies a shop for a run. The books of that run include what it sent.
func (p *Sale) SendUntimed(ctx context.Context, schedule load.Schedule, connections int) error {
	generator, err := p.Generator(ctx, connections)
	if err != nil {
		return err
	}
	defer generator.Close()
	if err := generator.Run(ctx, "", schedule, func(load.Hit) {}); err != nil {
		return err
	}
	if err := p.Settle(ctx, connections); err != nil {
		return err
	}
	return p.drain(ctx)
}

// Timed runs the clock and the meters from the first request until the outbox is empty.
func (p *Sale) Timed(ctx context.Context, run *report.Run, send func() error) (machineSeconds float64, err error) {
	before, err := p.Usage(ctx)
	if err != nil {
		return 0, err
	}
	meter := p.StartMeter(ctx)
	began := time.Now()
	err = send()
	answered := time.Now()
	if err == nil {
		err = p.drain(ctx)
	}
	run.Seconds, run.DrainSeconds = time.Since(began).Seconds(), time.Since(answered).Seconds()
	run.Processes, machineSeconds = meter.Finish(ctx)
	if err != nil {
		return 0, err
	}
	after, err := p.Usage(ctx)
	run.ScriptSeconds = after.ScriptSeconds - before.ScriptSeconds
	run.PostgresBytes = after.PostgresBytes - before.PostgresBytes
	return machineSeconds, err
}
