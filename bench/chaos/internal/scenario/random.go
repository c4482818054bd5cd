package scenario

import (
	"math/rand/v2"
	"slices"
	"time"

	"till/bench/chaos/internal/history"
	"till/bench/chaos/internal/rig"
)

// longStall shows whether the other servers take over in time, even if other faults overlap its start.
const longStall = history.Takeover + 2*time.Second

// Random returns two or three faults, close enough together that one often strikes during another
// or during the recovery from it. With keepData, none of them makes Redis forget anything.
func Random(seed uint64, keepData bool) Scenario {
	r := rand.New(rand.NewPCG(seed, 0))
	between := func(least, most int) time.Duration { return time.Duration(least+r.IntN(most-least)) * time.Millisecond }
	faults := slices.DeleteFunc(rig.Faults(), func(f rig.Fault) bool {
		return !f.AppliesTo(rig.Single) || keepData && f.LosesData
	})

	s := Scenario{Name: "random", Layout: rig.Single}
	at := between(150, 300)
	for range 2 + r.IntN(2) {
		step := Step{At: at, Fault: faults[r.IntN(len(faults))]}
		if step.Fault.Lasts {
			step.For = between(20, 700)
		}
		if step.Fault.Isolates && r.IntN(3) == 0 {
			step.For = longStall
		}
		s.Steps = append(s.Steps, step)
		at += between(0, 400)
	}
	return s
}
