package report

import (
	"till/bench/internal/scenario"
)

// KeptUp is the share of the requested rate that counts as all of it.
const KeptUp = 0.97

const (
	saturated = 0.85 // Of the cores.

	generatorIdled   = "The generator was the bottleneck: it left most connections idle. The service can do more."
	generatorStarved = "The generator was the bottleneck: it ran short of CPU. The service can do more."
	serviceBehind    = "The service did not keep up: the connections were busy, so requests left late and some never did."
	machineShared    = "Other programs took over a fifth of the machine's CPU, so these figures are low."
	batched          = "Each request carried 100 orders. The baselines take one order in a request."
	outcomesUnknown  = "Some requests got a 503 or no answer. They are in no rate of orders, and were repeated before the books were checked."
)

// Notices says what a reader must know before trusting a run's figures.
func Notices(run *Run, machineSeconds float64, machine Machine) []string {
	var found []string
	capacity := float64(machine.Cores) * run.Seconds
	generatorSeconds := run.Process(Generator).CPUSeconds
	behind := run.AchievedRate < KeptUp*run.RequestedRate
	wantedMore := behind || run.RequestedRate == 0
	switch {
	case machine.Pinned && generatorSeconds > saturated*float64(machine.Cores/2)*run.Seconds,
		!machine.Pinned && machineSeconds > saturated*capacity && generatorSeconds > machineSeconds/2:
		found = append(found, generatorStarved)
	case wantedMore && run.MeanInFlight < float64(run.Connections)/2:
		found = append(found, generatorIdled)
	case behind:
		found = append(found, serviceBehind)
	}
	others := machineSeconds
	for _, p := range run.Processes {
		others -= p.CPUSeconds
	}
	if run.Process(Server).Name != "" && others > capacity/5 {
		found = append(found, machineShared)
	}
	if run.Scenario == scenario.Batches.Name {
		found = append(found, batched)
	}
	if run.UnknownOutcomes() > 0 {
		found = append(found, outcomesUnknown)
	}
	return found
}

// UnknownOutcomes counts the requests that got a 503 or no answer.
func (run *Run) UnknownOutcomes() int64 {
	return run.Outcome(scenario.Unavailable.String()).Count + run.Outcome(scenario.NoAnswer.String()).Count
}
