//go:build simulation

package simulation

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	_ "unsafe" // For linkname.

	"github.com/google/uuid"
)

var (
	tracing = flag.Bool("trace", false, "print what happens")
	routine = flag.Bool("routine", false, "and every call")
)

// lastID keeps order ids rising, and would carry one seed's time into the next.
//
//go:linkname lastID github.com/google/uuid.lastV7time
var lastID int64

// steady makes the next bubble follow from the seed alone.
func steady(t *testing.T, seed uint64) {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1) // A collection during a seed would reorder its goroutines.
	runtime.GC()
	cryptotest.SetGlobalRandom(t, seed)
	uuid.SetRand(nil)
	lastID = 0
}

// TestSeeds plays those that its arguments name. Package synctest needs a test to run in.
func TestSeeds(t *testing.T) {
	trace := &Trace{Routine: *routine}
	if *tracing {
		trace.Out = os.Stdout
	}
	for _, argument := range flag.Args() {
		seed, err := strconv.ParseUint(argument, 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		steady(t, seed)
		fmt.Println("seed", seed)
		synctest.Test(t, func(*testing.T) {
			for _, problem := range Run(seed, trace) {
				fmt.Println("FAILED:", problem)
			}
		})
	}
}
