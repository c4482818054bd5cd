package bench

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"till/bench/internal/load"
	"till/bench/internal/report"
)

func TestNoticesNameTheBottleneck(t *testing.T) {
	for name, c := range map[string]struct {
		asked, sent, inFlight             float64
		generatorCPU, serverCPU, totalCPU float64 // Seconds, of the 20 that the machine had.
		want                              []string
	}{
		"an easy rate":           {1000, 1000, 2, 1, 2, 3, nil},
		"a service flat out":     {0, 9000, 95, 5, 14, 19, nil},
		"a slow service":         {9000, 5000, 99, 3, 9, 12, []string{serviceBehind}},
		"late with idle sockets": {9000, 5000, 10, 3, 3, 6, []string{generatorIdled}},
		"a greedy generator":     {0, 9000, 95, 12, 7, 19, []string{generatorStarved}},
		"noisy neighbours":       {0, 9000, 95, 3, 8, 19, []string{machineShared}},
	} {
		run := &report.Run{
			Connections: 100, Seconds: 10, RequestedRate: c.asked, AchievedRate: c.sent, MeanInFlight: c.inFlight,
			Processes: []report.Process{{Name: report.Generator, CPUSeconds: c.generatorCPU}, {Name: report.Server, CPUSeconds: c.serverCPU}},
		}
		if got := notices(run, c.totalCPU, report.Machine{Cores: 2}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheSearchEndsJustBelowTheLimit(t *testing.T) {
	for _, limit := range []float64{0, 700, 6180, 10_000} {
		best, err := highestRate(10_000, func(rate float64) (bool, error) { return rate <= limit, nil })
		if err != nil || best > limit || best < limit-200 {
			t.Errorf("found %v (%v) under a limit of %v", best, err, limit)
		}
	}
}

func TestARateIsSustainedOnlyIfNothingGaveWay(t *testing.T) {
	for name, edit := range map[string]func(*report.Run){
		"":        func(*report.Run) {},
		"slow":    func(r *report.Run) { r.Latency.P99 = 51 },
		"behind":  func(r *report.Run) { r.AchievedRate = 900 },
		"backlog": func(r *report.Run) { r.DrainSeconds = 2 },
		"shed":    func(r *report.Run) { r.Outcomes = []report.Outcome{{Name: "unavailable", Count: 1}} },
	} {
		run := &report.Run{RequestedRate: 1000, AchievedRate: 999, Seconds: 10, DrainSeconds: 0.02, Latency: report.Latency{P99: 49}}
		if edit(run); sustained(run, 50*time.Millisecond) != (name == "") {
			t.Errorf("%q is judged wrongly", name)
		}
	}
}

func TestRatiosAreTakenWithinEachRound(t *testing.T) {
	results := map[string]series{}
	for name, rates := range map[string][]float64{
		"async": {1000, 3000, 2000}, "row-lock": {100, 100, 50}, "unbatched": {200, 300, 1000},
		"refusals": {50, 60, 70}, "ceiling": {100, 100, 100},
	} {
		chosen, err := chooseContenders([]string{name}, "")
		if err != nil {
			t.Fatal(err)
		}
		s := series{contender: chosen[0]}
		for _, rate := range rates {
			outcome := report.Outcome{Name: s.counts.String(), Count: int64(rate), PerSecond: rate}
			s.runs = append(s.runs, &report.Run{Seconds: 1, Orders: int64(rate), ScriptSeconds: 0.75, Outcomes: []report.Outcome{outcome}})
		}
		results[name] = s
	}
	r := &report.Report{}
	findRatios(r, furtherRatios, results)
	want := []report.Finding{
		{Name: "async against row-lock", Unit: "×", Value: report.Spread{Median: 30, Min: 10, Max: 40}},
		{Name: "refusals against ceiling", Unit: "%", Value: report.Spread{Median: 60, Min: 50, Max: 70}},
		{Name: "script time, async against unbatched", Unit: "%", Value: report.Spread{Median: 20, Min: 10, Max: 50}},
	}
	if diff := cmp.Diff(want, r.Findings); diff != "" {
		t.Error(diff)
	}
}

func TestAnotherBuildJoinsTheContendersThatAreHeldAgainstIt(t *testing.T) {
	for _, c := range []struct{ only, against, want string }{
		{"async,lua-insert", "", "async lua-insert"},
		{"async,lua-insert", "old", "other-async=old async lua-insert"},
		{"sync-batch,checkout", "old", "sync-batch other-sync-batch=old checkout other-checkout=old"},
		{"other-sync", "old", "other-sync=old"},
		{"other-sync", "", "other-sync needs --against"},
		{"row-lock", "old", "--only leaves nothing to hold against the other build: add async or sync"},
	} {
		chosen, err := chooseContenders(strings.Split(c.only, ","), c.against)
		var got []string
		for _, contender := range chosen {
			got = append(got, strings.TrimSuffix(contender.name+"="+contender.setup.binary, "="))
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("--only %s --against %q gives %q, want %q", c.only, c.against, got, c.want)
		}
	}
}

func TestARampShowsWhereTheServiceStoppedKeepingUp(t *testing.T) {
	up := load.Schedule{Rate: 50, RampTo: 10_050, Duration: 100 * time.Second}
	down := load.Schedule{Rate: up.RampTo, RampTo: up.Rate, Duration: up.Duration}
	for name, c := range map[string]struct {
		schedule load.Schedule
		capacity float64
		finding  string
		rate     float64
	}{
		"up":       {up, 4000, "the service stopped keeping up at", 4050},
		"down":     {down, 4000, "the service stopped keeping up at", 4050},
		"too easy": {up, 20_000, "the service kept up to the top of the ramp", 9850},
		"too hard": {up, 10, "the service was behind already at", 250},
	} {
		run := &report.Run{}
		for second := 1.0; second <= 100; second++ {
			asked := c.schedule.Rate + (c.schedule.RampTo-c.schedule.Rate)*(second-0.5)/100
			accepted := min(asked, c.capacity)
			if second == 10 { // A hiccup is not the limit.
				accepted = 0
			}
			perSecond := map[string]float64{"accepted": accepted, "unavailable": asked - accepted}
			run.Timeline = append(run.Timeline, report.Moment{Second: second, Asked: asked, PerSecond: perSecond})
		}
		r := &report.Report{}
		findRampLimit(r, run, c.schedule)
		if got := r.Findings[0]; got.Name != c.finding || got.Value.Median != c.rate {
			t.Errorf("%s: %+v, want %q %v", name, got, c.finding, c.rate)
		}
	}
}
