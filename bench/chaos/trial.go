package chaos

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"till/bench/chaos/internal/history"
	"till/bench/chaos/internal/rig"
	"till/bench/chaos/internal/scenario"
	"till/bench/chaos/internal/traffic"
	"till/internal/stack"
)

const (
	returnTimeout = time.Minute            // For every shop to be back in Redis after the last fault.
	steadyTime    = 300 * time.Millisecond // For which they must then stay there.
)

// remakeEvery picks the runs that wait until the side shop can be made again, which takes seconds.
const remakeEvery = 4

// rigDir is the part of a worker's folder that is new for each trial.
const rigDir = "rig"

// A trial is one run of one scenario.
type trial struct {
	options  Options
	scenario scenario.Scenario
	seed     uint64
}

// An outcome is what a trial showed.
type outcome struct {
	subjects []*subject
	side     *traffic.SideShop
	busy     *traffic.BusyShops
	timeline timeline
	err      error  // Why the trial could not be finished, or a server's crash.
	saved    string // Where it was saved, if it failed.
}

// A subject is one of a trial's shops, and what became of it.
type subject struct {
	*traffic.Driver
	durability string
	verdict    history.Verdict
	pause      time.Duration
	back       time.Duration
}

func (o *outcome) failed() bool { return len(o.problems()) > 0 }

func (o *outcome) problems() (problems []string) {
	if o.err != nil {
		problems = append(problems, o.err.Error())
	}
	if o.side != nil {
		problems = append(problems, o.side.Problems()...)
	}
	for _, s := range o.subjects {
		for _, problem := range s.verdict.Problems {
			problems = append(problems, s.History().Shop+": "+problem)
		}
	}
	return problems
}

func (t trial) durabilities() []string {
	if t.options.Durability == "both" {
		return []string{"sync", "async"}
	}
	return []string{t.options.Durability}
}

// mayLose reports whether till's promises let a shop lose confirmed requests in this trial.
func (t trial) mayLose(s *subject) bool { return s.durability == "async" && t.scenario.LosesData() }

func (t trial) run(ctx context.Context, workDir string, postgres *stack.Postgres) *outcome {
	o := &outcome{}
	service, err := rig.Start(ctx, rig.Options{
		Dir: filepath.Join(workDir, rigDir), Binary: t.options.binary,
		Layout: t.scenario.Layout, PgBouncer: t.scenario.PgBouncer, Postgres: postgres,
	})
	if err == nil {
		err = t.play(ctx, service, o)
		err = errors.Join(service.CheckServers(), err)
	}
	o.err = errors.Join(err, service.Close(ctx), service.CheckRaces())
	return o
}

func (t trial) play(ctx context.Context, service *rig.Rig, o *outcome) error {
	if err := t.openShops(ctx, service, o); err != nil {
		return err
	}
	if err := t.driveThroughFaults(ctx, service, o); err != nil {
		return err
	}
	var checks errgroup.Group
	checks.Go(func() error { return o.side.Finish(ctx, t.seed%remakeEvery == 0) })
	checks.Go(func() error { return o.busy.Check(ctx) })
	for _, s := range o.subjects {
		checks.Go(func() error {
			s.Retry(ctx)
			if err := s.ReadBooks(ctx); err != nil {
				return fmt.Errorf("%s: %w", s.History().Shop, err)
			}
			s.verdict = s.History().Check(t.mayLose(s))
			for _, stalled := range o.timeline.isolations() {
				s.verdict.Problems = append(s.verdict.Problems, s.History().CheckTakeover(stalled)...)
			}
			return nil
		})
	}
	return checks.Wait()
}

func (t trial) openShops(ctx context.Context, service *rig.Rig, o *outcome) (err error) {
	servers := traffic.Service{URLs: service.URLs(), Key: service.Key}
	sideChoices := rand.New(rand.NewPCG(t.seed, math.MaxUint64))
	if o.side, err = traffic.OpenSideShop(ctx, servers, t.durabilities(), t.scenario.LosesData(), sideChoices); err != nil {
		return fmt.Errorf("open the side shop: %w", err)
	}
	if o.busy, err = traffic.OpenBusyShops(ctx, servers, t.scenario.BusyShops); err != nil {
		return fmt.Errorf("open the busy shops: %w", err)
	}
	for _, durability := range t.durabilities() {
		names, err := service.NameShops(ctx, durability)
		if err != nil {
			return err
		}
		for _, name := range names {
			choices := rand.New(rand.NewPCG(t.seed, uint64(1+len(o.subjects))))
			opened, err := traffic.Open(ctx, servers, name, durability, choices)
			if err != nil {
				return fmt.Errorf("open shop %s: %w", name, err)
			}
			o.subjects = append(o.subjects, &subject{Driver: opened, durability: durability})
		}
	}
	return nil
}

// driveThroughFaults keeps up the traffic until the faults are over and every shop is back in Redis.
func (t trial) driveThroughFaults(ctx context.Context, service *rig.Rig, o *outcome) error {
	driving, stop := context.WithCancel(ctx)
	defer stop()
	var clients sync.WaitGroup
	rate := t.options.Rate * len(t.durabilities()) / len(o.subjects) // The shops of a cluster share it.
	span := history.Span{From: time.Now()}
	duringFaults, endFaults := context.WithCancel(driving)
	clients.Go(func() { o.side.Drive(driving) })
	clients.Go(func() { o.busy.Drive(duringFaults) })
	for _, s := range o.subjects {
		clients.Go(func() { s.Drive(driving, rate) })
		clients.Go(func() { s.Watch(driving) })
		if !t.scenario.LosesData() { // Otherwise Redis and the ledger do differ at times.
			clients.Go(func() { s.AuditLive(driving) })
		}
	}

	var err error
	o.timeline, err = t.injectFaults(ctx, service)
	endFaults()
	for _, s := range o.subjects {
		s.WindDown()
	}
	if err == nil {
		err = awaitReturn(ctx, service, o.subjects)
	}
	span.To = time.Now()
	stop()
	clients.Wait()
	for _, s := range o.subjects {
		s.pause = s.History().LongestPause(span)
	}
	return err
}

func awaitReturn(ctx context.Context, service *rig.Rig, subjects []*subject) error {
	healed := time.Now()
	for ctx.Err() == nil && service.CheckServers() == nil {
		away := slices.IndexFunc(subjects, func(s *subject) bool {
			since, ok := s.BackInRedis(healed)
			s.back = since.Sub(healed)
			return !ok || time.Since(since) < steadyTime
		})
		if away < 0 {
			return nil
		}
		if time.Since(healed) > returnTimeout {
			return fmt.Errorf("%s is not selling from Redis on every server %v after the last fault", subjects[away].History().Shop, returnTimeout)
		}
		rig.Sleep(ctx, steadyTime/10)
	}
	return errors.New("the run was cut short")
}
