// Package chaos breaks a real till service under traffic, then checks that it kept its promises.
// It is what `till chaos` runs; docs/internals/chaos.md describes the faults and the checks.
//
// The package is the service's own, and no API. Other programs use till/client.
package chaos

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"till/bench/chaos/internal/scenario"
	"till/internal/stack"
)

const (
	randomScenario = "random"
	maxRuns        = 10_000
	maxRate        = 2000
	maxParallel    = 16
)

// Options says what to run. Each field is the `till chaos` flag of the same name.
type Options struct {
	Scenarios  []string // Built-in names, "random" or files. None means every built-in one.
	Durability string   // "sync", "async" or "both".
	KeepData   bool
	Seed       uint64
	Runs       int
	Rate       int
	Parallel   int
	SaveDir    string

	binary string // The till command, when that is not the running program.
}

// Scenarios lists the names that Options.Scenarios takes.
func Scenarios() []string { return append(scenario.Names(), randomScenario) }

// DefaultParallel says how many runs to have at a time. Random ones are run by the hundred, and each
// needs about a core. The others are left alone, so that their pauses mean something.
func DefaultParallel(scenarios []string) int {
	if slices.Equal(scenarios, []string{randomScenario}) {
		return min(runtime.GOMAXPROCS(0), maxParallel)
	}
	return 1
}

// Run plays the scenarios and prints a table as they finish. It returns an error if any failed.
// The running program must be the till command, because it is started again as the servers.
func Run(ctx context.Context, options Options, out io.Writer) error {
	trials, err := options.plan()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "till-chaos-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	queue := make(chan trial, len(trials))
	for _, t := range trials {
		queue <- t
	}
	close(queue)

	table := newTable(out, trials)
	workers, ctx := errgroup.WithContext(ctx)
	for i := range min(options.Parallel, len(trials)) {
		workers.Go(func() error { return work(ctx, filepath.Join(dir, fmt.Sprint(i)), queue, table) })
	}
	err = workers.Wait()
	return errors.Join(err, table.finish())
}

// work runs trials one after another. They share a Postgres, which is slow to create.
func work(ctx context.Context, dir string, queue <-chan trial, table *table) error {
	postgres, err := startPostgres(ctx, dir)
	if err != nil {
		return err
	}
	defer postgres.Crash()

	for t := range queue {
		outcome := t.run(ctx, dir, postgres)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if outcome.failed() {
			if outcome.saved, err = t.save(outcome, dir); err != nil {
				return fmt.Errorf("save a failed run: %w", err)
			}
		}
		table.add(t, outcome)
		if err := os.RemoveAll(filepath.Join(dir, rigDir)); err != nil {
			return err
		}
	}
	return nil
}

func startPostgres(ctx context.Context, workDir string) (*stack.Postgres, error) {
	return stack.StartPostgres(ctx, stack.PostgresOptions{
		Dir: filepath.Join(workDir, "postgres"), Settings: map[string]string{
			"shared_buffers":  "32MB",
			"max_connections": "60", // Room for the servers, and quick to fill.
		},
	})
}

// plan checks the options and lists the trials that they ask for.
func (o Options) plan() ([]trial, error) {
	switch {
	case o.Durability != "sync" && o.Durability != "async" && o.Durability != "both":
		return nil, errors.New("--durability must be sync, async or both")
	case o.Runs < 1 || o.Runs > maxRuns:
		return nil, fmt.Errorf("--runs must be from 1 to %d", maxRuns)
	case o.Rate < 10 || o.Rate > maxRate:
		return nil, fmt.Errorf("--rate must be from 10 to %d", maxRate)
	case o.Parallel < 1 || o.Parallel > maxParallel:
		return nil, fmt.Errorf("--parallel must be from 1 to %d", maxParallel)
	}
	names := o.Scenarios
	if len(names) == 0 {
		names = scenario.Names()
	}

	var trials []trial
	for _, name := range names {
		s, err := scenario.Load(name)
		if err != nil && name != randomScenario {
			return nil, err
		}
		for run := range uint64(o.Runs) {
			if name == randomScenario {
				s = scenario.Random(o.Seed+run, o.KeepData)
			}
			if !o.KeepData || !s.LosesData() {
				trials = append(trials, trial{options: o, scenario: s, seed: o.Seed + run})
			}
		}
	}
	if len(trials) == 0 {
		return nil, errors.New("--keep-data leaves no scenario to run")
	}
	return trials, nil
}
