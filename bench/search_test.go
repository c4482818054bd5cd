package bench

import (
	"testing"
	"time"

	"till/bench/internal/report"
)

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
