// Command simulate explores till's protocol from seeds. docs/internals/simulation.md describes it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
)

const maxSeeds, shownFailures, shownProblems = 10_000_000, 20, 4

func main() {
	first := flag.Uint64("seed", rand.Uint64N(1e9), "the first seed (default: any)")
	count := flag.Int("seeds", 2000, "how many to play")
	trace := flag.Bool("trace", false, "play only the first, and print what happens")
	routine := flag.Bool("routine", false, "add to the trace the calls that go well and change nothing")
	bugs := flag.Bool("bugs", false, "plant each bug in turn, and look for it")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	dir, err := os.MkdirTemp("", "till-simulation-")
	switch {
	case err != nil:
	case *count < 1 || *count > maxSeeds:
		err = fmt.Errorf("-seeds must be from 1 to %d", maxSeeds)
	case *bugs:
		err = huntBugs(ctx, dir)
	case *trace:
		err = printTrace(ctx, dir, *first, *routine)
	default:
		err = exploreSeeds(ctx, dir, seedsFrom(*first, *count))
	}
	stop()
	if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func exploreSeeds(ctx context.Context, dir string, seeds []uint64) error {
	program, err := build(ctx, dir)
	if err != nil {
		return err
	}
	began := time.Now()
	failures, played := explore(ctx, program, seeds, shownFailures)
	for _, f := range failures {
		fmt.Println(f)
	}
	fmt.Printf("%d of %d seeds from %d on passed, in %v\n", played-len(failures), played, seeds[0], time.Since(began).Round(time.Second))
	if len(failures) > 0 {
		return fmt.Errorf("to see one again: make simulate ARGS='-trace -seed %d'", failures[0].seed)
	}
	return ctx.Err()
}

func (f failure) String() string {
	lines := strings.Split(f.problems, "\n")
	return fmt.Sprintf("seed %d: %s", f.seed, strings.Join(lines[:min(len(lines), shownProblems)], "\n  "))
}

func printTrace(ctx context.Context, dir string, seed uint64, routine bool) error {
	program, err := build(ctx, dir)
	if err != nil {
		return err
	}
	said, err := play(ctx, program, []uint64{seed}, "-trace", fmt.Sprint("-routine=", routine))
	fmt.Print(said)
	return err
}

func huntBugs(ctx context.Context, dir string) (failed error) {
	for _, b := range slices.Concat(planted, misruled, found) {
		shown, took, err := b.hunt(ctx, dir)
		if err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s: %w", b.name, err))
			continue
		}
		shown.problems, _, _ = strings.Cut(shown.problems, "\n")
		fmt.Printf("%s: caught in %v\n  %v\n", b.name, took.Round(100*time.Millisecond), shown)
	}
	for _, b := range rare {
		if err := b.failsItsTest(ctx, dir); err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s: %w", b.name, err))
			continue
		}
		fmt.Printf("%s: caught by %s\n", b.name, b.test)
	}
	return failed
}
