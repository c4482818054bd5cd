package service

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"syscall"
)

const (
	mostConnections   = 32_768
	fewestConnections = 16
	mostCouriers      = 1024
	// sundryFiles is for Redis's nodes, name lookups, certificates, the runtime, and the connections
	// that are being refused.
	sundryFiles = 96
	// A connection of each of the two pools may have a second one open, to cancel its statement.
	filesPerPoolPlace = 4
	usualPoolSize     = 8
	// A courier has a connection in use, and may leave one idle.
	filesPerCourier = 2
)

// fileShares divides the limit on open files, so that no crowd can take what the stores need.
type fileShares struct{ connections, couriers int }

func shareFiles(postgresURL string) (fileShares, error) {
	var limit syscall.Rlimit // Go has raised it as far as it may.
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return fileShares{}, fmt.Errorf("cannot read the limit on open files: %w", err)
	}
	files := int(min(limit.Cur, math.MaxInt32))
	couriers := min(mostCouriers, files/16)
	connections := files - sundryFiles - filesPerPoolPlace*poolSize(postgresURL) - filesPerCourier*couriers
	if connections < fewestConnections {
		return fileShares{}, fmt.Errorf("a limit of %d open files leaves none for clients; raise it with ulimit -n, or lower pool_max_conns", files)
	}
	return fileShares{connections: min(mostConnections, connections), couriers: couriers}, nil
}

var poolSizeSetting = regexp.MustCompile(`pool_max_conns\s*=\s*(\d{1,6})`)

func poolSize(postgresURL string) int {
	setting := poolSizeSetting.FindStringSubmatch(postgresURL)
	if setting == nil {
		return usualPoolSize
	}
	size, _ := strconv.Atoi(setting[1])
	return size
}
