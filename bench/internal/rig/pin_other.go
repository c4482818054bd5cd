//go:build !linux

package rig

import "errors"

func splitCores() (cores, error) { return cores{}, errors.New("--pin works only on Linux") }
