//go:build !linux

package bench

import "errors"

func splitCores() (cores, error) { return cores{}, errors.New("--pin works only on Linux") }
