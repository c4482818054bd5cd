package rig

import (
	"errors"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// splitCores gives the generator half of the cores that this process may use, rounded down, and
// the service the rest.
func splitCores() (cores, error) {
	var all, generator unix.CPUSet
	if err := unix.SchedGetaffinity(0, &all); err != nil {
		return cores{}, err
	}
	if all.Count() < 2 {
		return cores{}, errors.New("--pin needs at least two cores")
	}
	service := all
	for core := 0; generator.Count() < all.Count()/2; core++ {
		if all.IsSet(core) {
			generator.Set(core)
			service.Clear(core)
		}
	}
	return cores{useAll: moveTo(all), useService: moveTo(service), useGenerator: moveTo(generator)}, nil
}

func moveTo(set unix.CPUSet) func() error {
	return func() error {
		for range 2 { // Again for the threads that started meanwhile.
			threads, err := os.ReadDir("/proc/self/task")
			if err != nil {
				return err
			}
			for _, thread := range threads {
				id, _ := strconv.Atoi(thread.Name())
				if err := unix.SchedSetaffinity(id, &set); err != nil && !errors.Is(err, unix.ESRCH) {
					return err
				}
			}
		}
		return nil
	}
}
