package main

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	seedsAtOnce = 50
	// processTimeout ends a server that spins, since the virtual clock then stands still.
	processTimeout = 2 * time.Minute
)

// A failure is a seed, and what was wrong with it.
type failure struct {
	seed     uint64
	problems string
}

// play runs some seeds in one process, and returns what it has printed.
func play(ctx context.Context, program string, seeds []uint64, flags ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, processTimeout)
	defer cancel()
	flags = append(flags, "-test.run=TestSeeds")
	for _, seed := range seeds {
		flags = append(flags, strconv.FormatUint(seed, 10))
	}
	said, err := exec.CommandContext(ctx, program, flags...).CombinedOutput()
	return strings.TrimSuffix(string(said), "PASS\n"), err
}

// explore plays seeds on every core, until some have failed or ctx ends. It returns those, and how many it has played.
func explore(ctx context.Context, program string, seeds []uint64, enough int) (failures []failure, played int) {
	var (
		mu        sync.Mutex
		processes errgroup.Group
	)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	processes.SetLimit(runtime.GOMAXPROCS(0))
	for some := range slices.Chunk(seeds, seedsAtOnce) {
		processes.Go(func() error {
			said, err := play(ctx, program, some)
			mu.Lock()
			defer mu.Unlock()
			if ctx.Err() != nil {
				return nil
			} else if err != nil {
				said += fmt.Sprintln("FAILED:", err)
			}
			for i, part := range strings.Split("\n"+said, "\nseed ")[1:] {
				if _, problems, _ := strings.Cut(part, "\n"); problems != "" {
					failures = append(failures, failure{some[i], strings.TrimSpace(problems)})
				}
				played++
			}
			if len(failures) >= enough {
				stop()
			}
			return nil
		})
	}
	_ = processes.Wait() // None returns an error.
	return failures, played
}

func seedsFrom(first uint64, count int) (seeds []uint64) {
	for i := range uint64(count) {
		seeds = append(seeds, first+i)
	}
	return seeds
}
