package chaos

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"till/bench/chaos/internal/history"
	"till/bench/chaos/internal/rig"
)

// A timeline says when each of a trial's faults began and ended.
type timeline []strike

type strike struct {
	fault rig.Fault
	history.Span
}

func (t trial) injectFaults(ctx context.Context, service *rig.Rig) (timeline, error) {
	strikes := make(timeline, len(t.scenario.Steps))
	faults, ctx := errgroup.WithContext(ctx)
	for i, step := range t.scenario.Steps {
		faults.Go(func() error {
			rig.Sleep(ctx, step.At)
			choices := rand.New(rand.NewPCG(^t.seed, uint64(i)))
			err := service.Inject(ctx, step.Fault, step.For, choices, func() { strikes[i].From = time.Now() })
			strikes[i].fault, strikes[i].To = step.Fault, time.Now()
			if err != nil {
				return fmt.Errorf("%s: %w", step.Fault.Name, err)
			}
			return nil
		})
	}
	err := faults.Wait()
	return slices.DeleteFunc(strikes, func(s strike) bool { return s.From.IsZero() }), err
}

// isolations returns the last stretch of each fault that stalls one server in which no other fault was at work.
func (t timeline) isolations() (spans []history.Span) {
	for i, stall := range t {
		for j, other := range t {
			if i != j && other.From.Before(stall.To) && other.To.After(stall.From) {
				stall.From = other.To
			}
		}
		if stall.fault.Isolates && stall.From.Before(stall.To) {
			spans = append(spans, stall.Span)
		}
	}
	return spans
}

func (t timeline) String() string {
	const stamp = "2006-01-02T15:04:05.000000Z07:00"
	var lines []string
	for _, s := range t {
		lines = append(lines, fmt.Sprintln(s.From.Format(stamp), s.fault.Name, "begins"), fmt.Sprintln(s.To.Format(stamp), s.fault.Name, "ends"))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}
