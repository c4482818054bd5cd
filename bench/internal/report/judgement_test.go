package report

import (
	"slices"
	"testing"
	"time"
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
		run := &Run{
			Connections: 100, Seconds: 10, RequestedRate: c.asked, AchievedRate: c.sent, MeanInFlight: c.inFlight,
			Processes: []Process{{Name: Generator, CPUSeconds: c.generatorCPU}, {Name: Server, CPUSeconds: c.serverCPU}},
		}
		if got := Notices(run, c.totalCPU, Machine{Cores: 2}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestARampShowsWhereTheServiceStoppedKeepingUp(t *testing.T) {
	type ramp struct {
		Rate, RampTo float64
		Duration     time.Duration
	}
	up := ramp{Rate: 50, RampTo: 10_050, Duration: 100 * time.Second}
	down := ramp{Rate: up.RampTo, RampTo: up.Rate, Duration: up.Duration}
	for name, c := range map[string]struct {
		schedule ramp
		capacity float64
		finding  string
		rate     float64
	}{
		"up":       {up, 4000, "the service stopped keeping up at", 4050},
		"down":     {down, 4000, "the service stopped keeping up at", 4050},
		"too easy": {up, 20_000, "the service kept up to the top of the ramp", 9850},
		"too hard": {up, 10, "the service was behind already at", 250},
	} {
		run := &Run{}
		for second := 1.0; second <= 100; second++ {
			asked := c.schedule.Rate + (c.schedule.RampTo-c.schedule.Rate)*(second-0.5)/100
			accepted := min(asked, c.capacity)
			if second == 10 { // A hiccup is not the limit.
				accepted = 0
			}
			perSecond := map[string]float64{"accepted": accepted, "unavailable": asked - accepted}
			run.Timeline = append(run.Timeline, Moment{Second: second, Asked: asked, PerSecond: perSecond})
		}
		r := &Report{}
		r.FindRampLimit(run, c.schedule.Duration)
		if got := r.Findings[0]; got.Name != c.finding || got.Value.Median != c.rate {
			t.Errorf("%s: %+v, want %q %v", name, got, c.finding, c.rate)
		}
	}
}
