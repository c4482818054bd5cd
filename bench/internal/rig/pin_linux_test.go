package rig

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"till/internal/service/tilltest"
)

func TestPinningSplitsTheCoresAndGivesThemBack(t *testing.T) {
	cores, err := chooseCores(true)
	if runtime.NumCPU() == 1 {
		if err == nil {
			t.Error("one core was split")
		}
		return
	}
	tilltest.Must(t, err)
	after := func(move func() error) (set unix.CPUSet) {
		tilltest.Must(t, move())
		tilltest.Must(t, unix.SchedGetaffinity(0, &set))
		return set
	}
	service, generator, all := after(cores.useService), after(cores.useGenerator), after(cores.useAll)
	if generator.Count() != runtime.NumCPU()/2 || all.Count() != runtime.NumCPU() {
		t.Errorf("the generator had %d cores, and then %d", generator.Count(), all.Count())
	}
	for word := range all {
		if service[word]^generator[word] != all[word] {
			t.Errorf("%b and %b do not split %b", service[word], generator[word], all[word])
		}
	}
}
