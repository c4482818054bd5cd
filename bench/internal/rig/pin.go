package rig

// cores moves this process between sets of cores. A child keeps the set that it started on.
type cores struct{ useAll, useService, useGenerator func() error }

// chooseCores keeps the generator and the service apart if pin is set, and else does nothing.
func chooseCores(pin bool) (cores, error) {
	if pin {
		return splitCores()
	}
	stay := func() error { return nil }
	return cores{stay, stay, stay}, nil
}
