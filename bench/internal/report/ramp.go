package report

import (
	"slices"
	"time"

	"till/bench/internal/scenario"
)

// rampWindow is how many moments are judged together, so that one hiccup or burst decides nothing.
const rampWindow = 4

// FindRampLimit reports how far up a ramp of some length the service kept up.
func (r *Report) FindRampLimit(run *Run, length time.Duration) {
	const lastAnswers = 100 * time.Millisecond
	timeline := slices.DeleteFunc(slices.Clone(run.Timeline), func(m Moment) bool {
		return m.Second > (length + lastAnswers).Seconds()
	})
	if len(timeline) == 0 {
		return
	}
	var all, kept []float64
	width := min(rampWindow, len(timeline))
	for start := range len(timeline) - width + 1 {
		asked, answered := meanRates(timeline[start : start+width])
		all = append(all, asked)
		if answered >= KeptUp*asked {
			kept = append(kept, asked)
		}
	}
	const unit = "requests/s"
	switch {
	case len(kept) == 0:
		r.Find("the service was behind already at", unit, slices.Min(all))
	case slices.Max(kept) == slices.Max(all):
		r.Find("the service kept up to the top of the ramp", unit, slices.Max(all))
	default:
		r.Find("the service stopped keeping up at", unit, slices.Max(kept))
	}
}

// meanRates returns the requests a second that were asked for, and that got a definite answer.
func meanRates(window []Moment) (asked, answered float64) {
	for _, moment := range window {
		asked += moment.Asked
		answered += definiteRate(moment)
	}
	return asked / float64(len(window)), answered / float64(len(window))
}

func definiteRate(moment Moment) (perSecond float64) {
	for outcome := range scenario.Outcomes {
		if outcome.Definite() {
			perSecond += moment.PerSecond[outcome.String()]
		}
	}
	return perSecond
}
